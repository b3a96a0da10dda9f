package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// judge decides one mutant on the fast path. kills has those of its chunk so far, and addKill takes one more.
func (x *execution) judge(ctx context.Context, job *job, mutant *Mutant, kills []coverage.Kill, addKill func(coverage.Kill)) error {
	s := &search{
		mutant: mutant, worker: &job.woven, coverage: x.coverage, order: x.order, flaky: &x.flaky, follow: x.cache.FollowsBodies(),
		alone:   func(tests coverage.Batch) pause { return x.pauseFor(job, x.controlOf(tests)) },
		crowded: x.crowded(),
		passed:  map[*coverage.Test]bool{}, contained: map[*coverage.Test]bool{},
		leaky: map[*coverage.Group]bool{}, passedWhole: map[*coverage.Group]bool{},
	}
	began := time.Now()
	found, err := s.findKill(ctx, x.rank(mutant, kills))
	if err == nil && found == nil && !x.fast.Opaque {
		err = x.checkReach(ctx, job, mutant)
	}
	switch mutant.Took += time.Since(began); {
	case trial.IsUndecided(err) && ctx.Err() == nil:
		x.fallBack(engine.Selection{}, mutant)
		x.notes.once("worker", "Some mutants left the fast path because a worker could not tell, the first time because: "+trial.Brief(err.Error()))
	case err != nil:
		return err
	case found == nil:
		x.recordMiss(mutant, schema.Survived, s.evidenceOfSurvival())
	default:
		// Whatever else changes, the run that failed would fail again.
		why := &cache.Evidence{Tests: found.tests}
		why.Add(found.run.TestRun)
		if killer := x.coverage.FailedTest(found.run); killer != nil {
			why.Tests = append(where(found.tests, func(test *coverage.Test) bool { return test.Place < killer.Place }), killer)
			mutant.killerID = killer.ID
			addKill(coverage.Kill{Line: mutant.Line, By: killer})
			x.flaky.NoteKill(killer.ID, mutant.number)
			x.killers.add(killer, why.Tests)
		}
		x.recordKill(mutant, found.run, why)
	}
	return nil
}

// rank puts the test that killed a mutant in an earlier run before the coverage map's order.
func (x *execution) rank(mutant *Mutant, kills []coverage.Kill) []*coverage.Test {
	tests := x.coverage.Rank(coverage.Site{File: mutant.File, Function: mutant.Function, Line: mutant.Line, Mark: mutant.mark}, kills)
	last := x.coverage.ByID[x.cache.LastKiller(mutant.cacheKey())]
	if last == nil || !slices.Contains(x.coverage.GroupsOf(mutant.mark), last.Group) {
		return tests
	}
	return append([]*coverage.Test{last}, lo.Without(tests, last)...)
}

// recordMiss settles a mutant that no test of the fast path noticed, unless tests
// that can't run there still might. why is nil if no test had to run.
func (x *execution) recordMiss(mutant *Mutant, status schema.MutantStatus, why *cache.Evidence) {
	if x.fast.Opaque {
		x.addFallback(fallback{mutant: mutant, ifPassed: status, missed: true, planned: true, quiet: why == nil})
		return
	}
	if x.coverage.NeedsWriting(mutant.File) {
		x.addFallback(fallback{
			mutant: mutant, selection: x.coverage.TestsThatNeedWriting(mutant.File), ifPassed: status, missed: true,
			readersOnly: x.fast.IgnoresSource && len(x.coverage.BrokenByWeaving) == 0,
		})
		return
	}
	x.record(mutant, status, x.whyMissed(mutant, status))
	if why != nil {
		x.remember(mutant, why)
	}
}

const neverDiffers = "no test makes this differ"

// whyMissed tells a missing input from a missing check.
func (x *execution) whyMissed(mutant *Mutant, status schema.MutantStatus) string {
	watch, watched := x.weaving.Watches[mutant.number]
	names := clip.List(lo.Map(x.coverage.Covering(mutant.mark), func(test *coverage.Test, _ int) string { return test.Name }), 3)
	switch {
	case status != schema.Survived:
		return ""
	case names != "" && watched:
		return "the value changed in these tests, and none checked it: " + names
	case names != "":
		return "this ran in these tests, and none checked it: " + names
	case len(x.coverage.Starting(mutant.mark)) > 0 && watched:
		return "the value changed at start-up, and no test checked it"
	case len(x.coverage.Starting(mutant.mark)) > 0:
		return "this ran at start-up, and no test checked it"
	case watch.Condition != "":
		return neverDiffers + ": no test has " + watch.Condition
	}
	return neverDiffers
}
