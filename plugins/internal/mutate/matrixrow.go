package mutate

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A matrixRow finds the killers of one mutant.
type matrixRow struct {
	*matrix
	job    *job
	mutant *Mutant
	// written says that only the reference path can run the mutant.
	written bool
}

func (r matrixRow) fill(ctx context.Context) (err error) {
	tests := r.candidates(r.mutant)
	if r.written && r.mutant.mark == r.mutant.number {
		tests = where(r.coverage.Tests, func(test *coverage.Test) bool { return r.facts[test.Place].fewest != nil })
	}
	var killers, older coverage.Batch
	if r.Rows(r.mutant) {
		killers, err = r.steadyKillers(ctx, tests, false)
	} else if killers, err = r.steadyKillers(ctx, where(tests, r.isAdded), false); len(killers) > 0 {
		older, err = r.steadyKillers(ctx, lo.Reject(tests, func(test *coverage.Test, _ int) bool { return r.isAdded(test) }), true)
	}
	r.rowMutex.Lock()
	defer r.rowMutex.Unlock()
	r.rows[r.mutant] = append(killers, older...)
	if trial.IsUndecided(err) {
		for _, test := range tests {
			r.facts[test.Place].unsteady = true
		}
	}
	return trial.Fatal(err)
}

// steadyKillers runs the tests a second time while a killer is not yet trusted.
func (r matrixRow) steadyKillers(ctx context.Context, tests coverage.Batch, firstOnly bool) (coverage.Batch, error) {
	killers, err := r.killers(ctx, tests, firstOnly)
	r.rowMutex.Lock()
	untrusted := where(killers, func(test *coverage.Test) bool { return r.facts[test.Place].repeated < trustedAfter })
	r.rowMutex.Unlock()
	if err != nil || len(untrusted) == 0 {
		return killers, err
	}
	again, err := r.killers(ctx, untrusted, false)
	r.rowMutex.Lock()
	defer r.rowMutex.Unlock()
	for _, test := range untrusted {
		facts := &r.facts[test.Place]
		facts.repeated, facts.unsteady = facts.repeated+1, facts.unsteady || !slices.Contains(again, test)
	}
	return killers, err
}

func (r matrixRow) killers(ctx context.Context, tests coverage.Batch, firstOnly bool) (killers coverage.Batch, _ error) {
	// A test that has failed fills no cache for a later one.
	var failing coverage.Batch
	for waiting := coverage.InBatches(tests); len(waiting) > 0 && (!firstOnly || len(killers) == 0); {
		batch := waiting[0]
		waiting = waiting[1:]
		run, err := r.run(ctx, batch, failing, firstOnly)
		if err != nil {
			return nil, err
		}
		failed, fillers := lo.FilterReject(r.coverage.FailedTests(run), func(test *coverage.Test, _ int) bool { return slices.Contains(batch, test) })
		fillers = lo.Without(fillers, failing...)
		killers, failing = append(killers, failed...), slices.Concat(failing, failed, fillers)
		switch last := lo.MaxBy(failed, func(a, b *coverage.Test) bool { return a.Place > b.Place }); {
		case last == nil && len(fillers) > 0:
			waiting = append(waiting, batch)
		case last != nil:
			// A crash, or a runner that always stops at a failure, may have kept the rest from running.
			if rest := where(batch, func(test *coverage.Test) bool { return test.Place > last.Place }); len(rest) > 0 {
				waiting = append(waiting, rest)
			}
		case !run.Failed() || run.Ran == 0 && !run.FailedBy(engine.Clock) && !run.FailedBy(engine.Endless):
			// What fails before any test is no test's kill.
		case len(batch) == 1:
			killers = append(killers, batch...)
		default:
			waiting = append(waiting, batch[:len(batch)/2], batch[len(batch)/2:])
		}
	}
	return killers, nil
}

// run runs some tests after those that fill their caches, but for the failing ones.
func (r matrixRow) run(ctx context.Context, tests, failing coverage.Batch, failFast bool) (trial.Result, error) {
	all := coverage.Batch(lo.FlatMap(tests, func(test *coverage.Test, _ int) []*coverage.Test { return r.facts[test.Place].fewest }))
	slices.SortFunc(all, coverage.InSuiteOrder)
	asked := r.coverage.Trial(lo.Without(slices.Compact(all), lo.Without(failing, tests...)...))
	if r.written {
		// It has to build first.
		return r.job.plain.run(ctx, []*Mutant{r.mutant}, engine.Selection{IDs: asked.Tests, FailFast: failFast}, trial.ControlFactor*asked.Timeout)
	}
	asked.Mutant, asked.Fresh, asked.FailFast = r.mutant.number, r.coverage.AtStartup(r.mutant.number, tests.Group()), failFast
	return r.job.woven.run(ctx, asked)
}
