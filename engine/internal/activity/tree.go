//go:build linux && (amd64 || arm64)

package activity

import (
	"fmt"
	"iter"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/internal/proc"
)

// Supported reports whether processes can be watched on this system.
var Supported = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// stateField is counted from the one after the name.
const stateField = 0

// A thread has ended if its files are gone, so each reader takes that for nothing.
type thread struct{ process, id int }

func (t thread) read(name string) []string {
	return proc.Fields(fmt.Sprintf("/proc/%d/task/%d/%s", t.process, t.id, name))
}

func (t thread) isRunnable() bool {
	stat := t.read("stat")
	return len(stat) > 0 && (stat[stateField] == "R" || stat[stateField] == "D")
}

// threads yields those of a process and of all its descendants.
func threads(root int) iter.Seq[thread] {
	return func(yield func(thread) bool) {
		for waiting := []int{root}; len(waiting) > 0; waiting = waiting[1:] {
			entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", waiting[0]))
			for _, entry := range entries {
				next := thread{waiting[0], int(number(entry.Name()))}
				if !yield(next) {
					return
				}
				for _, child := range next.read("children") {
					waiting = append(waiting, int(number(child)))
				}
			}
		}
	}
}

func number(text string) uint64 {
	parsed, _ := strconv.ParseUint(text, 0, 64)
	return parsed
}

// Of looks at a process and its descendants.
func Of(root int) (sample Sample) {
	// The thread that looks is always running, and does not count.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	looker := unix.Gettid()
	for next := range threads(root) {
		if next.id != looker && next.isRunnable() {
			sample.Runnable++
		}
		if next.id != next.process {
			continue
		}
		stat := proc.StatOf(next.process)
		sample.CPU, sample.Resident = sample.CPU+stat.CPU, sample.Resident+stat.Resident
	}
	return sample
}

// Own looks at this program and all that it has started.
func Own() Sample { return Of(os.Getpid()) }

// Memory returns the bytes that this program may take: those that the machine has to spare, within its container's limit.
func Memory() (spare uint64) {
	text, _ := os.ReadFile("/proc/meminfo") // Without it, nothing is known to be spare.
	if words := strings.Fields(string(text)); slices.Contains(words, "MemAvailable:") {
		spare = number(words[slices.Index(words, "MemAvailable:")+1]) << 10
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		return min(spare, limit)
	}
	return spare
}
