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
	Reload()
	Has(word string) bool
	Value(word string) string
	Variables() []interface{}
}

// A T is a *testing.T or *testing.F.
type T interface {
	Name() string
	Cleanup(func())
	Fail()
	Failed() bool
	Skipped() bool
	SkipNow()
}

var (
	boards []Board
	lock   sync.Mutex
	// running has the tests that have begun and not ended, with nil for an example.
	running = map[string]T{}
	begun   bool
	// latest is the state that the last test left, where that is known. pristine says that no test has changed it.
	latest   *state
	pristine bool
	// A server fails fast by itself, as the testing package would never run a test again.
	failFast, failed bool
)

// Join takes the switchboards of the test binary.
func Join(all ...Board) { boards = all }

// Test marks the start of a test or fuzz target, and later its end, which
// follows its subtests and its own cleanups.
func Test(t T, name string) {
	if !calledByTesting() || t.Name() != name {
		return
	}
	if isOver() {
		t.SkipNow()
	}
	end := begin(name, t)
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
	end := begin(name, nil)
	return func() { end("passed") }
}

// calledByTesting is false for a test that another calls as a function.
func calledByTesting() bool {
	var callers [1]uintptr
	frame, _ := runtime.CallersFrames(callers[:runtime.Callers(4, callers[:])]).Next()
	return strings.HasPrefix(frame.Function, "testing.")
}

func isOver() bool {
	lock.Lock()
	defer lock.Unlock()
	for _, test := range running {
		failed = failed || test != nil && test.Failed()
	}
	return failFast && failed
}

func begin(name string, t T) (end func(status string)) {
	lock.Lock()
	defer lock.Unlock()
	if !begun {
		begun, latest, pristine = true, nil, true
		if boards[0].Has("probe") {
			latest = currentState(2)
		}
	}
	if running[name] = t; len(running) > 1 {
		// Tests that overlap see each other's state.
		latest = nil
	}
	mark("begin " + name)
	started := time.Now()
	return func(status string) {
		lock.Lock()
		defer lock.Unlock()
		delete(running, name)
		failed = failed || status == "failed"
		line := "end " + name + " " + status + " " + strconv.FormatInt(int64(time.Since(started)), 10)
		mark(line + " " + leftBehind())
	}
}

// leftBehind says "clean" of a test that found and left the state as it starts. Of others, a trace adds the variables that they changed.
func leftBehind() string {
	switch {
	case failed || latest == nil:
		latest = nil
	case !latest.holds(2):
		before := latest
		if latest, pristine = nil, false; boards[0].Has("trace") && areAlone(2) {
			latest = currentState(2)
			return "dirty " + strings.Join(before.changed(), " ")
		}
	case pristine:
		return "clean"
	}
	return "dirty"
}

func mark(line string) {
	boards[0].Log(line)
	for _, board := range boards {
		board.Forget()
	}
}
