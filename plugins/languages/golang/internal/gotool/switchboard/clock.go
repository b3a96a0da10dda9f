//go:build !windows

package switchboard

import (
	"syscall"
	"time"
)

// processorTime does not run on while a busy machine makes the process wait.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
