package junit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// An event is a line that the helper wrote. It is about some Tests, or none.
type event struct {
	Tests                   []string
	Started, Ended, Skipped bool
	Nanos                   time.Duration
	// Causes are those of a failure, the outermost first.
	Causes  []cause
	Endless bool
	// Reached and Initialising are sites. The second were reached while a class was initialised.
	Reached, Initialising []int
	Steps                 int64
	// Assigns names the static fields that a test has changed.
	Assigns []string
	// A warm JVM gives these after a class that has used Spring contexts: its time with its fixtures, and those.
	ClassNanos time.Duration
	Contexts   []int
	ending
}

// An ending is what the helper says after the last test.
type ending struct {
	// Done says that the tests came to an end, and Hit that the mutant's switch was reached.
	Done, Hit bool
	// Recovered says that the first test to fail passed again without the mutant.
	Recovered bool
	// Bypassed says that a library went without a class of the project, which it had asked the wrong loader for.
	Bypassed bool
	// Tainted says that later trials may find something of this one in a library, and Leaks that it may lie outside its Spring contexts.
	Tainted, Leaks bool
	// State is a hash of the static state after each class, or empty if that is not all there is.
	State string
}

type cause struct {
	Type, Message string
	Assertion     bool
	Frames        []struct {
		Class, File string
		Line        int
	}
}

type classRun struct {
	took     time.Duration
	contexts []int
}

// A report is how one run of one group went. Its tests have sites for Reached.
type report struct {
	engine.TestRun
	ending
	// initialising has more sites for each test, by ID. outside has those of no test.
	initialising map[string][]int
	outside      []int
	// classes has those that used Spring contexts, by their outermost one.
	classes      map[string]classRun
	outsideSteps int64
	elapsed      time.Duration
}

func (r *report) failed() bool {
	_, failure := r.FirstFailure()
	return failure != nil
}

// readReport reads a run's events, and lets its process explain what they do not.
func (p *places) readReport(g *group, asked request, result process.Result) (*report, error) {
	text, err := os.ReadFile(asked.Events)
	if err != nil {
		return nil, err
	}
	r := &report{initialising: map[string][]int{}, classes: map[string]classRun{}, elapsed: result.Duration}
	r.Output = process.Tail(result.Output, 40)
	index, running := map[string]int{}, ""
	test := func(short string) *engine.TestResult {
		if _, known := index[short]; !known {
			index[short], r.Tests = len(r.Tests), append(r.Tests, p.test(g, short))
		}
		return &r.Tests[index[short]]
	}
	var work []event
	for line := range bytes.Lines(text) {
		var e event
		if json.Unmarshal(line, &e) != nil {
			break // The process died while it wrote.
		}
		r.Done, r.Hit, r.Recovered, r.Bypassed = r.Done || e.Done, r.Hit || e.Hit, r.Recovered || e.Recovered, r.Bypassed || e.Bypassed
		r.Tainted, r.Leaks, r.State = r.Tainted || e.Tainted, r.Leaks || e.Leaks, cmp.Or(e.State, r.State)
		if e.ClassNanos > 0 && len(e.Tests) > 0 {
			earlier := r.classes[topOf(e.Tests[0])]
			r.classes[topOf(e.Tests[0])] = classRun{earlier.took + e.ClassNanos, append(earlier.contexts, e.Contexts...)}
			continue
		}
		if e.Reached != nil {
			work = append(work, e)
			continue
		}
		if e.Causes != nil && len(e.Tests) == 0 && r.Failure == nil {
			r.Failure = p.failure(g, e, asked)
		}
		for _, short := range e.Tests {
			switch t := test(short); {
			case e.Started:
				running = short
				r.Ran++
			case e.Causes != nil && t.Failure == nil:
				t.Status, t.Failure = engine.TestFailed, p.failure(g, e, asked)
			case e.Ended || e.Skipped:
				t.Assigns = append(t.Assigns, e.Assigns...)
				if running, t.Duration = "", t.Duration+e.Nanos; t.Status == "" || t.Status == engine.TestSkipped {
					t.Status = lo.Ternary(e.Ended, engine.TestPassed, engine.TestSkipped)
				}
			}
		}
	}
	for _, e := range work {
		r.add(e, lo.FilterMap(e.Tests, func(short string, _ int) (int, bool) { i, known := index[short]; return i, known }))
	}
	if failure := r.death(result); failure != nil && running != "" && test(running).Failure == nil {
		test(running).Status, test(running).Failure = engine.TestFailed, failure
	} else if failure != nil && (!r.failed() || !r.Done && running == "" && !asked.FailFast) {
		r.Failure = failure
	}
	return r, nil
}

