// Package harness is copied into each woven module, where every test reports
// to it. Like package switchboard, it must build under any go line.
package harness

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Board is one module's switchboard.
type Board interface {
	Log(line string)
	Forget()
	Variables() ([]interface{}, bool)
}

// A T is a *testing.T or *testing.F.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
	Skipped() bool
}

var (
	boards []Board
	lock   sync.Mutex
	// running counts the tests that have begun and not ended.
	running int
)

// Join takes the switchboards of the test binary.
func Join(all ...Board) bool {
	boards = all
	return true
}

// Test marks the start of a test or fuzz target, and later its end, which
// follows its subtests and its own cleanups.
func Test(t T, name string) {
	if !calledByTesting() || t.Name() != name {
		return
	}
	end := begin(name)
	t.Cleanup(func() {
		switch {
		case t.Failed():
			end("failed")
		case t.Skipped():
			end("skipped")
		default:
			end("passed")
		}
	})
}

// Example marks the start of an example, and returns what marks its end.
// Whether it printed the right text is known only later.
func Example(name string) func() {
	if !calledByTesting() {
		return func() {}
	}
	end := begin(name)
	return func() { end("passed") }
}

// calledByTesting is false for a test that another calls as a function.
func calledByTesting() bool {
	var callers [1]uintptr
	frame, _ := runtime.CallersFrames(callers[:runtime.Callers(4, callers[:])]).Next()
	return strings.HasPrefix(frame.Function, "testing.")
}

func begin(name string) (end func(status string)) {
	mark("begin "+name, 1)
	started := time.Now()
	return func(status string) {
		mark("end "+name+" "+status+" "+strconv.FormatInt(int64(time.Since(started)), 10), -1)
	}
}

// mark logs a line, with the state of the program if it is asked for and no test is under way.
func mark(line string, change int) {
	lock.Lock()
	defer lock.Unlock()
	if running == 0 || running+change == 0 {
		line += " " + state()
	}
	running += change
	boards[0].Log(line)
	for _, board := range boards {
		board.Forget()
	}
}
