package switchboard

import (
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// stride is how many steps pass between two looks at the limits.
	stride = 1 << 12
	// patience is the processor time that a loop gets past the soft limit.
	patience = 500 * time.Millisecond
	// endlessExit is the exit code of a process that was in an endless loop.
	endlessExit = 86
)

// Goroutines share the counts without a lock. A lost step only delays a limit.
var (
	steps, softLimit, hardLimit int64
	untilCheck                  = stride
	deadline                    time.Duration
)

func resetSteps() { steps, softLimit, hardLimit, untilCheck, deadline = 0, 0, 0, stride, 0 }

// Step counts one turn of a loop.
//
//go:norace
func Step() {
	if untilCheck--; untilCheck < 0 {
		check()
	}
}

//go:norace
func check() {
	untilCheck = stride
	steps += stride
	if Tracing {
		Log("steps " + strconv.Itoa(stride))
	}
	if softLimit == 0 || steps < softLimit {
		return
	}
	now := processorTime()
	if deadline == 0 {
		deadline = now + patience
	}
	if now > deadline || steps > hardLimit && holdsUpTests() {
		Log("endless")
		syscall.Exit(endlessExit)
	}
}

// holdsUpTests reports whether this goroutine is one that the process waits
// for. Tests may well pass while any other spins.
func holdsUpTests() bool {
	stack := make([]byte, 32<<10)
	text := string(stack[:runtime.Stack(stack, false)])
	return strings.HasPrefix(text, "goroutine 1 ") || strings.Contains(text, "\ntesting.tRunner(")
}
