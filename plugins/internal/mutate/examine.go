package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// sampleSize is how many mutants of a suite an examination judges.
const sampleSize = 10

// An Examination is what a trace and a few trials show of one suite and language.
type Examination struct {
	Test     engine.Test
	Language string
	Versions map[string]string
	// Files and Mutants count what is in scope.
	Files, Mutants int
	// Traced says that the rest is known, and Fast that there is a fast path.
	Traced, Fast bool
	// Tests is zero where they can't be told apart.
	Tests int
	// Unwoven has the files, and Broken the tests, that weaving upsets. Fallbacks counts the mutants that leave the fast path.
	Unwoven, Broken []string
	Fallbacks       int
	// Unreached says that no test runs any mutant.
	Unreached bool
	// Work is about how long one job would take for all mutants, or zero if none of the sample ended.
	Work time.Duration
	Err  error
}

// Examine runs each suite once, and judges a sample of its mutants. Its notes go to the analysis's.
func (a *Analysis) Examine(ctx context.Context) []*Examination {
	all := lo.Map(a.targets, func(t *target, _ int) *Examination {
		return &Examination{Test: t.test, Language: t.language.Name, Files: len(t.search.Files), Mutants: len(t.pending(a.Mutants)), Err: context.Cause(ctx)}
	})
	// Each keeps its own error.
	_ = a.eachTarget(ctx, Method{}, func(ctx context.Context, target *target, method Method) error {
		found := all[slices.Index(a.targets, target)]
		found.Err = a.examine(ctx, target, method, found)
		return nil
	})
	return all
}

func (a *Analysis) examine(ctx context.Context, target *target, method Method, found *Examination) (err error) {
	if target.runner.Versions != nil && target.search.Suite.Workspace != nil {
		// What is missing shows when the tests run, with better advice.
		found.Versions = target.runner.Versions(ctx, target.search.Suite)
	}
	// Those on the reference path take much longer, so each kind has its own sample.
	var kinds, samples [2][]*Mutant
	method.pick = func(_ context.Context, x *execution) (func(*Mutant) bool, error) {
		written := where(x.fallbacks, func(next fallback) bool { return !next.quiet })
		kinds[0] = lo.Map(written, func(next fallback, _ int) *Mutant { return next.mutant })
		kinds[1] = lo.Without(target.pending(x.mutants), lo.Map(x.fallbacks, func(next fallback, _ int) *Mutant { return next.mutant })...)
		samples[0], samples[1] = spread(kinds[0], sampleSize/5), spread(kinds[1], sampleSize)
		if found.Traced, found.Fast = true, x.coverage != nil; found.Fast {
			found.Tests, found.Broken = lo.Ternary(x.fast.Opaque, 0, len(x.coverage.Tests)), x.coverage.BrokenByWeaving
			found.Unreached = !slices.ContainsFunc(x.mutants, func(mutant *Mutant) bool { return len(x.coverage.GroupsOf(mutant.number)) > 0 })
			found.Unwoven, found.Fallbacks = lo.Without(filesOf(x.mutants), x.wovenFiles...), lo.CountBy(written, func(next fallback) bool { return !next.planned })
		}
		return func(mutant *Mutant) bool {
			return slices.Contains(samples[0], mutant) || slices.Contains(samples[1], mutant)
		}, nil
	}
	err = a.execute(ctx, target, target.pending(a.Mutants), method)
	for kind, sample := range samples {
		judged := where(sample, func(mutant *Mutant) bool { return mutant.Status != schema.Pending })
		found.Work += lo.MeanBy(judged, func(mutant *Mutant) time.Duration { return mutant.Took }) * time.Duration(len(kinds[kind]))
	}
	return err
}

// spread picks up to so many mutants, evenly.
func spread(mutants []*Mutant, size int) []*Mutant {
	size = min(size, len(mutants))
	return lo.Times(size, func(i int) *Mutant { return mutants[(2*i+1)*len(mutants)/(2*size)] })
}
