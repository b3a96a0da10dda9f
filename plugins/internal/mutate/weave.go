package mutate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// prepare sets up the fast path, settles the mutants that need no trial on it, and returns those that do.
func (x *execution) prepare(ctx context.Context) (woven []*Mutant, err error) {
	x.analysis.say("building %s with %s", x.target.language.Name, count(len(x.mutants), "mutant"))
	unwoven, err := x.startFastPath(ctx)
	if err != nil || x.coverage == nil {
		x.fallBack(engine.Selection{}, x.mutants...)
		return nil, err
	}
	if !x.fast.Opaque {
		x.openCache(ctx)
	}
	noSwitch := lo.Keyify(slices.Concat(x.weaving.Alone, x.fast.Alone))
	for _, mutant := range x.mutants {
		mutant.mark = mutant.number
		message, rejected := x.fast.NotViable[mutant.number]
		switch {
		case rejected:
			x.record(mutant, schema.CompileError, message)
		case lo.HasKey(noSwitch, mutant.number) || slices.Contains(unwoven, mutant.File) || x.disputed[mutant.ID]:
			x.fallBackWithCoverage(mutant)
		case x.settleWithoutTrial(mutant):
		case x.fast.TracesOnly:
			x.addFallback(fallback{mutant: mutant, ifPassed: schema.Survived, missed: true, planned: true})
		default:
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
	if failure == nil || errors.As(failure, new(*RedBaseline)) || errors.Is(failure, errLoosened) || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), failure)
	}
	if x.unwovenByChoice = errors.Is(failure, errors.ErrUnsupported) && x.target.runner.Language == ""; x.unwovenByChoice {
		return nil, closeJobs(x.jobs)
	}
	if _, err := x.checkBaseline(ctx, x.jobs[0]); err != nil {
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
	x.target.notes = append(x.target.notes, note)
	if x.coverage != nil {
		return unwoven, nil
	}
	// A worker that waits may hold a port that the reference path needs.
	return nil, closeJobs(x.jobs)
}

// weaveAndTrace builds the woven program and traces its suite.
func (x *execution) weaveAndTrace(ctx context.Context, mutants []*Mutant) error {
	first := x.jobs[0]
	err := first.inSlot(ctx, func() error {
		if err := x.weave(ctx, &first.woven, mutants); err != nil {
			return err
		}
		return x.startWorker(first)
	})
	if err != nil {
		return err
	}
	return x.trace(ctx)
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

// startWorker gives a job a worker, unless it has one. The caller holds a slot.
func (x *execution) startWorker(job *job) (err error) {
	if job.woven.worker != nil {
		return nil
	}
	if job.woven.suite.Workspace == nil {
		if job.woven.suite, err = x.target.openSuite(x.alive); err != nil {
			return err
		}
		if err := job.woven.write(x.weaving, x.wovenFiles); err != nil {
			return err
		}
	}
	if err := job.woven.suite.Ready(x.alive); err != nil {
		return err
	}
	worker, err := x.fast.Start(x.alive, job.woven.suite)
	if err == nil {
		job.woven.worker = worker
	}
	return err
}
