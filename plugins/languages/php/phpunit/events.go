package phpunit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// An event is a line of the helper's event log.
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
	Followed       bool
}

// An eventLog is what the helper told of a run. Its tests' Reached are probes, not yet mutants.
type eventLog struct {
	engine.TestRun
	// result is how the process ended.
	result process.Result
	// suite is the event that starts the tests, done the one that ends them, and exit the one at PHP's shutdown.
	suite, done, exit *event
	// running is the test that started and did not end.
	running *engine.TestResult
	// loading has the probes reached before the first test, and between those of class fixtures and of the shutdown.
	loading, between []int
	startupSteps     int64
	// loaded has a file once for each process that has loaded it.
	loaded   []string
	requires map[string][]string
	warning  string
}

// readEvents reads the log of a process that has ended.
func (l *launcher) readEvents(result process.Result) (*eventLog, error) {
	text, err := os.ReadFile(l.scratch("events.jsonl"))
	if err != nil {
		return nil, err
	}
	log := &eventLog{result: result, requires: map[string][]string{}}
	for line := range bytes.Lines(text) {
		// A process that is killed may leave half a line.
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("the PHPUnit helper wrote %.200q: %w", line, err)
		}
		l.apply(log, &e)
	}
	if log.Ran = len(log.Tests); log.done != nil && log.suite != nil && len(log.Tests) == 0 {
		log.Ran = log.suite.Count
	}
	l.conclude(log)
	return log, nil
}

func (l *launcher) apply(log *eventLog, e *event) {
	switch {
	case log.running != nil:
		log.running.Reached, log.running.Steps = append(log.running.Reached, e.Probes...), log.running.Steps+e.Steps
	case log.suite == nil:
		log.loading, log.startupSteps = append(log.loading, e.Probes...), log.startupSteps+e.Steps
	default:
		log.between, log.startupSteps = append(log.between, e.Probes...), log.startupSteps+e.Steps
	}
	switch e.Event {
	case "suite":
		log.suite = e
	case "done":
		log.done = e
	case "exit":
		log.exit, log.loaded = e, append(log.loaded, e.Files...)
		log.Entered, log.Followed = e.Entered, e.Followed
	case "exitCode":
		log.result.ExitCode = e.Code
	case "loaded":
		log.loaded = append(log.loaded, e.Files...)
	case "warning":
		log.warning = e.Message
	case "start":
		file, _ := l.relative(e.Test.File)
		log.Tests = append(log.Tests, engine.TestResult{
			ID: e.Test.ID, Name: shortName(e.Test.ID), File: file, Line: e.Test.Line, EndLine: e.Test.EndLine,
			Group: group, Status: engine.TestPassed,
		})
		log.running = &log.Tests[len(log.Tests)-1]
		if len(e.Test.Requires) > 0 {
			log.requires[e.Test.ID] = e.Test.Requires
		}
	case "end":
		if log.running != nil {
			log.running.Duration, log.running = time.Duration(e.Seconds*float64(time.Second)), nil
		}
	case "skip":
		if log.running != nil && log.running.Failure == nil {
			log.running.Status = engine.TestSkipped
		}
	case "failure":
		log.fail(l.failure(e.problem))
	}
}

// group is that of all tests, as they share one process.
const group = "phpunit"

// fail blames the running test. Code that does not compile is no test's fault,
// though PHP finds out only when a test loads it.
func (log *eventLog) fail(failure *engine.Failure) {
	switch {
	case log.running != nil && failure.Kind == engine.Build:
		log.running.Status = engine.TestSkipped
		log.Failure = failure
	case log.running != nil && log.running.Failure == nil:
		log.running.Status, log.running.Failure = engine.TestFailed, failure
	case log.running == nil && log.Failure == nil:
		log.Failure = failure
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
