package mutate

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A mutant is quiet if the trace shows that it changes no value: it never runs, or never differs. An opaque
// suite may notice it even so, by a type checker or a copy of the code that the trace did not see. But
// quiet mutants are quiet together too, so one run on the reference path can clear many of them.

// fewQuiet are judged singly, as halving them would cost as much.
const fewQuiet = 6

// checkQuiet settles the quiet mutants that wait for the reference path, if the suite passes with them.
func (x *execution) checkQuiet(ctx context.Context) error {
	quiet, others := lo.FilterReject(x.fallbacks, func(next fallback, _ int) bool { return next.quiet })
	if len(quiet) == 0 {
		return nil
	}
	if err := x.openReferencePath(ctx, x.jobs[0]); err != nil {
		return err
	}
	x.fallbacks = others
	return share(ctx, x, apart(quiet), x.clear)
}

// apart divides mutants, which are in the order of their places, into sets in which none touch.
func apart(all []fallback) (sets [][]fallback) {
	for _, next := range all {
		at := slices.IndexFunc(sets, func(set []fallback) bool {
			last := set[len(set)-1].mutant
			return last.File != next.mutant.File || last.End < next.mutant.Start
		})
		if at < 0 {
			at, sets = len(sets), append(sets, nil)
		}
		sets[at] = append(sets[at], next)
	}
	return sets
}

func (x *execution) clear(ctx context.Context, job *job, set []fallback) error {
	mutants := lo.Map(set, func(next fallback, _ int) *Mutant { return next.mutant })
	var run trial.Result
	err := job.inSlot(ctx, func() (err error) {
		run, err = job.plain.run(ctx, mutants, x.method.Selection, trial.TimeLimit(x.baseline.elapsed))
		return err
	})
	switch {
	case trial.Fatal(err) != nil:
		return err
	case err == nil && !run.Failed():
		for _, next := range set {
			x.record(next.mutant, next.ifPassed, x.whyMissed(next.mutant, next.ifPassed))
		}
	case len(set) <= fewQuiet:
		for _, next := range set {
			x.addFallback(next)
		}
	default:
		if err := x.clear(ctx, job, set[:len(set)/2]); err != nil {
			return err
		}
		return x.clear(ctx, job, set[len(set)/2:])
	}
	return nil
}
