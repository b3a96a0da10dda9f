package mutate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// A RedBaseline is the error of tests that fail without any mutant.
type RedBaseline struct {
	schema.Baseline
	// ids name what would have to be left out.
	ids []string
}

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

func (r *RedBaseline) looksContended() bool {
	return trial.Contended(fmt.Sprint(r.Tests, r.Output))
}

// errLoosened ends an execution that counts on more isolation than its suite has.
var errLoosened = errors.New("the tests reach beyond their sandbox, so the run starts again")

// A baseline is the one run of the suite as the user has it.
type baseline struct {
	once    sync.Once
	elapsed time.Duration
	err     error
}

// checkBaseline returns how long the unchanged suite takes, or why it can't judge mutants.
func (x *execution) checkBaseline(ctx context.Context, job *job) (time.Duration, error) {
	x.baseline.once.Do(func() {
		x.baseline.elapsed, x.baseline.err = runBaseline(ctx, job, x.method.Selection)
		// The first job's workspaces are the oldest.
		if first := x.jobs[0]; x.baseline.err == nil && (first.woven.suite.Loosened() || first.plain.suite.Loosened() || x.lostSeal()) {
			x.baseline.err = errLoosened
		}
	})
	return x.baseline.elapsed, x.baseline.err
}

func runBaseline(ctx context.Context, job *job, selection engine.Selection) (time.Duration, error) {
	runner := job.target.runner
	run, err := job.uncontended(ctx, func() (trial.Result, error) { return job.plain.fit(ctx, selection) })
	switch {
	case err != nil:
	case run.Failed():
		job.plain.suite.Workspace.Distrust()
		red := redBaseline(run.TestRun)
		if why := blameWorld(ctx, job, selection, run); why != "" {
			return run.Elapsed, fmt.Errorf("%w. %s", red, why)
		}
		err = advise(red, runner, job.plain.suite, run.TestRun)
	case run.Ran+len(run.Tests) == 0 && runner.Language != "":
		err = advise(noTests{runner.Name, job.target.test.Dir}, runner, job.plain.suite, run.TestRun)
	default:
		job.target.saw(selection, run.TestRun)
	}
	return run.Elapsed, err
}

// advise adds what the user can do about a suite that can't judge mutants.
func advise(err error, runner *engine.Runner, suite engine.Suite, run *engine.TestRun) error {
	var advice string
	if runner.Advise != nil {
		advice = runner.Advise(suite, run)
	}
	if advice == "" && len(run.Tests) == 0 && len(suite.Command) == 0 {
		advice = "If they need a variable or another command, set `env` or `command` in a test block of policy.hcl."
	}
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w. %s", err, advice)
}

func failedTests(run *engine.TestRun) []engine.TestResult {
	return where(run.Tests, func(test engine.TestResult) bool { return test.Status == engine.TestFailed })
}

func redBaseline(run *engine.TestRun) *RedBaseline {
	red := &RedBaseline{Baseline: schema.Baseline{Tests: []schema.FailedTest{}, Output: process.Tail(run.Output, 40)}}
	for _, test := range failedTests(run) {
		failed := schema.FailedTest{Name: trial.NameOf(&test), File: test.File, Line: test.Line}
		if test.Failure != nil {
			failed.Message = trial.Brief(test.Failure.Message)
		}
		red.Tests, red.ids = append(red.Tests, failed), append(red.ids, test.ID)
	}
	if run.Failure != nil && !strings.Contains(red.Output, strings.TrimSpace(run.Failure.Message)) {
		red.Output = strings.TrimSpace(red.Output + "\n" + process.Tail(run.Failure.Message, 20))
	}
	return red
}
