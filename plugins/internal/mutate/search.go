package mutate

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

const (
	// tinyGroup is less time than picking tests out of a group could save.
	tinyGroup = 4 * time.Millisecond
	// runnersUp is how many tests get a trial of their own after the likeliest, when many are left.
	runnersUp = 8
	// slowTests is the time above which a check for leftover state costs less than a second run.
	slowTests = 25 * time.Millisecond
	// maxFalseAlarms bounds the failures of one group that turn out not to be the mutant's doing.
	maxFalseAlarms = 8
)

var errKeepsFailing = trial.Undecidedf("its tests keep failing, with the mutant or without")

// A search looks for a test that kills one mutant. It tries the likeliest, then the
// other tests that reach the mutant, then each group as a whole, since a test can depend
// on code that another one ran.
type search struct {
	mutant   *Mutant
	worker   *woven
	coverage *coverage.Map
	order    *testOrder
	flaky    *flaky.Detector
	alone    func(coverage.Batch) pause
	// crowded says that there are more jobs than cores.
	crowded bool
	// follow asks for the function bodies that trials run, which go into evidence.
	follow   bool
	evidence cache.Evidence

	// passed has the tests that ran, and contained those seen to leave no state behind.
	passed, contained map[*coverage.Test]bool
	// leaky has the groups in which a test may have left some.
	leaky, passedWhole map[*coverage.Group]bool
}

// A kill is a failed run that is the mutant's doing, with the tests that it needs.
type kill struct {
	run   trial.Result
	tests coverage.Batch
}

// findKill returns nil if the mutant survives.
func (s *search) findKill(ctx context.Context, ranked []*coverage.Test) (*kill, error) {
	// A flaky test runs only with its whole group.
	ranked = slices.DeleteFunc(ranked, func(test *coverage.Test) bool {
		isFlaky := s.flaky.IsFlaky(test.ID)
		s.leaky[test.Group] = s.leaky[test.Group] || isFlaky
		return isFlaky
	})
	if len(ranked) > 0 && ranked[0].Group.Tests.Duration() > tinyGroup {
		tests, err := s.order.withPrerequisites(ctx, s.worker, ranked[0])
		if err != nil {
			return nil, err
		}
		if found, err := s.try(ctx, tests, knownToPass); found != nil || err != nil {
			return found, err
		}
	}
	rounds := [][]*coverage.Test{ranked}
	if len(ranked) > 4*runnersUp {
		rounds = [][]*coverage.Test{ranked[:1+runnersUp], ranked}
	}
	for number, round := range rounds {
		for _, tests := range coverage.InBatches(round) {
			if found, err := s.try(ctx, s.leftToRun(tests, number == len(rounds)-1), neverRunTogether); found != nil || err != nil {
				return found, err
			}
		}
	}
	for _, group := range s.coverage.GroupsOf(s.mutant.mark) {
		unaffected, err := s.restIsUnaffected(ctx, group)
		if err != nil {
			return nil, err
		}
		if unaffected {
			continue
		}
		if found, err := s.tryWhole(ctx, group); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// leftToRun drops the tests that have passed. In the last round it keeps those that were not
// yet checked for leftover state. It takes the whole group when that costs little more.
func (s *search) leftToRun(tests coverage.Batch, lastRound bool) coverage.Batch {
	group := tests.Group()
	recheck := lastRound && s.maySkipRest(group)
	tests = slices.DeleteFunc(tests, func(test *coverage.Test) bool { return s.contained[test] || s.passed[test] && !recheck })
	if len(tests) > 0 && group.Tests.Duration() <= 2*tests.Duration()+tinyGroup {
		return group.Tests
	}
	return tests
}

// try runs some tests, which may be none.
func (s *search) try(ctx context.Context, tests coverage.Batch, kind batchKind) (*kill, error) {
	switch {
	case len(tests) == 0 || s.passedWhole[tests.Group()]:
		return nil, nil
	case tests.Whole():
		return s.tryWhole(ctx, tests.Group())
	}
	group, asked := tests.Group(), s.trialOf(tests)
	// Most early trials end in a kill, which needs no check for leftover state.
	asked.Probe = s.maySkipRest(group) && (tests.Duration() > slowTests || len(s.unchecked(group, tests)) == 0)
	run, err := s.run(ctx, asked)
	if err != nil {
		return nil, err
	}
	s.leaky[group] = s.leaky[group] || run.Failed() || asked.Probe && !run.Contained
	if run.Failed() {
		return s.blame(ctx, tests, kind, run)
	}
	for _, test := range tests {
		s.passed[test], s.contained[test] = true, s.contained[test] || run.Contained
	}
	return nil, nil
}

// tryWhole runs a group as the suite does, and again without any test that fails
// for reasons of its own.
func (s *search) tryWhole(ctx context.Context, group *coverage.Group) (*kill, error) {
	tests := group.Tests
	for range maxFalseAlarms {
		run, err := s.run(ctx, s.trialOf(tests))
		if err != nil || !run.Failed() {
			s.passedWhole[group] = true
			return nil, err
		}
		if found, err := s.blame(ctx, tests, wholeGroup, run); found != nil || err != nil {
			return found, err
		}
		if len(tests) > 1 {
			tests = lo.Without(tests, s.coverage.FailedTest(run))
		}
	}
	return nil, errKeepsFailing
}

// maySkipRest reports whether a group may yet be spared a run as a whole.
func (s *search) maySkipRest(group *coverage.Group) bool {
	return !s.leaky[group] && !s.coverage.AtStartup(s.mutant.number, group)
}

// restIsUnaffected reports whether a group needs no further run: all its tests that reach the
// mutant passed, left nothing behind, and did what they do in the whole suite.
func (s *search) restIsUnaffected(ctx context.Context, group *coverage.Group) (bool, error) {
	if s.passedWhole[group] || !s.maySkipRest(group) || len(s.unchecked(group, nil)) > 0 {
		return s.passedWhole[group], nil
	}
	return s.order.areIndependent(ctx, s.worker, s.coveringIn(group))
}

func (s *search) coveringIn(group *coverage.Group) coverage.Batch {
	return slices.DeleteFunc(s.coverage.Covering(s.mutant.mark), func(test *coverage.Test) bool { return test.Group != group })
}

// unchecked returns the tests of a group that reach the mutant and may leave state behind, but for some.
func (s *search) unchecked(group *coverage.Group, but coverage.Batch) coverage.Batch {
	return slices.DeleteFunc(s.coveringIn(group), func(test *coverage.Test) bool {
		_, left := slices.BinarySearchFunc(but, test, coverage.InSuiteOrder)
		return left || s.contained[test]
	})
}

func (s *search) trialOf(tests coverage.Batch) engine.Trial {
	asked := s.coverage.Trial(tests)
	asked.Mutant, asked.Fresh, asked.Follow = s.mutant.number, s.coverage.AtStartup(s.mutant.number, tests.Group()), s.follow
	return asked
}

func (s *search) run(ctx context.Context, asked engine.Trial) (trial.Result, error) {
	run, err := s.worker.run(ctx, asked)
	if err == nil && asked.Mutant != 0 {
		s.evidence.Add(run.TestRun)
	}
	return run, err
}

func (s *search) evidenceOfSurvival() *cache.Evidence {
	s.evidence.Tests = slices.SortedFunc(maps.Keys(s.passed), coverage.InSuiteOrder)
	s.evidence.Whole = where(s.coverage.Groups, func(group *coverage.Group) bool { return s.passedWhole[group] })
	return &s.evidence
}
