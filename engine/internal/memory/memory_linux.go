package memory

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/internal/proc"
)

const censusEvery = 3 * time.Second

// Limit caps the data segment, not the address space: Go and V8 reserve
// far more of that than they use. The cap is on each process, so a group that
// forks without end is stopped once it holds half of the machine's memory.
func Limit(group int, limit uint64) (stop func()) {
	if limit == math.MaxUint64 {
		return func() {}
	}
	// This fails when the process has ended, or already has a lower cap.
	_ = unix.Prlimit(group, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil)
	return every(censusEvery, func() {
		var machine unix.Sysinfo_t
		if unix.Sysinfo(&machine) == nil && resident(group) > max(limit, uint64(machine.Totalram)*uint64(machine.Unit)/2) { //nolint:unconvert // It has 32 bits on some systems.
			_ = unix.Kill(-group, unix.SIGKILL) // It may be gone already.
		}
	})
}

// resident returns the bytes that a group's processes hold.
func resident(group int) (total uint64) {
	for _, pid := range proc.All() {
		if stat := proc.StatOf(pid); stat.Group == group {
			total += stat.Resident
		}
	}
	return total
}
