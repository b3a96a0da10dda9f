package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// suiteLimit is the time limit of a run whose length is not known yet.
const suiteLimit = 10 * time.Minute

// trace runs the woven suite without a mutant, to learn what each test reaches.
func (x *execution) trace(ctx context.Context) error {
	run, err := x.traceSuite(ctx)
	if err != nil {
		return err
	}
	if run.Failed() {
		// Either the tests are red, or some are flaky, or the weaving itself breaks them.
		if _, err := x.checkBaseline(ctx, x.jobs[0]); err != nil {
			return err
		}
		failedFirst := failedTests(run.TestRun)
		if run, err = x.traceSuite(ctx); err != nil {
			return err
		}
		if run.Failure != nil {
			return fmt.Errorf("the woven tests fail: %s\n%s", run.Failure.Message, process.Tail(run.Output, 10))
		}
		for _, test := range failedFirst {
			if !slices.ContainsFunc(failedTests(run.TestRun), func(again engine.TestResult) bool { return again.ID == test.ID }) {
				x.flaky.Mark(flaky.Killer{ID: test.ID, Name: trial.NameOf(&test)})
			}
		}
	}
	if len(run.Tests) == 0 {
		return errors.New("the woven suite ran no test")
	}
	if x.fast.Opaque && len(run.Tests[0].Reached) == 0 {
		return errors.New("the command ran none of the woven code")
	}
	if !x.fast.Opaque {
		x.target.saw(engine.Selection{}, run.TestRun)
	}
	x.coverage = coverage.New(run, x.lastMark(), x.target.tests.number)
	x.order = newTestOrder(x.coverage, x.weaving.Bodies, x.target.world.Snapshot)
	if broken := x.coverage.BrokenByWeaving; len(broken) > 0 {
		x.notes.once("broken", fmt.Sprintf("These tests fail when mutants are woven in, so they ran on the reference path for each mutant "+
			"that the others missed. If they read or time the code, list them in `mutation_unsafe`: %s.", strings.Join(broken, ", ")))
	}
	return nil
}

// traceSuite traces the groups side by side where it can. Jobs with none to trace start their workers.
func (x *execution) traceSuite(ctx context.Context) (trial.Result, error) {
	groups := []string{""}
	if x.sealed && len(x.fast.Groups) > 1 {
		groups = x.fast.Groups
	}
	runs := make([]trial.Result, len(groups))
	turns := lo.Range(max(len(groups), lo.Ternary(x.fast.TracesOnly, 0, min(len(x.jobs), x.target.session.Jobs))))
	err := share(ctx, x, turns, func(ctx context.Context, job *job, turn int) (err error) {
		if err := job.inSlot(ctx, func() error { return x.startWorker(job) }); err != nil || turn >= len(groups) {
			return err
		}
		asked := x.wholeTrace()
		asked.Group = groups[turn]
		runs[turn], err = job.uncontended(ctx, func() (trial.Result, error) { return job.woven.run(ctx, asked) })
		return err
	})
	if err != nil {
		return trial.Result{}, err
	}
	return trial.Join(runs), nil
}

func (x *execution) wholeTrace() engine.Trial {
	return engine.Trial{Trace: true, Timeout: cmp.Or(x.target.test.Timeout.Duration, suiteLimit)}
}

func (x *execution) lastMark() int {
	last := len(x.target.findings.Mutants)
	for _, watch := range x.weaving.Watches {
		last = max(last, watch.Mark)
	}
	for _, body := range x.weaving.Bodies {
		last = max(last, body.Mark)
	}
	return last
}
