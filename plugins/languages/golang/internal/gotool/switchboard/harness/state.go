package harness

import (
	"flag"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A state is all that one test can leave behind for the next: the project's variables and what they
// point to, the environment, the working folder and the open files. It is nil where some can't be read.
type state struct {
	memory  *snapshot
	outside string
}

// currentState, like the methods, is told how many goroutines are known to be alive.
func currentState(goroutines int) *state {
	if !areAlone(goroutines) {
		return nil
	}
	var variables []interface{}
	for _, board := range boards {
		variables = append(variables, board.Variables()...)
	}
	// A server sets that flag for each trial.
	memory := takeSnapshot(variables, reflect.ValueOf(flag.Lookup("test.run").Value))
	if memory == nil {
		return nil
	}
	return &state{memory, outside()}
}

func (s *state) holds(goroutines int) bool {
	return s != nil && areAlone(goroutines) && s.memory.isUnchanged() && s.outside == outside()
}

// changed names the variables that differ from this state, those of the environment too.
func (s *state) changed() []string {
	counts := map[string]int{}
	for _, entry := range strings.Split(s.outside+"\x00"+outside(), "\x00") {
		counts[entry]++
	}
	var names []string
	for entry, count := range counts {
		if end := strings.IndexByte(entry, '='); count == 1 && end > 0 && !strings.ContainsAny(entry[:end], " \n") {
			names = append(names, entry[:end])
		}
	}
	for i := range s.memory.pieces {
		if p := &s.memory.pieces[i]; counts[p.variable] >= 0 && !p.isUnchanged() {
			names, counts[p.variable] = append(names, p.variable), -1
		}
	}
	return names
}

// restore reports whether the program is in this state again.
func (s *state) restore(goroutines int) bool {
	return s != nil && areAlone(goroutines) && s.outside == outside() && s.memory.restore()
}

func outside() string {
	dir, _ := syscall.Getwd()
	return dir + "\x00" + strings.Join(append(os.Environ(), openFiles()...), "\x00")
}

// areAlone reports whether no further goroutine is alive. Any would hold state,
// and might write while a snapshot is read.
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
