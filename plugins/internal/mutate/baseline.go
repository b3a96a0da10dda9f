package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A RedBaseline is the error of tests that fail without any mutant.
type RedBaseline struct{ schema.Baseline }

func (r *RedBaseline) Error() string {
	if len(r.Tests) == 0 {
		return "the tests fail without any mutant"
	}
	return fmt.Sprintf("the tests fail without any mutant, first %s", r.Tests[0].Name)
}

// noTests is the error of a suite that is empty.
type noTests struct{ runner, dir string }

func (n noTests) Error() string {
	return fmt.Sprintf("the %s runner found no test in %q", n.runner, n.dir)
}

// plainBaseline is the one run of the suite as the user has it.
type plainBaseline struct {
	once    sync.Once
	elapsed time.Duration
	err     error
}

// baseline returns how long the unchanged suite takes, or why it can't judge mutants.
func (b *bench) baseline(ctx context.Context) (time.Duration, error) {
	baseline := &b.campaign.plain
	baseline.once.Do(func() {
		run, err := b.uncontended(ctx, func() (trialRun, error) { return b.runPlain(ctx, nil, b.method.Selection, 0) })
		switch {
		case err != nil:
			baseline.err = err
		case run.failed():
			b.plain.Workspace.Distrust()
			baseline.err = b.advise(redBaseline(run.TestRun), run.TestRun)
		case run.Ran+len(run.Tests) == 0 && b.area.runner.Language != "":
			baseline.err = b.advise(noTests{b.area.runner.Name, b.area.test.Dir}, run.TestRun)
		}
		baseline.elapsed = run.elapsed
	})
	return baseline.elapsed, baseline.err
}

// advise adds what the user can do about a suite that can't judge mutants.
func (b *bench) advise(err error, run *engine.TestRun) error {
	var advice string
	if b.area.runner.Advise != nil {
		advice = b.area.runner.Advise(b.plain, run)
	}
	if advice == "" && len(run.Tests) == 0 && len(b.area.test.Command) == 0 {
		advice = "If they need a variable or another command, set `env` or `command` in a test block of policy.hcl."
	}
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w. %s", err, advice)
}

func failedTests(run *engine.TestRun) []engine.TestResult {
	return slices.DeleteFunc(slices.Clone(run.Tests), func(test engine.TestResult) bool { return test.Status != engine.TestFailed })
}

func redBaseline(run *engine.TestRun) *RedBaseline {
	red := &RedBaseline{schema.Baseline{Tests: []schema.FailedTest{}, Output: process.Tail(run.Output, 40)}}
	for _, test := range failedTests(run) {
		failed := schema.FailedTest{Name: nameOf(&test), File: test.File, Line: test.Line}
		if test.Failure != nil {
			failed.Message = brief(test.Failure.Message)
		}
		red.Tests = append(red.Tests, failed)
	}
	if run.Failure != nil && !strings.Contains(red.Output, strings.TrimSpace(run.Failure.Message)) {
		red.Output = strings.TrimSpace(red.Output + "\n" + process.Tail(run.Failure.Message, 20))
	}
	return red
}
