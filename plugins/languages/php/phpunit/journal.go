package phpunit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// An event is a line of the helper's journal.
type event struct {
	Event string
	Test  struct {
		ID, File      string
		Line, EndLine int
		Requires      []string
	}
	Seconds float64
	// Steps and Probes are those since the last event that had any.
	Steps  int64
	Probes []int
	problem

	Code, Count    int
	Unmatched      []string
	Files, Classes []string
	Entered        []int
	Alone          bool
}

// A record is what a journal says. Its tests' Reached are probes, not yet mutants.
type record struct {
	engine.TestRun
	// suite is the event that starts the tests, and done the one that ends them.
	suite, done, survey, leave *event
	// running is the test that started and did not end.
	running *engine.TestResult
	// loading has the probes reached before the first test, and between those of class fixtures.
	loading, between []int
	outsideSteps     int64
	// loaded has a file once for each process that has loaded it.
	loaded   []string
	requires map[string][]string
	remark   string
	timedOut bool
}

func (l *launcher) readJournal() (*record, error) {
	text, err := os.ReadFile(l.scratch("journal.jsonl"))
	if err != nil {
		return nil, err
	}
	r := &record{requires: map[string][]string{}}
	for line := range bytes.Lines(text) {
		// A process that is killed may leave half a line.
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("the PHPUnit helper wrote %.200q: %w", line, err)
		}
		l.apply(r, &e)
	}
	if r.Ran = len(r.Tests); r.done != nil && r.suite != nil && len(r.Tests) == 0 {
		r.Ran = r.suite.Count
	}
	return r, nil
}

func (l *launcher) apply(r *record, e *event) {
	switch {
	case r.running != nil:
		r.running.Reached, r.running.Steps = append(r.running.Reached, e.Probes...), r.running.Steps+e.Steps
	case r.suite == nil:
		r.loading, r.outsideSteps = append(r.loading, e.Probes...), r.outsideSteps+e.Steps
	default:
		r.between, r.outsideSteps = append(r.between, e.Probes...), r.outsideSteps+e.Steps
	}
	switch e.Event {
	case "suite":
		r.suite = e
	case "done":
		r.done = e
	case "survey":
		r.survey, r.loaded = e, append(r.loaded, e.Files...)
	case "leave":
		r.leave = e
	case "exit":
		r.Entered, r.Followed = e.Entered, e.Alone
	case "loaded":
		r.loaded = append(r.loaded, e.Files...)
	case "remark":
		r.remark = e.Message
	case "start":
		file, _ := l.relative(e.Test.File)
		r.Tests = append(r.Tests, engine.TestResult{
			ID: e.Test.ID, Name: shortName(e.Test.ID), File: file, Line: e.Test.Line, EndLine: e.Test.EndLine,
			Group: group, Status: engine.TestPassed,
		})
		r.running = &r.Tests[len(r.Tests)-1]
		if len(e.Test.Requires) > 0 {
			r.requires[e.Test.ID] = e.Test.Requires
		}
	case "end":
		if r.running != nil {
			r.running.Duration, r.running = time.Duration(e.Seconds*float64(time.Second)), nil
		}
	case "skip":
		if r.running != nil && r.running.Failure == nil {
			r.running.Status = engine.TestSkipped
		}
	case "failure":
		r.fail(l.failure(e.problem))
	}
}

// group is that of all tests, as they share one process.
const group = "phpunit"

// fail blames the running test. Code that does not compile is no test's fault,
// though PHP finds out only when a test loads it.
func (r *record) fail(failure *engine.Failure) {
	switch {
	case r.running != nil && failure.Kind == engine.Build:
		r.running.Status = engine.TestSkipped
		r.Failure = failure
	case r.running != nil && r.running.Failure == nil:
		r.running.Status, r.running.Failure = engine.TestFailed, failure
	case r.running == nil && r.Failure == nil:
		r.Failure = failure
	}
}

// shortName gives a test's name as PHPUnit prints it, without the namespace.
func shortName(id string) string {
	method, row, hasRow := strings.Cut(id, "#")
	method = method[strings.LastIndexByte(method, '\\')+1:]
	switch {
	case !hasRow:
		return method
	case row != "" && strings.Trim(row, "0123456789") == "":
		return method + " with data set #" + row
	}
	return method + ` with data set "` + row + `"`
}
