package flaky

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A Collision is the finding that tests fail when two jobs run them at once, over a
// port, a database or a file outside the workspace. No result of such jobs counts.
type Collision struct{ test, message string }

func (c *Collision) Error() string {
	return fmt.Sprintf("The tests collide when two jobs run them at once, so mutants were tested one at a time, as with --jobs 1. "+
		"Give each run its own ports, databases and files to use more. The first was %s: %s", c.test, c.message)
}

func collisionIn(run trial.Result) *Collision {
	test, failure := run.FirstFailure()
	found := &Collision{"the suite as a whole", trial.Brief(failure.Message)}
	if test != nil {
		found.test = trial.NameOf(test)
	}
	return found
}

const (
	pairedRounds = 8
	// Each failure in a pair is followed by so many runs alone.
	runsAlone = 4
	// enoughFailures in pairs, with none alone, come from a flaky test once in eighty times.
	enoughFailures = 4
)

// FindCollision returns a *Collision if tests fail beside a copy of themselves, and never
// alone. control runs them without a mutant, as job 0 or 1. Unless a collision is
// suspected, one clean round clears them. All other jobs must be paused.
func (d *Detector) FindCollision(ctx context.Context, control func(ctx context.Context, job int) (trial.Result, error), suspected bool) error {
	var failures []trial.Result
	for range pairedRounds {
		failed, err := inPair(ctx, control)
		if err != nil || failed == nil && !suspected && len(failures) == 0 {
			return trial.Fatal(err)
		}
		if failed == nil {
			continue
		}
		failures = append(failures, *failed)
		for range runsAlone {
			if alone, err := control(ctx, 0); err != nil || alone.Failed() {
				return trial.Fatal(err)
			}
		}
		if len(failures) == enoughFailures || failed.LooksContended() {
			return collisionIn(*failed)
		}
	}
	// What is too rare to tell from a flaky test is treated as one.
	for _, failed := range failures {
		if test, _ := failed.FirstFailure(); test != nil {
			d.Mark(Killer{test.ID, trial.NameOf(test)})
		}
	}
	return nil
}

// inPair runs two jobs in step, which is when they are likeliest to collide. It returns a run that failed, if any.
func inPair(ctx context.Context, control func(context.Context, int) (trial.Result, error)) (*trial.Result, error) {
	var runs [2]trial.Result
	var pair errgroup.Group
	for job := range runs {
		pair.Go(func() (err error) {
			runs[job], err = engine.Guarded(func() (trial.Result, error) { return control(ctx, job) })
			return err
		})
	}
	if err := pair.Wait(); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(runs[:], trial.Result.Failed); at >= 0 {
		return &runs[at], nil
	}
	return nil, nil
}
