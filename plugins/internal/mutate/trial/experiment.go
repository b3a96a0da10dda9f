package trial

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine"
)

// TimeLimit is the limit of tests that should take about so long. Most endless loops
// end much sooner, by their count of steps.
func TimeLimit(expected time.Duration) time.Duration {
	return engine.SpareTime + engine.SlowFactor*expected
}

// ControlFactor stretches the limit of a control: a run without a mutant, which can only be slow.
const ControlFactor = 10

// An Experiment runs the same tests again, with the mutant or as a control.
type Experiment struct {
	// Run takes a time limit of zero for the usual one.
	Run func(ctx context.Context, mutated bool, limit time.Duration) (Result, error)
	// Expected is how long the tests took in the baseline.
	Expected time.Duration
	// Alone does some work with the other jobs paused, after a search for collisions with
	// them. It is nil where no other job can be in the way.
	Alone func(ctx context.Context, work func() error) error
	// Crowded says that there are more jobs than cores, so that a test which times itself may fail by a burst of their work.
	Crowded bool
}

// RuleOutLoad repeats a run that timed out for as long as a busy machine could be the cause.
func (e Experiment) RuleOutLoad(ctx context.Context, run Result) (Result, error) {
	for limit := TimeLimit(e.Expected); run.FailedBy(engine.Clock); {
		control, err := e.Run(ctx, false, 0)
		if err != nil {
			return run, err
		}
		if control.FailedBy(engine.Clock) {
			return run, Undecidedf("its tests pass their time limit without the mutant too")
		}
		busy := control.Elapsed > 2*e.Expected+100*time.Millisecond
		if !busy || limit >= TimeLimit(2*control.Elapsed) {
			break
		}
		limit += TimeLimit(3 * control.Elapsed)
		if run, err = e.Run(ctx, true, limit); err != nil {
			return run, err
		}
	}
	return run, nil
}

// Recurs reports whether a run that timed out stands as it is. One that ended before its limit, as by
// a framework's own clock, may have met a test that hangs by chance, and is repeated.
func (e Experiment) Recurs(ctx context.Context, run Result) (bool, error) {
	if run.Elapsed >= TimeLimit(e.Expected) {
		return true, nil
	}
	again, err := e.Run(ctx, true, 0)
	return err == nil && again.Failed(), err
}
