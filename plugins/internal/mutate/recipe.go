package mutate

import (
	"context"
	"errors"
	"slices"

	"github.com/cupel/cupel/engine"
)

// recipe returns the fewest tests with which a test passes and behaves as in the
// whole suite: itself, after those that warm the caches it uses. It is nil for a
// test that only its whole group can speak for.
func (b *bench) recipe(ctx context.Context, subject *test) (batch, error) {
	subject.recipeOnce.Do(func() {
		alone := batch{subject}
		if alone.whole() {
			subject.recipe = alone
			return
		}
		run, err := b.observe(ctx, alone)
		if err != nil || run.failed() {
			return
		}
		recipe := append(b.atlas.warmers(subject, run), subject)
		if len(recipe) > 1 {
			if run, err = b.observe(ctx, recipe); err != nil || run.failed() {
				return
			}
		}
		subject.recipe = recipe
	})
	return subject.recipe, context.Cause(ctx)
}

// warmers returns the earlier tests that, in the suite, run the code which a test
// has to run itself when it is alone.
func (a *atlas) warmers(subject *test, alone trialRun) batch {
	var warmers batch
	for _, result := range alone.Tests {
		for _, number := range result.Reached {
			if number >= len(a.reaching) || a.reaches(subject, number) {
				continue
			}
			for _, place := range a.reaching[number] {
				if first := a.tests[place]; first.group == subject.group && first.place < subject.place {
					warmers = append(warmers, first)
					break
				}
			}
		}
	}
	slices.SortFunc(warmers, byPlace)
	return slices.Compact(warmers)
}

// observe traces some tests without a mutant, and notes which are steady.
func (b *bench) observe(ctx context.Context, tests batch) (trialRun, error) {
	trial := b.trialOf(nil, tests)
	trial.Trace, trial.FailFast, trial.Timeout = true, false, patience*trial.Timeout
	run, err := b.trial(ctx, trial)
	if err != nil {
		return run, err
	}
	b.later.add(run.TestRun)
	for _, result := range run.Tests {
		test := b.atlas.byID[result.ID]
		if test == nil {
			continue
		}
		shared := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(result.Reached))), func(number int) bool {
			return number >= len(b.atlas.reaching) || !b.atlas.reaches(test, number)
		})
		if result.Status != engine.TestFailed && len(shared) == test.reach {
			test.steady.CompareAndSwap(0, 1)
		} else {
			test.steady.Store(-1)
		}
	}
	return run, nil
}

// allSteady reports whether each test, apart from its group, still reaches all that
// it reaches within it.
func (b *bench) allSteady(ctx context.Context, tests batch) (bool, error) {
	unknown := slices.DeleteFunc(slices.Clone(tests), func(test *test) bool { return test.steady.Load() != 0 })
	if len(unknown) > 0 {
		if _, err := b.observe(ctx, unknown); err != nil && !errors.As(err, new(*workerError)) {
			return false, err
		}
	}
	return !slices.ContainsFunc(tests, func(test *test) bool { return test.steady.Load() != 1 }), nil
}
