package mutate

import (
	"context"
	"errors"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A job tests one mutant at a time, in workspaces of its own.
type job struct {
	target *target
	woven  woven
	plain  plain
	// sealed says that no other job can be in its way.
	sealed bool
	// release gives back the slot that it holds.
	release func()
}

func newJob(target *target, notes *notes, sealed bool) *job {
	return &job{target: target, woven: woven{notes: notes}, plain: plain{target: target}, sealed: sealed}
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
	if j.release, err = lo.Ternary(j.sealed, j.target.session.Borrow, j.target.session.Acquire)(ctx); err != nil {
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
	if err = j.inSlot(ctx, work); err == nil && !j.sealed && j.target.session.Jobs > 1 && run.LooksContended() {
		err = alone(ctx, j.target.session, work)
	}
	return run, err
}

// guarded turns a plugin's panic, in a goroutine of this package, into an error.
func guarded(work func() error) error {
	_, err := engine.Guarded(func() (struct{}, error) { return struct{}{}, work() })
	return err
}
