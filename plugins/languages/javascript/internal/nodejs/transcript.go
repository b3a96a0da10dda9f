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
	Line, ExitCode         int
	Status                 engine.TestStatus
	Duration               time.Duration
	Error                  *thrown
	Hits                   []int
	Steps                  int64
}

// A transcript is a run as its events tell it.
type transcript struct {
	engine.TestRun
	// reached says that the code of the mutant that was on ran.
	reached bool
	// early has the mutants reached outside any test file, such as by a global setup.
	early []int
	// printed has, by group, mutants of the functions that were turned into text.
	printed map[string][]int
	// idleSteps counts the loop steps outside any test.
	idleSteps int64
	// cutShort says that a process ended in the middle of a test.
	cutShort bool
	// left says that the last file to start has ended.
	left bool

	session *session
	step    int
	file    string
	index   map[string]int
	open    []int
	suspect *thrown
	// failed says that something has failed since the file started.
	failed bool
}

func (s *session) listen(step int) (*transcript, error) {
	lines, err := os.ReadFile(s.desk.path("events.jsonl"))
	if err != nil {
		return nil, err
	}
	return s.transcribe(step, lines), nil
}

func (s *session) transcribe(step int, lines []byte) *transcript {
	t := &transcript{session: s, step: step, index: map[string]int{}}
	t.Startup, t.Read, t.printed = map[string][]int{}, map[string][]string{}, map[string][]int{}
	for line := range bytes.Lines(lines) {
		// A process that is killed may leave half a line.
		var next event
		if json.Unmarshal(line, &next) == nil {
			t.hear(next)
		}
	}
	for i := range t.Tests {
		t.Tests[i].Reached = sorted(t.Tests[i].Reached)
	}
	for group, numbers := range t.Startup {
		t.Startup[group] = sorted(numbers)
	}
	return t
}

func sorted(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (t *transcript) hear(e event) {
	switch e.Event {
	case "enter":
		if t.file != "" && !t.left {
			t.interrupt(-1)
		}
		t.file, t.left, t.failed, t.suspect = e.File, false, false, nil
	case "leave":
		t.left = true
		t.interrupt(e.ExitCode)
	case "start":
		t.start(e)
	case "end":
		t.end(e)
	case "failure":
		t.fail(t.session.failure(e.Error, false))
	case "suspect":
		t.suspect = e.Error
	case "reached":
		t.reached = true
	case "entered":
		t.Entered = append(t.Entered, e.Hits...)
	case "endless":
		t.blame(&engine.Failure{Kind: engine.Endless, Message: "A loop ran far longer than it does without the mutant."})
	case "read":
		group := t.session.group(t.step, t.file)
		t.Read[group] = append(t.Read[group], e.File)
	case "printed":
		group := t.session.group(t.step, t.file)
		t.printed[group] = append(t.printed[group], e.Hits...)
	case "hits":
		t.hit(e)
	}
}

// start opens a test. One that runs again, as a retry or in a second project, stays one test.
func (t *transcript) start(e event) {
	at, known := t.index[e.ID]
	if !known {
		at = len(t.Tests)
		t.index[e.ID] = at
		t.Tests = append(t.Tests, engine.TestResult{
			ID: e.ID, Name: e.Name, Parent: e.Parent, File: e.File, Line: e.Line,
			Group: t.session.group(t.step, e.File), Status: engine.TestSkipped,
		})
		t.Ran++
	}
	t.open = append(t.open, at)
}

func (t *transcript) end(e event) {
	at, known := t.index[e.ID]
	if !known {
		return
	}
	t.open = slices.DeleteFunc(t.open, func(open int) bool { return open == at })
	test := &t.Tests[at]
	test.Duration += e.Duration
	switch {
	case test.Status == engine.TestFailed:
	case e.Status == engine.TestFailed:
		test.Status, test.Failure, t.failed = e.Status, t.session.failure(e.Error, true), true
	case e.Status == engine.TestPassed:
		test.Status = e.Status
	}
}

func (t *transcript) hit(e event) {
	for _, at := range t.open {
		t.Tests[at].Reached = append(t.Tests[at].Reached, e.Hits...)
		t.Tests[at].Steps += e.Steps
	}
	if len(t.open) > 0 {
		return
	}
	t.idleSteps += e.Steps
	if t.session.OneProcess || t.file != "" && !t.left {
		group := t.session.group(t.step, t.file)
		t.Startup[group] = append(t.Startup[group], e.Hits...)
	} else {
		t.early = append(t.early, e.Hits...)
	}
}

// fail records a failure that belongs to no test.
func (t *transcript) fail(failure *engine.Failure) {
	if t.file != "" && !t.session.OneProcess {
		failure.Message = t.file + ": " + failure.Message
	}
	t.Failure, t.failed = cmp.Or(t.Failure, failure), true
}

// blame gives a failure to the tests that are running, or else to the run.
func (t *transcript) blame(failure *engine.Failure) {
	for _, at := range t.open {
		if test := &t.Tests[at]; test.Status != engine.TestFailed {
			test.Status, test.Failure, t.failed = engine.TestFailed, failure, true
		}
	}
	if len(t.open) == 0 {
		t.fail(failure)
	}
}

// interrupt notes that a process has ended, perhaps with tests still running.
// With a code of zero the framework counts that as no failure.
func (t *transcript) interrupt(exitCode int) {
	if exitCode != 0 && (len(t.open) > 0 || !t.failed) {
		failure := &engine.Failure{Kind: engine.Crash, Message: fmt.Sprintf("The process ended with code %d.", exitCode)}
		if t.suspect != nil {
			failure = t.session.failure(t.suspect, len(t.open) > 0)
		}
		t.blame(failure)
	}
	t.cutShort = t.cutShort || len(t.open) > 0
	t.open = nil
}

// conclude takes in how the framework's own process ended.
func (t *transcript) conclude(result process.Result) {
	t.Output = result.Output
	if result.TimedOut {
		t.blame(&engine.Failure{Kind: engine.Clock, Message: "The tests did not end within the time limit."})
		t.cutShort = false
		return
	}
	_, failure := t.FirstFailure()
	t.failed = failure != nil
	t.interrupt(result.ExitCode)
}
