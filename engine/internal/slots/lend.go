package slots

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine/internal/activity"
)

const (
	// A decision rests on so many looks, one in each interval.
	looks    = 4
	interval = 40 * time.Millisecond
	// rest is the pause after a decision to lend no more, as each look costs a little.
	rest = 500 * time.Millisecond
	// More are lent while threads want less than this share of the cores. That leaves tests that time themselves some room.
	idleBelow = 0.6
)

// Most returns how many slots a pool of some size has at most, with all that it lends.
func Most(size int) int { return max(32, 4*size) }

// Lend adjusts the further slots to what the processes do, until the context ends.
func (p *Pool) Lend(ctx context.Context) {
	memory := activity.Memory()
	for pause := interval; ; {
		var runnable float64
		var last activity.Sample
		for range looks {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			if pause = interval; p.isLending() {
				last = activity.Own()
				runnable += float64(last.Runnable) / looks
			} else {
				runnable += float64(p.size) / looks
			}
		}
		if !p.adjust(runnable, last.Resident, memory) {
			pause = rest
		}
	}
}

// isLending reports whether loans are out, or would be taken.
func (p *Pool) isLending() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.held[Loan] > 0 && p.held[Core]+p.held[Loan] >= p.size
}

// adjust takes the mean of the threads that wanted a core. It reports whether the cores were idle.
func (p *Pool) adjust(runnable float64, resident, memory uint64) (idle bool) {
	p.change(func() {
		held, width := p.held[Core]+p.held[Loan], p.size+p.extra
		switch {
		case resident > memory/2:
			p.extra = max(0, min(held, width)-p.size-1)
		case runnable > 1.5*float64(p.size):
			p.extra = max(0, p.extra-1-p.extra/8)
		case runnable < idleBelow*float64(p.size) && resident < memory/4:
			// No more than are held, since a new process takes a while to show what it needs.
			idle, p.extra = true, min(max(width, 2*held), Most(p.size))-p.size
		}
	})
	return idle
}
