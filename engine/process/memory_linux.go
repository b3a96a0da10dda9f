package process

import "golang.org/x/sys/unix"

// limitMemory caps the data segment, not the address space: Go and V8 reserve
// far more of that than they use.
func limitMemory(pid int, bytes uint64) (stop func()) {
	if bytes != Unlimited {
		// This fails when the process has ended, or already has a lower cap.
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil)
	}
	return func() {}
}
