package mutate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

const (
	// tinyGroup is less than picking tests out of a group could save.
	tinyGroup = 4 * time.Millisecond
	// runnersUp is how many tests get a trial of their own after the likeliest, when many are left.
	runnersUp = 8
	// dearTests take so long that probing them is cheaper than running them twice.
	dearTests = 25 * time.Millisecond
)

// A hearing decides one mutant on the fast path. It tries the likeliest killer,
// then the other tests that reach the mutant, then each group as a whole, since a
// test can depend on code that another one ran.
type hearing struct {
	*bench
	mutant *Mutant
	// passed has the tests that ran, and contained those seen to leave no state behind.
	passed, contained map[*test]bool
	// open has the groups in which a test may have left some; closed, those that passed as a whole.
	open, closed map[*group]bool
}

func (b *bench) judge(ctx context.Context, mutant *Mutant, killers *history) error {
	h := &hearing{b, mutant, map[*test]bool{}, map[*test]bool{}, map[*group]bool{}, map[*group]bool{}}
	b.evidence = &evidence{}
	found, err := h.hear(ctx, b.ranked(mutant, *killers))
	if err == nil && found == nil {
		err = b.checkReach(ctx, mutant)
	}
	switch {
	case errors.As(err, new(*workerError)) && ctx.Err() == nil:
		b.postpone(engine.Selection{}, mutant)
		b.doubts.noteOnce("worker", "Some mutants left the fast path because a worker could not tell, the first time because: "+brief(err.Error()))
	case err != nil:
		return err
	case found == nil:
		b.undetected(mutant, schema.Survived, h.evidenceOfSurvival())
	default:
		// Whatever else changes, the run that failed would fail again.
		why := &evidence{tests: found.tests}
		why.add(found.TestRun)
		if culprit := b.atlas.culprit(*found); culprit != nil {
			why.tests = slices.DeleteFunc(slices.Clone(why.tests), func(test *test) bool { return test.place > culprit.place })
			why.tests = slices.Compact(append(why.tests, culprit))
			*killers, mutant.suspect = append(*killers, kill{mutant.Line, culprit}), culprit.ID
			b.doubts.credit(culprit.ID, mutant)
			b.killers.add(culprit, why.tests)
		}
		b.convict(mutant, *found, why)
	}
	return nil
}

// ranked puts the test that killed a mutant in an earlier run before the atlas's order.
func (c *campaign) ranked(mutant *Mutant, killers history) []*test {
	tests := c.atlas.ranked(mutant, killers)
	last := c.cache.lastKiller(mutant)
	if last == nil || !slices.Contains(c.atlas.groupsOf(mutant.mark), last.group) {
		return tests
	}
	return append([]*test{last}, slices.DeleteFunc(tests, func(test *test) bool { return test == last })...)
}

func (h *hearing) evidenceOfSurvival() *evidence {
	h.evidence.tests = slices.SortedFunc(maps.Keys(h.passed), byPlace)
	for _, group := range h.atlas.groups {
		if h.closed[group] {
			h.evidence.whole = append(h.evidence.whole, group)
		}
	}
	return h.evidence
}

// convict settles a mutant by the run that it failed. why is nil on the reference path.
func (c *campaign) convict(mutant *Mutant, run trialRun, why *evidence) {
	status := schema.Killed
	killer, failure := run.FirstFailure()
	if failure.Kind == engine.Clock || failure.Kind == engine.Endless {
		status = schema.Timeout
	}
	c.settle(mutant, status, cmp.Or(failure.Message, string(failure.Kind)), killer)
	c.cache.keep(mutant, why)
}

