package gotest

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// An eventLog is what the switchboards and the harness wrote during one run of
// a test binary, its child processes included.
type eventLog struct {
	// tests are in the order in which they began.
	tests  []*loggedTest
	byName map[string]*loggedTest
	// outside is the work that belongs to no test.
	outside work
	// shared is the work that was done while several tests were under way.
	shared  work
	endless bool

	running []*loggedTest
	// main is the test binary's process. lasting has the processes that were
	// started outside any test, such as a server that all tests use.
	main    string
	lasting map[string]bool
}

// work is what some stretch of a run did.
type work struct {
	sites []int
	steps int64
}

type loggedTest struct {
	work
	name string
	// status is empty for a test that did not end.
	status     engine.TestStatus
	duration   time.Duration
	overlapped bool
	clean      bool
	assigns    []string
	parts      parts
}

// parseEvents reads lines of a process id, a word and its arguments. Only a binary
// that died may have written none.
func parseEvents(file io.Reader, died bool) (*eventLog, error) {
	log := &eventLog{byName: map[string]*loggedTest{}, lasting: map[string]bool{}}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if words := strings.Fields(lines.Text()); len(words) >= 2 {
			log.add(words[0], words[1], append(words[2:], "", "", "", ""))
		}
	}
	if log.main == "" && !died {
		return nil, errors.New("the test binary did not find the folder with its request")
	}
	return log, lines.Err()
}

func (l *eventLog) add(process, word string, args []string) {
	switch word {
	case "start":
		if l.main == "" {
			l.main = process
		}
		l.lasting[process] = process != l.main && len(l.running) == 0
	case "endless":
		l.endless = true
	case "hit":
		site, _ := strconv.Atoi(args[0])
		for _, current := range l.current(process) {
			current.sites = append(current.sites, site)
		}
	case "steps":
		steps, _ := strconv.ParseInt(args[0], 10, 64)
		for _, current := range l.current(process) {
			current.steps += steps
		}
	case "part":
		if process == l.main {
			l.partsOf(args[0]).begin(args[1], args[0] == "-")
		}
	case "done":
		if process == l.main {
			l.partsOf(args[0]).end(args[1:])
		}
	case "begin":
		// A test may start its own binary again, to run another.
		if process == l.main {
			l.begin(args[0])
		}
	case "end":
		if test := l.byName[args[0]]; process == l.main && test != nil {
			l.end(test, args[1:])
		}
	}
}

func (l *eventLog) current(process string) []*work {
	switch {
	case l.lasting[process] || len(l.running) == 0:
		return []*work{&l.outside}
	case len(l.running) == 1:
		return []*work{&l.running[0].work, l.running[0].parts.current()}
	}
	return []*work{&l.shared}
}

func (l *eventLog) begin(name string) {
	test := l.byName[name]
	if test == nil {
		test = &loggedTest{name: name}
		l.tests, l.byName[name] = append(l.tests, test), test
	}
	if test.status != engine.TestFailed {
		test.status = ""
	}
	l.running = append(l.running, test)
	if len(l.running) > 1 {
		for _, other := range l.running {
			other.overlapped = true
		}
	}
}

func (l *eventLog) end(test *loggedTest, args []string) {
	if i := slices.Index(l.running, test); i >= 0 {
		l.running = slices.Delete(l.running, i, i+1)
	}
	if test.status != engine.TestFailed {
		test.status = engine.TestStatus(args[0])
	}
	nanoseconds, _ := strconv.ParseInt(args[1], 10, 64)
	test.duration, test.clean = test.duration+time.Duration(nanoseconds), args[2] == "clean"
	test.assigns = append(test.assigns, args[3:]...)
}

func (l *eventLog) isClean() bool {
	return !slices.ContainsFunc(l.tests, func(test *loggedTest) bool { return !test.clean })
}
