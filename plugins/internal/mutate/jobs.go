package mutate

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A job tests one mutant at a time, in workspaces of its own.
type job struct {
	target *target
	woven  woven
	plain  plain
	// release gives back the slot that it holds.
	release func()
}

func newJob(target *target, notes *notes) *job {
	return &job{target: target, woven: woven{notes: notes}, plain: plain{target: target}}
}

func closeJobs(jobs []*job) (err error) {
	for _, job := range jobs {
		err = errors.Join(err, job.woven.stopWorker(), closeSuite(&job.woven.suite), closeSuite(&job.plain.suite))
	}
	return err
}

// alone does some work while no other job of the run does. The caller holds no slot.
func alone(ctx context.Context, session *engine.Session, work func() error) error {
	release, err := session.AcquireAll(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// inSlot does some work in one of the run's job slots, or in all of them where the tests collide.
func (j *job) inSlot(ctx context.Context, work func() error) (err error) {
	if j.target.collision != nil {
		return alone(ctx, j.target.session, work)
	}
	if j.release, err = j.target.session.Acquire(ctx); err != nil {
		return err
	}
	defer func() { j.release() }()
	return work()
}

// pausingOthers is alone, for work within inSlot.
func (j *job) pausingOthers(ctx context.Context, work func() error) error {
	j.release()
	if err := alone(ctx, j.target.session, work); err != nil {
		return err
	}
	release, err := j.target.session.Acquire(ctx)
	if err == nil {
		j.release = release
	}
	return err
}

// uncontended runs tests in a slot, and again alone if another step of the run may have been in their way.
func (j *job) uncontended(ctx context.Context, tests func() (trial.Result, error)) (run trial.Result, err error) {
	work := func() (err error) {
		run, err = tests()
		return err
	}
	if err = j.inSlot(ctx, work); err == nil && j.target.session.Jobs > 1 && run.LooksContended() {
		err = alone(ctx, j.target.session, work)
	}
	return run, err
}

// share lets each job take the next item until there are none.
func share[T any](ctx context.Context, jobs []*job, items []T, work func(context.Context, *job, T) error) error {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for _, job := range jobs {
		group.Go(func() error {
			for item := range queue {
				if err := guarded(func() error { return work(ctx, job, item) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// guarded turns a plugin's panic, in a goroutine of this package, into an error.
func guarded(work func() error) error {
	_, err := engine.Guarded(func() (struct{}, error) { return struct{}{}, work() })
	return err
}
