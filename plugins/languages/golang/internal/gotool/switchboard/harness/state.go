package harness

import (
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// unknown is the state of a program that has some which can't be read.
const unknown = "?"

// state returns a hash of all that one test can leave behind for the next: the
// project's variables and what they point to, the environment, the working
// folder and the open files. So many goroutines are known to be alive.
func state(goroutines int) string {
	if !areAlone(goroutines) {
		return unknown
	}
	h := &hasher{seen: make(map[visit]bool, lastSize)}
	for _, board := range boards {
		for _, variable := range board.Variables() {
			h.value(reflect.ValueOf(variable))
		}
	}
	h.followPointers()
	dir, _ := os.Getwd()
	h.text(dir)
	h.text(strings.Join(append(os.Environ(), openFiles()...), "\x00"))
	if lastSize = len(h.seen); h.opaque {
		return unknown
	}
	return strconv.FormatUint(h.sum, 16)
}

// lastSize saves the next hash from growing its table.
var lastSize int

// areAlone reports whether no further goroutine is alive. Any would hold state,
// and might write while the hash reads.
func areAlone(goroutines int) bool {
	// That of the test before may be about to end.
	for try := 0; try < 100 && runtime.NumGoroutine() > goroutines; try++ {
		if runtime.Gosched(); try > 80 {
			time.Sleep(100 * time.Microsecond)
		}
	}
	return runtime.NumGoroutine() <= goroutines
}

var startPoller sync.Once

// openFiles is empty on a system that does not list them.
func openFiles() []string {
	// The runtime opens files of its own when it first polls.
	startPoller.Do(func() {
		if read, write, err := os.Pipe(); err == nil {
			read.Close()
			write.Close()
		}
	})
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
