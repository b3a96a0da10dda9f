package harness

import (
	"os"
	"reflect"
	"runtime"
	"strconv"
)

// unknown is the state of a program that has some which can't be read, or that is not asked.
const unknown = "?"

// state returns a hash of all that one test can leave behind for the next: the
// project's variables and what they point to, the environment and the working folder.
func state() string {
	var variables []interface{}
	for _, board := range boards {
		more, asked := board.Variables()
		if !asked {
			return unknown
		}
		variables = append(variables, more...)
	}
	if !isAlone() {
		return unknown
	}
	h := &hasher{seen: map[visit]bool{}}
	for _, variable := range variables {
		h.value(reflect.ValueOf(variable))
	}
	h.followPointers()
	dir, _ := os.Getwd()
	h.text(dir)
	for _, entry := range os.Environ() {
		h.text(entry)
	}
	if h.opaque {
		return unknown
	}
	return strconv.FormatUint(h.sum, 16)
}

// isAlone reports whether only this test and the main goroutine, which waits
// for it, are alive. Any other holds state, and may write while the hash reads.
func isAlone() bool {
	for try := 0; try < 20 && runtime.NumGoroutine() > 2; try++ {
		// The goroutine of the test before may be about to end.
		runtime.Gosched()
	}
	return runtime.NumGoroutine() <= 2
}