// add gives what was reached to some tests. A class's fixture runs whenever one of its tests does.
func (r *report) add(e event, tests []int) {
	if len(tests) != 1 {
		r.outsideSteps += e.Steps
	}
	if len(tests) == 0 {
		r.outside = slices.Concat(r.outside, e.Reached, e.Initialising)
	}
	for _, i := range tests {
		test := &r.Tests[i]
		test.Reached, r.initialising[test.ID] = append(test.Reached, e.Reached...), append(r.initialising[test.ID], e.Initialising...)
		test.Steps += lo.Ternary(len(tests) == 1, e.Steps, 0)
	}
}

func (r *report) death(result process.Result) *engine.Failure {
	switch {
	case result.TimedOut:
		return &engine.Failure{Kind: engine.Clock, Message: "the tests did not end in time"}
	case !r.Done || result.ExitCode != 0:
		return &engine.Failure{Kind: engine.Crash, Message: strings.TrimSpace(fmt.Sprintf("the JVM ended with exit code %d\n%s", result.ExitCode, process.Tail(result.Output, 10)))}
	}
	return nil
}

var (
	missingName = regexp.MustCompile(`^java\.lang\.(NoSuch(Method|Field)(Error|Exception)|ClassNotFoundException)$`)
	timeLimit   = regexp.MustCompile(`\.(TestTimedOutException|ThreadTimeoutException):|TimeoutException: .* timed out after|execution (timed out after|exceeded timeout)`)
	identity    = regexp.MustCompile(`@[0-9a-f]{5,8}\b`)
)

func (p *places) failure(g *group, e event, asked request) *engine.Failure {
	if e.Endless {
		return &engine.Failure{Kind: engine.Endless, Message: fmt.Sprintf("a loop went on for more than %d steps", asked.StepLimit)}
	}
	failure := &engine.Failure{Kind: lo.Ternary(e.Causes[0].Assertion, engine.Assertion, engine.Crash)}
	var lines []string
	for _, cause := range e.Causes {
		lines = append(lines, strings.TrimSuffix(cause.Type+": "+strings.TrimSpace(identity.ReplaceAllString(cause.Message, "@…")), ": "))
		if missingName.MatchString(cause.Type) {
			failure.Kind = engine.Missing
		}
		var stack []engine.Frame
		for _, frame := range cause.Frames {
			if file := p.file(g.task, frame.Class, frame.File); file != "" {
				stack = append(stack, engine.Frame{File: file, Line: frame.Line})
			}
		}
		// A crash belongs to the innermost cause that the project raised.
		if len(stack) > 0 && (failure.Stack == nil || !e.Causes[0].Assertion) {
			failure.Stack = stack
		}
	}
	if failure.Message = strings.Join(lines, "\nCaused by: "); e.Causes[0].Assertion && e.Causes[0].Message != "" {
		failure.Message = strings.TrimPrefix(failure.Message, e.Causes[0].Type+": ")
	}
	if timeLimit.MatchString(lines[0]) {
		failure.Kind = engine.Clock
	}
	return failure
}

// join adds a group's report to the run of a suite.
func (r *report) join(run *engine.TestRun) {
	run.Tests, run.Ran, run.Failure = append(run.Tests, r.Tests...), run.Ran+r.Ran, cmp.Or(run.Failure, r.Failure)
	if r.failed() || run.Output == "" {
		run.Output = r.Output
	}
}

// absent is the error of a filter that named a test which a run that went well did not have.
func absent(ids []string, run *engine.TestRun) error {
	if _, failure := run.FirstFailure(); failure == nil {
		if unseen := lo.Without(ids, lo.Map(run.Tests, func(test engine.TestResult, _ int) string { return test.ID })...); len(unseen) > 0 {
			return fmt.Errorf("there is no test %s", unseen[0])
		}
	}
	return nil
}
