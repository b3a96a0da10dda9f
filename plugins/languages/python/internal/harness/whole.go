package harness

import (
	"context"
	"slices"

	"github.com/cupel/cupel/engine"
)

// probeCost is about how many times as long tests take while they are probed.
const probeCost = 3

// A wholeRun is a passed run of the suite that the judge is about to ask for.
type wholeRun struct {
	mutant int
	follow bool
	run    engine.TestRun
}

// runWholeInstead runs the suite for a trial whose probe would cost as much. If that passes, so have
// the trial's tests, and the judge asks for the suite next. It returns nil if the trial must run as it is.
func (w *warmWorker) runWholeInstead(ctx context.Context, trial engine.Trial, baseline *baseline) (*engine.TestRun, error) {
	whole := baseline.Widen(trial, nil)
	whole.Probe = false
	if !trial.Probe || len(trial.Tests) < 2 || probeCost*baseline.durationOf(trial.Tests) < baseline.Duration-baseline.Startup ||
		w.startOf(whole, baseline) != w.startOf(trial, baseline) {
		return nil, nil
	}
	run, err := w.Run(ctx, whole)
	if err != nil {
		return nil, err
	}
	switch failed, failure := run.FirstFailure(); {
	case failure == nil:
		w.passedWhole = &wholeRun{trial.Mutant, trial.Follow, *run}
	case failed == nil || !slices.Contains(trial.Tests, failed.ID):
		w.leftFiles()
		return nil, nil
	}
	return run, nil
}

// takeWhole answers a trial with the run before it, if that was the same.
func (w *warmWorker) takeWhole(trial engine.Trial) *engine.TestRun {
	last := w.passedWhole
	w.passedWhole = nil
	if last == nil || !trial.Whole || trial.Trace || last.mutant != trial.Mutant || last.follow != trial.Follow {
		return nil
	}
	return &last.run
}
