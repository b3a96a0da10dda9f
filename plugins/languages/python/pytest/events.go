package pytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// group holds all tests, since pytest runs them in one process.
const group = "pytest"

// unknownName is an AttributeError or NameError. Where it was raised decides its kind.
const unknownName engine.FailureKind = "name"

// noTestsCollected is one of pytest's exit codes.
const noTestsCollected = 5

// An event is a line of the plugin's log.
type event struct {
	Loaded         bool
	Started, Ended *engine.TestResult
	Failure        *engine.Failure
	Unknown        []string

	// These come only on the fast path. Traced and Disturbs are of the last test.
	Traced   *engine.TestResult
	Disturbs bool
	Survey   *survey
	State    *state
	Exit     *process.Result
}

// A record is what the log of one process says.
type record struct {
	engine.TestRun
	loaded bool
	// running is set while the last test has not ended, and died if it never did.
	running, died bool
	// unknown has the IDs that were asked for and not found.
	unknown []string

	disturbing map[string]bool
	survey     *survey
	state      *state
	exit       *process.Result
}

func (l *launch) readRecord() (*record, error) {
	log, err := os.ReadFile(l.file("events"))
	if err != nil {
		return nil, err
	}
	return parseEvents(log)
}

func parseEvents(log []byte) (*record, error) {
	r := &record{disturbing: map[string]bool{}}
	for line := range bytes.Lines(log) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // The process was killed as it wrote.
		}
		var next event
		if err := json.Unmarshal(line, &next); err != nil {
			return nil, fmt.Errorf("can't read what the pytest plugin wrote: %w", err)
		}
		r.add(next)
	}
	return r, nil
}

func (r *record) add(next event) {
	r.loaded = r.loaded || next.Loaded
	r.unknown = append(r.unknown, next.Unknown...)
	r.survey, r.state, r.exit = cmp.Or(next.Survey, r.survey), cmp.Or(next.State, r.state), cmp.Or(next.Exit, r.exit)
	switch {
	case next.Started != nil:
		test := *next.Started
		test.File, test.Name, _ = strings.Cut(test.ID, "::")
		test.Name, test.Group = cmp.Or(test.Name, test.File), group
		r.Tests, r.running = append(r.Tests, test), true
		r.Ran++
	case next.Ended != nil && r.running:
		test, ended := &r.Tests[len(r.Tests)-1], next.Ended
		test.Status, test.Failure, test.Duration = ended.Status, place(ended.Failure), ended.Duration
		r.running = false
	case next.Traced != nil && len(r.Tests) > 0:
		test := &r.Tests[len(r.Tests)-1]
		test.Reached, test.Steps = next.Traced.Reached, next.Traced.Steps
		if next.Disturbs {
			r.disturbing[test.ID] = true
		}
	case next.Failure != nil:
		r.fail(place(next.Failure))
	}
}

func (r *record) failed() bool {
	_, failure := r.FirstFailure()
	return failure != nil
}

// fail gives a failure to the test that is running, or else to the run.
func (r *record) fail(failure *engine.Failure) {
	if !r.running {
		r.Failure = cmp.Or(r.Failure, failure)
		return
	}
	test := &r.Tests[len(r.Tests)-1]
	test.Status, test.Failure, r.running = engine.TestFailed, failure, false
}

// end accounts for the way in which the process ended.
func (r *record) end(result process.Result, emptyFails bool) {
	r.Output = result.Output
	_, failure := r.FirstFailure()
	switch {
	case result.TimedOut:
		r.Failure = &engine.Failure{Kind: engine.Clock, Message: "pytest passed its time limit"}
		r.fail(r.Failure)
	case r.running:
		r.died = true
		r.fail(&engine.Failure{Kind: engine.Crash, Message: "the process ended during this test, " + exit(result)})
	case failure != nil || result.ExitCode == 0:
	case result.ExitCode != noTestsCollected:
		r.Failure = &engine.Failure{Kind: engine.Crash, Message: "pytest ended " + exit(result)}
	case emptyFails && len(r.unknown) == 0:
		r.Failure = &engine.Failure{Kind: engine.Crash, Message: "pytest found no tests"}
	}
}

// checkKnown fails for a test that was asked for and not found, unless its file failed to load.
func (r *record) checkKnown() error {
	if len(r.unknown) > 0 && r.Failure == nil {
		return fmt.Errorf("pytest has no test %s", strings.Join(r.unknown, ", "))
	}
	return nil
}

func exit(result process.Result) string {
	if result.ExitCode < 0 {
		return "by a signal"
	}
	return fmt.Sprint("with exit code ", result.ExitCode)
}

// place settles the kinds that depend on whether a test raised the error, or the code under test.
func place(failure *engine.Failure) *engine.Failure {
	if failure == nil {
		return nil
	}
	inCode := len(failure.Stack) > 0 && !pyenv.IsTestSide(failure.Stack[0].File) && failure.Stack[0].File != failure.Stack[len(failure.Stack)-1].File
	switch {
	case inCode && (failure.Kind == unknownName || failure.Kind == engine.Assertion):
		failure.Kind = engine.Crash
	case failure.Kind == unknownName:
		failure.Kind = engine.Missing
	}
	return failure
}
