//go:build linux && (amd64 || arm64)

package sandbox

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine/internal/activity"
)

const lookEvery = 200 * time.Millisecond

// Watch calls stuck if the processes are, until stop is called.
func (b *Box) Watch(patience Patience, stuck func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	// Most trials have ended before the first look.
	timer := time.AfterFunc(lookEvery/2, func() {
		if activity.Supported() && b.getsStuck(ctx, patience) {
			stuck()
		}
	})
	return func() { timer.Stop(); cancel() }
}

func (b *Box) getsStuck(ctx context.Context, patience Patience) bool {
	supervisor, began := b.watcher.supervisor, time.Now()
	last, lastAt, worked := activity.Of(supervisor), began, time.Duration(0)
	for {
		// A long trial gets fewer looks.
		select {
		case <-ctx.Done():
			return false
		case <-time.After(max(lookEvery, time.Since(began)/8)):
		}
		now := activity.Of(supervisor)
		worked += min(max(now.CPU-last.CPU, 0), time.Since(lastAt))
		last, lastAt = now, time.Now()
		// A server that keeps the time limit itself waits for a little less.
		if patience.Working > 0 && worked > patience.Working ||
			now.Runnable == 0 && time.Since(began) > patience.Waiting && activity.Asleep(supervisor, patience.Limit/20*19, b.Sealed()) {
			return ctx.Err() == nil
		}
	}
}
