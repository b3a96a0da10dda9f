package mutate

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
)

// recheckEvery is how often those who wait for a seat look for one. Seats also come with idle cores, which nobody announces.
const recheckEvery = 20 * time.Millisecond

// A crew counts the jobs that have work, in all executions of an analysis. A job that
// could only wait for a slot would cost a workspace and a worker for nothing.
type crew struct {
	mutex  sync.Mutex
	seated int
	// exposed is held by an execution whose suite is not sealed, as two such might collide.
	exposed bool
}

// seat takes a seat if fewer than so many are taken.
func (c *crew) seat(seats int, exposed bool) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.seated >= seats || exposed && c.exposed {
		return false
	}
	c.seated, c.exposed = c.seated+1, c.exposed || exposed
	return true
}

func (c *crew) leave(exposed bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.seated, c.exposed = c.seated-1, c.exposed && !exposed
}

// admit waits for an execution's first seat.
func (c *crew) admit(ctx context.Context, session *engine.Session, exposed bool) error {
	for !c.seat(session.Jobs, exposed) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(recheckEvery):
		}
	}
	return nil
}

// eachTarget tests the targets side by side: the next starts when the others leave a core
// free. It returns the error of the first that has one, which also ends all later ones.
func (a *Analysis) eachTarget(ctx context.Context, method Method, test func(context.Context, *target, Method) error) error {
	failures := make([]error, len(a.targets))
	var running sync.WaitGroup
	for i, target := range a.targets {
		own, admitted := ctx, make(chan struct{})
		later, endLater := context.WithCancelCause(ctx)
		defer endLater(nil)
		method := method
		method.admitted = sync.OnceFunc(func() { close(admitted) })
		running.Go(func() {
			defer method.admitted()
			if failures[i] = guarded(func() error { return test(own, target, method) }); failures[i] != nil {
				endLater(failures[i])
			}
		})
		<-admitted
		if ctx = later; ctx.Err() != nil && i+1 < len(a.targets) {
			failures[i+1] = context.Cause(ctx)
			break
		}
	}
	running.Wait()
	for _, target := range a.targets {
		a.Notes, target.notes = append(a.Notes, target.notes...), nil
	}
	return cmp.Or(failures...)
}
