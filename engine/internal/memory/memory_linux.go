package memory

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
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
	const groupField, pagesField = 2, 21 // After the name, which may have spaces.
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > pagesField && string(fields[groupField]) == strconv.Itoa(group) {
			pages, _ := strconv.ParseUint(string(fields[pagesField]), 10, 64)
			total += pages * uint64(os.Getpagesize())
		}
	}
	return total
}
