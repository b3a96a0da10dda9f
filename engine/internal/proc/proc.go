// Package proc reads Linux's files about processes.
package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of times in /proc.
const tick = 10 * time.Millisecond

// Fields returns the words of a file, after the name if it has one. A file that is gone has none.
func Fields(path string) []string {
	text, _ := os.ReadFile(path)
	// A name may have spaces.
	return strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
}

// A Stat describes a process. It is zero for one that is gone.
type Stat struct {
	Parent, Group int
	// CPU includes that of the children that it has waited for.
	CPU time.Duration
	// Resident is in bytes.
	Resident uint64
}

// StatOf reads a process's stat file.
func StatOf(pid int) Stat {
	const parent, group, firstCPU, resident = 1, 2, 11, 21
	fields := Fields(fmt.Sprintf("/proc/%d/stat", pid))
	if len(fields) <= resident {
		return Stat{}
	}
	at := func(field int) int {
		number, _ := strconv.Atoi(fields[field])
		return number
	}
	return Stat{
		Parent: at(parent), Group: at(group), Resident: uint64(at(resident)) * uint64(os.Getpagesize()),
		CPU: time.Duration(at(firstCPU)+at(firstCPU+1)+at(firstCPU+2)+at(firstCPU+3)) * tick,
	}
}

// All returns the ids of the processes that can be seen.
func All() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
