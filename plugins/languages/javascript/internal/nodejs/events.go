package nodejs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// An event is a line that a helper appended.
type event struct {
	Event                  string
	ID, Name, Parent, File string
	Line, ExitCode, Mutant int
	Status                 engine.TestStatus
	Duration               time.Duration
	Error                  *thrown
	Hits                   []int
	Steps                  int64
}

// An eventLog is a run as its events tell it.
type eventLog struct {
	engine.TestRun
	// reached says that the code of the mutant that was on ran.
	reached bool
	// early has the mutants reached outside any test file, such as by a global setup.
	early []int
	// startupSteps counts the loop steps outside any test.
	startupSteps int64
	// cutShort says that a process ended in the middle of a test.
	cutShort bool
	// spent says why the process can't take another trial.
	spent string

	launcher *launcher
	step     int
	// file is the last to start. left says that it has ended, and fileFailed that something has failed since it started.
	file             string
	left, fileFailed bool
	// index has the place of each ID in Tests, and open the places of the tests that are running.
	index map[string]int
	open  []int
	// uncaught explains the failure, should the process end in one.
	uncaught *thrown
}

func (l *launcher) readEvents(step int) (*eventLog, error) {
	lines, err := os.ReadFile(l.file("events.jsonl"))
	if err != nil {
		return nil, err
	}
	return l.parseEvents(step, lines), nil
}

func (l *launcher) parseEvents(step int, lines []byte) *eventLog {
	log := &eventLog{launcher: l, step: step, index: map[string]int{}}
	log.Startup, log.Read = map[string][]int{}, map[string][]string{}
	for line := range bytes.Lines(lines) {
		// A process that is killed may leave half a line.
		var next event
		if json.Unmarshal(line, &next) == nil {
			log.add(next)
		}
	}
	for i := range log.Tests {
		log.Tests[i].Reached = sorted(log.Tests[i].Reached)
	}
	for group, numbers := range log.Startup {
		log.Startup[group] = sorted(numbers)
	}
	return log
}

// sorted joins lists, and keeps each element once.
func sorted[T cmp.Ordered](lists ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func (l *eventLog) group() string { return l.launcher.group(l.step, l.file) }

// outsideFiles returns the mutants that a process reached which ran no test file.
func (l *eventLog) outsideFiles() []int { return sorted(l.early, l.Startup[l.group()]) }

// A server that dies may leave a log that has neither passed nor failed.
func (l *eventLog) passed() bool { return l.left && !l.failed() }

func (l *eventLog) failed() bool {
	_, failure := l.FirstFailure()
	return failure != nil
}

func (l *eventLog) add(e event) {
	switch e.Event {
	case "enter":
		if l.file != "" && !l.left {
			l.interrupt(-1)
		}
		l.file, l.left, l.fileFailed, l.uncaught = e.File, false, false, nil
	case "leave":
		l.left = true
		l.interrupt(e.ExitCode)
	case "start":
		l.start(e)
	case "end":
		l.end(e)
	case "failure":
		l.fail(l.launcher.failure(e.Error, false))
	case "uncaught":
		l.uncaught = e.Error
	case "spent":
		l.spent = e.Name
	case "reached":
		l.reached = true
	case "entered":
		l.Entered = append(l.Entered, e.Hits...)
	case "endless":
		l.blame(&engine.Failure{Kind: engine.Endless, Message: "A loop ran far longer than it does without the mutant."})
	case "read":
		l.read(e.File)
	case "printed":
		// A function that was turned into text shows its file's source.
		if 0 < e.Mutant && e.Mutant <= len(l.launcher.mutants) {
			l.read(l.launcher.mutants[e.Mutant-1].File)
		}
	case "hits":
		l.hit(e)
	}
}

func (l *eventLog) read(file string) {
	if group := l.group(); !slices.Contains(l.Read[group], file) {
		l.Read[group] = append(l.Read[group], file)
	}
}

// start opens a test. One that runs again, as a retry or in a second project, stays one test.
func (l *eventLog) start(e event) {
	at, known := l.index[e.ID]
	if !known {
		at = len(l.Tests)
		l.index[e.ID] = at
		l.Tests = append(l.Tests, engine.TestResult{
			ID: e.ID, Name: e.Name, Parent: e.Parent, File: e.File, Line: e.Line,
			Group: l.launcher.group(l.step, e.File), Status: engine.TestSkipped,
		})
		l.Ran++
	}
	l.open = append(l.open, at)
}

func (l *eventLog) end(e event) {
	at, known := l.index[e.ID]
	if !known {
		return
	}
	l.open = slices.DeleteFunc(l.open, func(open int) bool { return open == at })
	test := &l.Tests[at]
	test.Duration += e.Duration
	switch {
	case test.Status == engine.TestFailed:
	case e.Status == engine.TestFailed:
		test.Status, test.Failure, l.fileFailed = e.Status, l.launcher.failure(e.Error, true), true
	case e.Status == engine.TestPassed:
		test.Status = e.Status
	}
}

func (l *eventLog) hit(e event) {
	for _, at := range l.open {
		l.Tests[at].Reached = append(l.Tests[at].Reached, e.Hits...)
		l.Tests[at].Steps += e.Steps
	}
	if len(l.open) > 0 {
		return
	}
	l.startupSteps += e.Steps
	if l.launcher.OneProcess || l.file != "" && !l.left {
		l.Startup[l.group()] = append(l.Startup[l.group()], e.Hits...)
	} else {
		l.early = append(l.early, e.Hits...)
	}
}

// fail records a failure that belongs to no test.
func (l *eventLog) fail(failure *engine.Failure) {
	if l.file != "" && !l.launcher.OneProcess {
		failure.Message = l.file + ": " + failure.Message
	}
	l.Failure, l.fileFailed = cmp.Or(l.Failure, failure), true
}

// blame gives a failure to the tests that are running, or else to the run.
func (l *eventLog) blame(failure *engine.Failure) {
	for _, at := range l.open {
		if test := &l.Tests[at]; test.Status != engine.TestFailed {
			test.Status, test.Failure, l.fileFailed = engine.TestFailed, failure, true
		}
	}
	if len(l.open) == 0 {
		l.fail(failure)
	}
}

// interrupt notes that a process has ended, perhaps with tests still running.
// With a code of zero the framework counts that as no failure.
func (l *eventLog) interrupt(exitCode int) {
	if exitCode != 0 && (len(l.open) > 0 || !l.fileFailed) {
		failure := &engine.Failure{Kind: engine.Crash, Message: fmt.Sprintf("The process ended with code %d.", exitCode)}
		if l.uncaught != nil {
			failure = l.launcher.failure(l.uncaught, len(l.open) > 0)
		}
		l.blame(failure)
	}
	l.cutShort = l.cutShort || len(l.open) > 0
	l.open = nil
}

// conclude takes in how the framework's own process ended.
func (l *eventLog) conclude(result process.Result) {
	l.Output = result.Output
	if result.TimedOut {
		l.blame(&engine.Failure{Kind: engine.Clock, Message: "The tests did not end within the time limit."})
		l.cutShort = false
		return
	}
	l.fileFailed = l.failed()
	l.interrupt(result.ExitCode)
}
