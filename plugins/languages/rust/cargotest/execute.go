package cargotest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

// grace is how long a run that may stop at a failure goes on after one, since libtest says why only at its end.
const grace = 30 * time.Millisecond

// An execution runs tests, one process after another.
type execution struct {
	// project's Timeout is that of each process.
	project  *cargo.Project
	failFast bool
	result   engine.TestRun
	// trial is nil on the reference path.
	trial *trial
	// outputs, unless it is nil, takes what each test printed, by ID.
	outputs map[string]string
}

// over reports whether no further test is to run.
func (x *execution) over() bool {
	_, failure := x.result.FirstFailure()
	return x.failFast && failure != nil || x.result.Failure != nil && x.result.Failure.Kind == engine.Clock
}

// run runs some tests of a program. The death of a process hides none after the test that it died in.
func (x *execution) run(ctx context.Context, p *program, tests []*test) (err error) {
	for _, group := range lo.PartitionBy(tests, func(t *test) string { return t.Group }) {
		for len(group) > 0 && !x.over() && err == nil {
			group, err = x.runOnce(ctx, p, group)
		}
	}
	return err
}

// A sitting is one process, once it has ended.
type sitting struct {
	process.Result
	printed *transcript
	ended   time.Time
	// cut says that cupel ended it after a failure.
	cut bool
}

func (x *execution) start(ctx context.Context, spec process.Spec, tests []*test) (s sitting, err error) {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	printed := &transcript{}
	if x.failFast {
		var once sync.Once
		printed.failed = func() { once.Do(func() { time.AfterFunc(grace, func() { printed.cutAtFailure(tests, cancel) }) }) }
	}
	spec.Tee, s.printed = printed, printed
	finish := func() error { return nil }
	if x.trial != nil {
		if finish, err = x.trial.begin(&spec, s.printed); err != nil {
			return s, err
		}
	}
	s.Result, err = process.Run(limited, spec)
	if s.cut = ctx.Err() == nil && limited.Err() != nil; s.cut {
		err = nil
	}
	err, s.ended = cmp.Or(err, finish()), time.Now()
	return s, err
}

// cutAtFailure makes sure that libtest said so, and not a process that a test started.
func (t *transcript) cutAtFailure(tests []*test, cut func()) {
	t.mutex.Lock()
	text := string(t.text)
	t.mutex.Unlock()
	entries, _ := readEntries(text, isAmong(tests))
	if len(runStart.FindAllString(text, 2)) == 1 && slices.ContainsFunc(entries, func(e entry) bool { return e.status == engine.TestFailed }) {
		cut()
	}
}

// isAmong accepts the names of some tests, in their order.
func isAmong(tests []*test) func(name string) bool {
	return func(name string) bool {
		due := len(tests) > 0 && tests[0].filter == name
		if due {
			tests = tests[1:]
		}
		return due
	}
}

// runOnce returns the tests that it did not get to.
func (x *execution) runOnce(ctx context.Context, p *program, tests []*test) (left []*test, err error) {
	if p.Args == nil {
		x.result.Tests, x.result.Ran = append(x.result.Tests, tests[0].TestResult), x.result.Ran+1
		return nil, nil
	}
	args := x.project.Command.Filters
	if p.partial || len(tests) < len(p.tests) {
		args = append([]string{"--exact"}, lo.Map(tests, func(t *test, _ int) string { return t.filter })...)
	}
	if x.outputs != nil {
		args = append([]string{"--show-output"}, args...)
	}
	spec := p.process(x.project.Suite, x.project.Command, args)
	s, err := x.start(ctx, spec, lo.Ternary(p.harness, tests, nil))
	if err != nil {
		return nil, err
	}
	text := string(s.printed.text)
	entries, ended := []entry{{end: len(text) + 1, output: text}}, false
	if p.harness {
		if entries, ended = readEntries(text, isAmong(tests)); ended && len(entries) == 0 {
			return nil, fmt.Errorf("%s ran no test for %s", p.Args[0], tests[0].ID)
		}
	}
	results := make([]engine.TestResult, len(entries))
	for i, e := range entries {
		results[i] = tests[i].TestResult
		results[i].Status, results[i].Duration = e.status, s.printed.timeOf(e.end, s.ended).Sub(s.printed.timeOf(e.start, s.ended))
		if !p.harness {
			results[i].Duration = s.Duration
		}
		if e.status == engine.TestFailed {
			results[i].Failure = failureOf(x.project, p.Dir, e.output, false)
		}
		if x.outputs != nil {
			x.outputs[results[i].ID] = e.output
		}
	}
	var death *engine.Failure
	if x.trial != nil {
		if death, err = x.trial.end(&x.result, tests[0].Group, entries, results, s.TimedOut); err != nil {
			return nil, err
		}
	}
	if death == nil && s.TimedOut {
		death = outOfTime(spec.Timeout)
	}
	if s.ExitCode != 0 || death != nil {
		x.result.Output = process.Tail(text, 200)
	}
	died := x.conclude(p, s, entries, results, ended, death)
	x.result.Ran += len(results)
	x.result.Tests = append(x.result.Tests, slices.DeleteFunc(results, func(r engine.TestResult) bool { return r.Status == "" })...)
	if !died {
		return nil, nil
	}
	return tests[len(entries):], nil
}

// conclude puts the way in which a process ended down to the test that was running, or else to the run. It reports which.
func (x *execution) conclude(p *program, s sitting, entries []entry, results []engine.TestResult, ended bool, death *engine.Failure) (inTest bool) {
	explained := slices.ContainsFunc(results, func(r engine.TestResult) bool { return r.Status == engine.TestFailed })
	last := len(results) - 1
	inTest = last >= 0 && results[last].Status == ""
	switch {
	case s.cut:
		return false
	case death != nil:
	case p.mustFail && s.ExitCode == 0:
		death = &engine.Failure{Kind: engine.Assertion, Message: "the test did not panic as expected"}
	// To cargo, a process that exits with zero has passed, wherever it does.
	case s.ExitCode == 0 || p.mustFail || ended && explained:
		if inTest {
			results[last].Status = engine.TestPassed
		}
		return false
	case inTest:
		death = failureOf(x.project, p.Dir, entries[last].output, p.isDoc)
		if entries[last].output == "" {
			death.Message = fmt.Sprintf("the process exited %d", s.ExitCode)
		}
	default:
		death = &engine.Failure{Kind: engine.Crash, Message: fmt.Sprintf("the tests' process exited %d outside any test: %s", s.ExitCode, process.Tail(x.result.Output, 5))}
	}
	if inTest {
		results[last].Status, results[last].Failure = engine.TestFailed, death
	}
	if !inTest || death.Kind == engine.Clock {
		x.result.Failure = death
	}
	return inTest
}

func outOfTime(limit time.Duration) *engine.Failure {
	return &engine.Failure{Kind: engine.Clock, Message: fmt.Sprintf("the tests did not end within %s", cmp.Or(limit, 10*time.Minute).Round(time.Millisecond))}
}
