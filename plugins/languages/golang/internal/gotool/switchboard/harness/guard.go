package harness

import (
	"fmt"
	"runtime"
)

var (
	// serving says that this process takes one trial after another.
	serving bool
	// crash is what the runtime would have printed for the trial's first panic.
	crash string
)

// Guard starts a test or a subtest, and returns what it is to defer. In a server, a panic then
// fails the trial and spares the process, and nothing more starts once the trial has failed.
func Guard(t T) func() {
	if !serving || !calledByTesting() {
		return func() {}
	}
	if isOver() {
		t.SkipNow()
	}
	return func() {
		// What recover returns does not tell a panic with nil from none.
		var caller [1]uintptr
		if frame, _ := runtime.CallersFrames(caller[:runtime.Callers(2, caller[:])]).Next(); frame.Function != "runtime.gopanic" {
			return
		}
		text := fmt.Sprintf("panic: %v [recovered]\n", recover())
		t.Fail()
		lock.Lock()
		defer lock.Unlock()
		if failed = true; crash == "" {
			crash = text
		}
	}
}
