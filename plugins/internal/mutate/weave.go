package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// suiteLimit is the time limit of a run whose length is not known yet.
const suiteLimit = 10 * time.Minute

// prepare sets up the fast path, settles the mutants that need no trial on it, and returns those that do.
func (x *execution) prepare(ctx context.Context) (woven []*Mutant, err error) {
	x.analysis.say("building %s with %s", x.target.language.Name, count(len(x.mutants), "mutant"))
	unwoven, err := x.startFastPath(ctx)
	if err != nil || x.coverage == nil {
		x.fallBack(engine.Selection{}, x.mutants...)
		return nil, err
	}
	x.openCache(ctx)
	noSwitch := lo.Keyify(slices.Concat(x.weaving.Alone, x.fast.Alone))
	for _, mutant := range x.mutants {
		mutant.mark = mutant.number
		message, rejected := x.fast.NotViable[mutant.number]
		switch {
		case rejected:
			x.record(mutant, schema.CompileError, message)
		case lo.HasKey(noSwitch, mutant.number) || slices.Contains(unwoven, mutant.File) || x.disputed[mutant.ID]:
			x.fallBackWithCoverage(mutant)
		case !x.settleWithoutTrial(mutant):
			woven = append(woven, mutant)
		}
	}
	x.fallbacks = slices.DeleteFunc(x.fallbacks, func(next fallback) bool { return x.recall(next.mutant) })
	return woven, nil
}

// settleWithoutTrial settles a woven mutant if the trace or an earlier run can, and reports whether it did.
func (x *execution) settleWithoutTrial(mutant *Mutant) bool {
	if watch, watched := x.weaving.Watches[mutant.number]; watched {
		mutant.mark = watch.Mark
	}
	mutant.CoveredBy = x.coverage.CoveredBy(mutant.number)
	switch {
	case len(mutant.CoveredBy) == 0:
		x.recordMiss(mutant, schema.NoCoverage, nil)
	case len(x.coverage.GroupsOf(mutant.mark)) == 0:
		x.recordMiss(mutant, schema.Survived, nil)
	default:
		return x.recall(mutant)
	}
	return true
}

// startFastPath returns the files that it had to leave unwoven. It leaves the coverage
// nil if there is no fast path at all.
func (x *execution) startFastPath(ctx context.Context) (unwoven []string, err error) {
	failure := x.weaveAndTrace(ctx, x.mutants)
	if failure == nil || errors.As(failure, new(*RedBaseline)) || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), failure)
	}
	if _, err := x.checkBaseline(ctx); err != nil {
		return nil, err
	}
	unwoven, err = findUnweavable(ctx, filesOf(x.mutants), failure, func(files []string) error {
		if err := closeJobs(x.jobs); err != nil {
			return err
		}
		return x.weaveAndTrace(ctx, where(x.mutants, func(m *Mutant) bool { return slices.Contains(files, m.File) }))
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	note := unwovenNote(unwoven, failure)
	if err != nil {
		x.coverage, note = nil, "The fast path does not work here, so each mutant runs the whole suite: "+process.Tail(failure.Error(), 12)
	}
	x.analysis.say("%s", note)
	x.analysis.Notes = append(x.analysis.Notes, note)
	if x.coverage != nil {
		return unwoven, nil
	}
	// A worker that waits may hold a port that the reference path needs.
	return nil, closeJobs(x.jobs)
}

// weaveAndTrace builds the woven program and traces its suite. Meanwhile the other jobs start.
func (x *execution) weaveAndTrace(ctx context.Context, mutants []*Mutant) error {
	first := x.jobs[0]
	if err := first.inSlot(ctx, func() error { return x.weave(ctx, &first.woven, mutants) }); err != nil {
		return err
	}
	if err := x.startWorker(ctx, first); err != nil {
		return err
	}
	var starting sync.WaitGroup
	failures := make([]error, len(x.jobs))
	for i, job := range x.jobs {
		step := x.startWorker
		if job == first {
			step = x.trace
		}
		starting.Go(func() { failures[i] = guarded(func() error { return step(ctx, job) }) })
	}
	starting.Wait()
	return cmp.Or(failures...)
}

func (x *execution) weave(ctx context.Context, first *woven, mutants []*Mutant) (err error) {
	if first.suite = x.target.takeSuite(); first.suite.Workspace == nil {
		if first.suite, err = x.target.openSuite(ctx); err != nil {
			return err
		}
	}
	numbers := lo.Map(mutants, func(mutant *Mutant, _ int) int { return mutant.number })
	slices.Sort(numbers)
	if x.weaving, err = x.target.findings.Weave(ctx, numbers); err != nil {
		return err
	}
	x.wovenFiles = filesOf(mutants)
	if err := first.write(x.weaving, x.wovenFiles); err != nil {
		return err
	}
	x.fast, err = x.target.runner.Prepare(ctx, engine.Preparation{Suite: first.suite, Mutants: x.target.findings.Mutants, Weaving: x.weaving})
	return err
}

func (x *execution) startWorker(ctx context.Context, job *job) error {
	return job.inSlot(ctx, func() (err error) {
		if job.woven.suite.Workspace == nil {
			if job.woven.suite, err = x.target.openSuite(ctx); err != nil {
				return err
			}
			if err := job.woven.write(x.weaving, x.wovenFiles); err != nil {
				return err
			}
		}
		if err := job.woven.suite.Ready(ctx); err != nil {
			return err
		}
		worker, err := x.fast.Start(ctx, job.woven.suite)
		if err == nil {
			job.woven.worker = worker
		}
		return err
	})
}

// trace runs the woven suite without a mutant, to learn what each test reaches.
func (x *execution) trace(ctx context.Context, job *job) error {
	traceOnce := func() (trial.Result, error) {
		return job.uncontended(ctx, func() (trial.Result, error) { return job.woven.run(ctx, x.wholeTrace()) })
	}
	run, err := traceOnce()
	if err != nil {
		return err
	}
	if run.Failed() {
		// Either the tests are red, or some are flaky, or the weaving itself breaks them.
		if _, err := x.checkBaseline(ctx); err != nil {
			return err
		}
		failedFirst := failedTests(run.TestRun)
		if run, err = traceOnce(); err != nil {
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
	x.target.saw(engine.Selection{}, run.TestRun)
	x.coverage = coverage.New(run, x.lastMark(), x.analysis.tests.number)
	x.order = newTestOrder(x.coverage)
	if broken := x.coverage.BrokenByWeaving; len(broken) > 0 {
		x.notes.once("broken", fmt.Sprintf("These tests fail when mutants are woven in, so they ran on the reference path for each mutant "+
			"that the others missed. If they read or time the code, list them in `mutation_unsafe`: %s.", strings.Join(broken, ", ")))
	}
	return nil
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
