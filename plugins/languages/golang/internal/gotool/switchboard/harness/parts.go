package harness

import (
	"strconv"
	"strings"
	"time"
)

// Method marks the start of a method of a testify suite, and returns what marks its end.
func Method(t T, method string) func() {
	// One that is called as a helper, or from a nested suite, is no part that can be asked for.
	names := strings.Split(t.Name(), "/")
	if len(names) != 2 || names[1] != method {
		return func() {}
	}
	end := beginPart(names[0], method)
	return func() { end(t.Failed(), "") }
}

// endSpec is for the Ginkgo spec under way, if any.
var endSpec func(failed bool, message string)

// BeginSpec marks the start of a Ginkgo spec. A package has one suite of them.
func BeginSpec(text string) { endSpec = beginPart("-", text) }

// EndSpec marks its end. Ginkgo also calls it for a spec that it skips.
func EndSpec(failed bool, message string) {
	if endSpec != nil {
		endSpec(failed, message)
	}
	endSpec = nil
}

func beginPart(test, name string) (end func(failed bool, message string)) {
	lock.Lock()
	defer lock.Unlock()
	mark("part " + test + " " + word(name))
	started := time.Now()
	return func(failed bool, message string) {
		lock.Lock()
		defer lock.Unlock()
		if len(message) > 1000 {
			message = message[:1000]
		}
		mark("done " + test + " " + strconv.FormatBool(failed) + " " + strconv.FormatInt(int64(time.Since(started)), 10) + " " + word(message))
	}
}

// word quotes a text without a space.
func word(text string) string { return strings.ReplaceAll(strconv.QuoteToASCII(text), " ", `\x20`) }
