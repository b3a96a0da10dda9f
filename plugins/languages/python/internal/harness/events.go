package harness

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

// group holds all tests, since they run in one process.
const group = "python"

// unknownName is an AttributeError or NameError. Where it was raised decides its kind.
const unknownName engine.FailureKind = "name"

// noTestsCollected is an exit code of pytest and unittest.
const noTestsCollected = 5

// An event is a line of the helper's log.
type event struct {
	Loaded         bool
	Started, Ended *engine.TestResult
	Failure        *engine.Failure
	Unknown        []string
	// Suite says that unittest begins one, and Refusal why the helper can't work.
	Suite   bool
	Refusal string

	// These come only on the fast path. Traced and Disturbs are of the last test.
	Traced   *engine.TestResult
	Disturbs bool
	Baseline *baseline
	State    *state
	// Warmed has what ran while a server warmed up.
	Warmed []int
}

// An eventLog is what the events of one process say.
type eventLog struct {
	engine.TestRun
	// tool is the framework's name.
	tool    string
	loaded  bool
	suites  int
	refusal string
	// running is set while the last test has not ended, and died if it never did.
	running, died bool
	// unknown has the IDs that were asked for and not found.
	unknown []string

	disturbing map[string]bool
	baseline   *baseline
	state      *state
	warmed     []int
}

func (l *launcher) readEvents() (*eventLog, error) {
	text, err := os.ReadFile(l.file("events"))
	if err != nil {
		return nil, err
	}
	return parseEvents(l.framework.name, text)
}

func parseEvents(tool string, text []byte) (*eventLog, error) {
	l := &eventLog{tool: tool, disturbing: map[string]bool{}}
	for line := range bytes.Lines(text) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // The process was killed as it wrote.
		}
		var next event
		if err := json.Unmarshal(line, &next); err != nil {
			return nil, fmt.Errorf("can't read what cupel's helper wrote: %w", err)
		}
		l.add(next)
	}
	return l, nil
}

func (l *eventLog) add(next event) {
	l.loaded = l.loaded || next.Loaded
	l.unknown = append(l.unknown, next.Unknown...)
	l.refusal = cmp.Or(l.refusal, next.Refusal)
	if next.Suite {
		l.suites++
	}
	l.warmed = append(l.warmed, next.Warmed...)
	l.baseline, l.state = cmp.Or(next.Baseline, l.baseline), cmp.Or(next.State, l.state)
	switch {
	case next.Started != nil:
		test := *next.Started
		test.File, test.Name, _ = strings.Cut(test.ID, "::")
		test.Name, test.Group = cmp.Or(test.Name, test.File), group
		l.Tests, l.running = append(l.Tests, test), true
		l.Ran++
	case next.Ended != nil && l.running:
		test, ended := &l.Tests[len(l.Tests)-1], next.Ended
		test.Status, test.Failure, test.Duration = ended.Status, settleKind(ended.Failure), ended.Duration
		l.running = false
	case next.Traced != nil && len(l.Tests) > 0:
		test := &l.Tests[len(l.Tests)-1]
		test.Reached, test.Steps, test.Assigns = next.Traced.Reached, next.Traced.Steps, next.Traced.Assigns
		if next.Disturbs {
			l.disturbing[test.ID] = true
		}
	case next.Failure != nil:
		l.fail(settleKind(next.Failure))
	}
}

func (l *eventLog) failed() bool {
	_, failure := l.FirstFailure()
	return failure != nil
}

// fail gives a failure to the test that is running, or else to the run.
func (l *eventLog) fail(failure *engine.Failure) {
	if !l.running {
		l.Failure = cmp.Or(l.Failure, failure)
		return
	}
	test := &l.Tests[len(l.Tests)-1]
	test.Status, test.Failure, l.running = engine.TestFailed, failure, false
}

// conclude accounts for the way in which the process ended.
func (l *eventLog) conclude(result process.Result, emptyFails bool) {
	l.Output = result.Output
	_, failure := l.FirstFailure()
	switch {
	case result.TimedOut:
		l.Failure = &engine.Failure{Kind: engine.Clock, Message: l.tool + " passed its time limit"}
		l.fail(l.Failure)
	case l.running:
		l.died = true
		l.fail(&engine.Failure{Kind: engine.Crash, Message: "the process ended during this test, " + exit(result)})
	case failure != nil || result.ExitCode == 0:
	case result.ExitCode != noTestsCollected:
		l.Failure = &engine.Failure{Kind: engine.Crash, Message: l.tool + " ended " + exit(result)}
	case emptyFails && len(l.unknown) == 0:
		l.Failure = &engine.Failure{Kind: engine.Crash, Message: l.tool + " found no tests"}
	}
}

// checkKnown fails for a test that was asked for and not found, unless its file failed to load.
func (l *eventLog) checkKnown() error {
	if len(l.unknown) > 0 && l.Failure == nil {
		return fmt.Errorf("%s has no test %s", l.tool, strings.Join(l.unknown, ", "))
	}
	return nil
}

func exit(result process.Result) string {
	if result.ExitCode < 0 {
		return "by a signal"
	}
	return fmt.Sprint("with exit code ", result.ExitCode)
}

// settleKind settles the kinds that depend on whether a test raised the error, or the code under test.
func settleKind(failure *engine.Failure) *engine.Failure {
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
