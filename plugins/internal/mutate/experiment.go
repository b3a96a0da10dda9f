package mutate

import (
	"context"
	"errors"
	"time"

	"github.com/cupel/cupel/engine"
)

// An experiment runs the same tests with the mutant or without. A limit of zero is
// the usual one.
type experiment struct {
	run func(ctx context.Context, mutated bool, limit time.Duration) (trialRun, error)
	// expected is how long they took without a mutant.
	expected time.Duration
	// isolate is nil where no other job can be in the way.
	isolate isolation
}

// An isolation pauses the other jobs, looks for a collision with them, and then settles a doubt.
type isolation func(ctx context.Context, settle func() error) error

func (h *hearing) experiment(tests batch) experiment {
	return experiment{
		expected: tests.duration() + h.atlas.overhead,
		isolate:  h.isolate(tests.control),
		run: func(ctx context.Context, mutated bool, limit time.Duration) (trialRun, error) {
			trial := h.trialOf(h.mutant, tests)
			trial.Timeout = max(trial.Timeout, limit)
			if !mutated {
				trial.Mutant, trial.Fresh, trial.Follow, trial.Timeout = 0, false, false, patience*trial.Timeout
			}
			return h.trial(ctx, trial)
		},
	}
}

// backstop is the time limit of tests that should take about so long. Most endless
// loops end much sooner, by their count of steps.
func backstop(expected time.Duration) time.Duration { return 5*time.Second + 4*expected }

// patience stretches the limit of a run without a mutant, which can only be slow.
const patience = 10

// outwait repeats a run that met the clock for as long as a busy machine could be the cause.
func (e experiment) outwait(ctx context.Context, run trialRun) (trialRun, error) {
	for run.failedBy(engine.Clock) {
		control, err := e.run(ctx, false, 0)
		if err != nil {
			return run, err
		}
		if control.failedBy(engine.Clock) {
			return run, &workerError{errors.New("its tests pass their time limit without the mutant too")}
		}
		busy := control.elapsed > 2*e.expected+100*time.Millisecond
		if !busy || run.elapsed >= backstop(2*control.elapsed) {
			break
		}
		if run, err = e.run(ctx, true, backstop(3*control.elapsed)+run.elapsed); err != nil {
			return run, err
		}
	}
	return run, nil
}

type sightings struct{ mutantFailed, mutantPassed, controlFailed, controlPassed int }

func (s sightings) consistent() bool { return s.mutantPassed+s.controlFailed == 0 }

// repeat runs with the mutant or without, in the given order, until enough says so.
func (e experiment) repeat(ctx context.Context, order []bool, enough func(sightings) bool) (seen sightings, err error) {
	for _, mutated := range order {
		run, err := e.run(ctx, mutated, 0)
		switch {
		case err != nil:
			return seen, err
		case mutated && run.failed():
			seen.mutantFailed++
		case mutated:
			seen.mutantPassed++
		case run.failed():
			seen.controlFailed++
		default:
			seen.controlPassed++
		}
		if enough(seen) {
			break
		}
	}
	return seen, nil
}
