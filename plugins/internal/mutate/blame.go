package mutate

import (
	"cmp"
	"context"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A batchKind says how far a failure of some tests can be taken at its word.
type batchKind int

const (
	// Any of these may fail because it misses another test.
	neverRunTogether batchKind = iota
	// These have passed together without a mutant.
	knownToPass
	// These are their group, but for any that fail for reasons of their own.
	wholeGroup
)

// blame returns a kill if a failure is the mutant's doing, else nil.
func (s *search) blame(ctx context.Context, tests coverage.Batch, kind batchKind, run trial.Result) (_ *kill, err error) {
	if s.coverage.FailedTest(run) == nil && run.FailedBy(engine.Build) {
		return nil, trial.Undecidedf("the woven mutant does not build: %s", run.Failure.Message)
	}
	if run, err = s.experiment(tests).RuleOutLoad(ctx, run); err != nil || !run.Failed() {
		return nil, err
	}
	if run.FailedBy(engine.Clock) {
		if sure, err := s.experiment(tests).Recurs(ctx, run); sure || err != nil {
			return &kill{run, tests}, err
		}
	}
	// A failure outside any test counts against the group.
	killer := flaky.Killer{ID: "group " + tests.Group().Name, Name: tests.Group().Name}
	failed := s.coverage.FailedTest(run)
	if failed != nil {
		killer = flaky.Killer{ID: failed.ID, Name: failed.Name}
	}
	if run.FailedBy(engine.Clock) {
		return s.confirm(ctx, kill{run, tests}, killer, true)
	}
	if kind == knownToPass && failed != nil && failed != tests[len(tests)-1] {
		// A prerequisite has run without its own.
		kind = neverRunTogether
	}
	if kind == knownToPass || tests.Whole() && (failed == nil || len(tests) == 1 || tests.Duration() <= tinyGroup) {
		return s.confirm(ctx, kill{run, tests}, killer, false)
	}
	if failed != nil {
		fewer, err := s.failsAlone(ctx, failed)
		if err != nil {
			return nil, err
		}
		if fewer != nil {
			return s.confirm(ctx, kill{run, fewer}, killer, false)
		}
	}
	if kind == neverRunTogether {
		return nil, nil
	}
	return s.confirm(ctx, kill{run, tests}, killer, true)
}

func (s *search) confirm(ctx context.Context, found kill, killer flaky.Killer, always bool) (*kill, error) {
	if confirmed, err := s.flaky.Confirm(ctx, s.experiment(found.tests), killer, found.run, always); !confirmed {
		return nil, err
	}
	return &found, nil
}

// failsAlone returns a test with its prerequisites if the mutant fails those too, else nil.
func (s *search) failsAlone(ctx context.Context, test *coverage.Test) (coverage.Batch, error) {
	tests, err := s.order.withPrerequisites(ctx, s.worker, test)
	if tests == nil || err != nil {
		return nil, err
	}
	run, err := s.run(ctx, s.trialOf(tests))
	if err != nil || !run.Failed() || run.FailedBy(engine.Clock) || cmp.Or(s.coverage.FailedTest(run), test) != test {
		return nil, err
	}
	return tests, nil
}

func (s *search) experiment(tests coverage.Batch) trial.Experiment {
	return trial.Experiment{
		Expected: s.coverage.Expected(tests),
		Alone:    s.alone(tests),
		Crowded:  s.crowded,
		Run: func(ctx context.Context, mutated bool, limit time.Duration) (trial.Result, error) {
			if !mutated {
				return s.run(ctx, s.coverage.Control(tests))
			}
			asked := s.trialOf(tests)
			asked.Timeout = max(asked.Timeout, limit)
			return s.run(ctx, asked)
		},
	}
}