// hear returns the run that detects the mutant, or nil.
func (h *hearing) hear(ctx context.Context, ranked []*test) (*trialRun, error) {
	ranked = slices.DeleteFunc(ranked, func(test *test) bool {
		distrusted := h.doubts.isFlaky(test.ID)
		h.open[test.group] = h.open[test.group] || distrusted
		return distrusted
	})
	if len(ranked) > 0 && ranked[0].group.tests.duration() > tinyGroup {
		recipe, err := h.recipe(ctx, ranked[0])
		if err != nil {
			return nil, err
		}
		if found, err := h.try(ctx, recipe, proven); found != nil || err != nil {
			return found, err
		}
	}
	rounds := [][]*test{ranked}
	if len(ranked) > 4*runnersUp {
		rounds = [][]*test{ranked[:1+runnersUp], ranked}
	}
	for _, round := range rounds {
		for _, tests := range inBatches(round) {
			if found, err := h.try(ctx, h.worthRunning(tests, len(round) == len(ranked)), picked); found != nil || err != nil {
				return found, err
			}
		}
	}
	for _, group := range h.atlas.groupsOf(h.mutant.mark) {
		cleared, err := h.cleared(ctx, group)
		if err != nil {
			return nil, err
		}
		if cleared {
			continue
		}
		if found, err := h.tryWhole(ctx, group); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// worthRunning drops the tests that have run, but for those that the last round has
// yet to probe. It takes the whole group when that costs little more, since it
// settles the group at once.
func (h *hearing) worthRunning(tests batch, last bool) batch {
	group := tests[0].group
	again := last && h.canClear(group)
	tests = slices.DeleteFunc(tests, func(test *test) bool { return h.contained[test] || h.passed[test] && !again })
	if len(tests) > 0 && group.tests.duration() <= 2*tests.duration()+tinyGroup {
		return group.tests
	}
	return tests
}

// try runs some tests, which may be none.
func (h *hearing) try(ctx context.Context, tests batch, standing standing) (*trialRun, error) {
	switch {
	case len(tests) == 0 || h.closed[tests[0].group]:
		return nil, nil
	case tests.whole():
		return h.tryWhole(ctx, tests[0].group)
	}
	group := tests[0].group
	trial := h.trialOf(h.mutant, tests)
	// Most early trials end in a kill, which needs no probe.
	trial.Probe = h.canClear(group) && (tests.duration() > dearTests || len(h.unprobed(group, tests)) == 0)
	run, err := h.trial(ctx, trial)
	if err != nil {
		return nil, err
	}
	h.open[group] = h.open[group] || run.failed() || trial.Probe && !run.Contained
	if run.failed() {
		return h.blame(ctx, tests, standing, run)
	}
	for _, test := range tests {
		h.passed[test], h.contained[test] = true, h.contained[test] || run.Contained
	}
	return nil, nil
}

// canClear reports whether a group may yet be spared a run as a whole.
func (h *hearing) canClear(group *group) bool {
	return !h.open[group] && !h.atlas.atStartup(h.mutant, group)
}

func (h *hearing) coveringIn(group *group) batch {
	return slices.DeleteFunc(h.atlas.covering(h.mutant.mark), func(test *test) bool { return test.group != group })
}

// unprobed returns the tests of a group that reach the mutant and may leave state behind, but for some.
func (h *hearing) unprobed(group *group, but batch) batch {
	return slices.DeleteFunc(h.coveringIn(group), func(test *test) bool {
		_, left := slices.BinarySearchFunc(but, test, byPlace)
		return left || h.contained[test]
	})
}

// maxExcuses bounds the failures of one group that turn out not to be the mutant's doing.
const maxExcuses = 8

// tryWhole runs a group as the suite does, and again without any test that fails
// for reasons of its own.
func (h *hearing) tryWhole(ctx context.Context, group *group) (*trialRun, error) {
	tests := group.tests
	for range maxExcuses {
		run, err := h.trial(ctx, h.trialOf(h.mutant, tests))
		if err != nil || !run.failed() {
			h.closed[group] = true
			return nil, err
		}
		if found, err := h.blame(ctx, tests, entire, run); found != nil || err != nil {
			return found, err
		}
		if culprit := h.atlas.culprit(run); culprit != nil && len(tests) > 1 {
			tests = slices.DeleteFunc(slices.Clone(tests), func(test *test) bool { return test == culprit })
		}
	}
	return nil, &workerError{errors.New("its tests keep failing, with the mutant or without")}
}

// cleared reports whether a group's other tests can't be affected: all that reach
// the mutant passed, left nothing behind, and did what they do in the whole suite.
func (h *hearing) cleared(ctx context.Context, group *group) (bool, error) {
	if h.closed[group] || !h.canClear(group) || len(h.unprobed(group, nil)) > 0 {
		return h.closed[group], nil
	}
	return h.allSteady(ctx, h.coveringIn(group))
}

// trialOf describes a run of some tests. mutant may be nil.
func (b *bench) trialOf(mutant *Mutant, tests batch) engine.Trial {
	group := tests[0].group
	trial := engine.Trial{Whole: tests.whole() && !group.partial, FailFast: true, Timeout: backstop(tests.duration() + b.atlas.overhead)}
	for _, test := range tests {
		trial.Tests, trial.Steps = append(trial.Tests, test.ID), trial.Steps+test.Steps
	}
	if mutant != nil {
		trial.Mutant, trial.Fresh, trial.Follow = mutant.number, b.atlas.atStartup(mutant, group), b.cache.follows()
	}
	return trial
}
