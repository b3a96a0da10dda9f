package mutate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A control runs some tests without a mutant, as any job.
type control func(context.Context, *job) (trial.Result, error)

func (x *execution) controlOf(tests coverage.Batch) control {
	return func(ctx context.Context, j *job) (trial.Result, error) {
		if err := x.startWorker(j); err != nil {
			return trial.Result{}, err
		}
		return j.woven.run(ctx, x.coverage.Control(tests))
	}
}

func plainControl(selection engine.Selection) control {
	selection.FailFast = true
	return func(ctx context.Context, j *job) (trial.Result, error) { return j.plain.run(ctx, nil, selection, 0) }
}

func (x *execution) mayCollide() bool { return !x.sealed && len(x.jobs) > 1 }

// findCollision needs all jobs paused. See flaky.Detector.FindCollision.
func (x *execution) findCollision(ctx context.Context, tests control, suspected bool) error {
	if !x.mayCollide() {
		return nil
	}
	return x.flaky.FindCollision(ctx, func(ctx context.Context, job int) (trial.Result, error) { return tests(ctx, x.jobs[job]) }, suspected)
}

// A pause is a trial.Experiment's Alone.
type pause = func(ctx context.Context, work func() error) error

func (x *execution) pauseFor(job *job, tests control) pause {
	if x.target.session.Jobs < 2 || x.target.collision != nil {
		return nil
	}
	return func(ctx context.Context, work func() error) error {
		if x.sealed {
			return work()
		}
		return job.pausingOthers(ctx, func() error {
			if err := x.findCollision(ctx, tests, true); err != nil {
				return err
			}
			return work()
		})
	}
}

// uncheckedKillers has the tests whose kills have yet to be checked for collisions. Most
// collisions show as a kill that does not repeat, but most kills are not repeated.
type uncheckedKillers struct {
	mutex sync.Mutex
	// waiting has each group's killers, with the tests that they need.
	waiting map[*coverage.Group]coverage.Batch
	known   map[*coverage.Test]bool
	// due is the number of killers at which the next check runs. It doubles, as each check pauses all jobs.
	due int
}

func (k *uncheckedKillers) add(killer *coverage.Test, with coverage.Batch) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.known == nil {
		k.known, k.waiting = map[*coverage.Test]bool{}, map[*coverage.Group]coverage.Batch{}
	}
	if !k.known[killer] {
		k.known[killer] = true
		tests := slices.Concat(k.waiting[killer.Group], with)
		slices.SortFunc(tests, coverage.InSuiteOrder)
		k.waiting[killer.Group] = slices.Compact(tests)
	}
}

func (k *uncheckedKillers) take(last bool) []coverage.Batch {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if !last && len(k.known) <= k.due {
		return nil
	}
	batches := slices.SortedFunc(maps.Values(k.waiting), func(a, b coverage.Batch) int { return coverage.InSuiteOrder(a[0], b[0]) })
	k.due = 2 * len(k.known)
	clear(k.waiting)
	return batches
}

// checkKillers runs the new killers in pairs, if enough have come together or these are the last.
func (x *execution) checkKillers(ctx context.Context, last bool) error {
	batches := x.killers.take(last)
	if len(batches) == 0 || !x.mayCollide() {
		return nil
	}
	return alone(ctx, x.target.session, func() error {
		for _, tests := range batches {
			if err := x.findCollision(ctx, x.controlOf(tests), false); err != nil {
				return err
			}
		}
		return nil
	})
}
