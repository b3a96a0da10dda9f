package mutate

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// A task is work for any one job.
type task func(context.Context, *job) error

// dispatch gives tasks to jobs until next has none, and no job is at work. It takes on
// a further job whenever there is a seat for one. next must be safe for concurrent use.
func (x *execution) dispatch(ctx context.Context, next func() task) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	crew, idle, ended := &x.analysis.crew, slices.Clone(x.jobs), make(chan *job)
	work := func(job *job, first task) {
		for current := first; current != nil && ctx.Err() == nil; current = next() {
			if err := guarded(func() error { return current(ctx, job) }); err != nil {
				fail(err)
			}
		}
		ended <- job
	}
	recheck := time.NewTicker(recheckEvery)
	defer recheck.Stop()
	// One job always has the execution's own seat.
	for working := 0; ; {
		if len(idle) > 0 && ctx.Err() == nil && (working == 0 || crew.seat(x.seats(), false)) {
			if first := next(); first != nil {
				go work(idle[0], first)
				idle, working = idle[1:], working+1
				continue
			}
			if working > 0 {
				crew.leave(false)
			}
		}
		if working == 0 {
			return context.Cause(ctx)
		}
		select {
		case <-recheck.C:
		case job := <-ended:
			// Its worker is warm, so it is the first to get more.
			if idle, working = slices.Insert(idle, 0, job), working-1; working > 0 {
				crew.leave(false)
			}
		}
	}
}

// seats is how many jobs the run has room for at present.
func (x *execution) seats() int {
	if now, _ := x.target.session.Width(); x.sealed {
		return max(x.target.session.Jobs, min(now, cmp.Or(x.worthStarting, now)))
	}
	return x.target.session.Jobs
}

func (x *execution) crowded() bool { return x.seats() > x.target.session.Jobs }

// share lets each job take the next item until there are none.
func share[T any](ctx context.Context, x *execution, items []T, work func(context.Context, *job, T) error) error {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	return x.dispatch(ctx, func() task {
		if item, more := <-queue; more {
			return func(ctx context.Context, job *job) error { return work(ctx, job, item) }
		}
		return nil
	})
}
