// Package slots gives out a run's cores. While those who hold them only wait, it lends out more.
package slots

import (
	"context"
	"slices"
	"sync"
)

// A Claim is what a caller asks for.
type Claim int

// The claims.
const (
	// Core is one of the pool's own slots.
	Core Claim = iota
	// Loan is that, or one of the further slots that idle cores allow.
	Loan
	// All waits until nobody holds any, and keeps everybody else waiting.
	All
)

// A Pool serves its callers in order.
type Pool struct {
	mutex sync.Mutex
	// extra is how many may be lent beyond size.
	size, extra int
	held        [All + 1]int
	waiting     []*waiter
}

type waiter struct {
	claim   Claim
	granted chan struct{}
}

// New returns a pool of so many slots.
func New(size int) *Pool { return &Pool{size: size} }

// Acquire waits for a claim. Its release may be called again.
func (p *Pool) Acquire(ctx context.Context, claim Claim) (release func(), err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	self := &waiter{claim, make(chan struct{})}
	p.change(func() { p.waiting = append(p.waiting, self) })
	release = sync.OnceFunc(func() {
		p.change(func() {
			if at := slices.Index(p.waiting, self); at >= 0 {
				p.waiting = slices.Delete(p.waiting, at, at+1)
			} else {
				p.held[claim]--
			}
		})
	})
	select {
	case <-self.granted:
		return release, nil
	case <-ctx.Done():
		release()
		return nil, context.Cause(ctx)
	}
}

// Width returns how many can hold a Loan at present.
func (p *Pool) Width() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.size + p.extra
}

// change edits the pool, and then serves whom it can.
func (p *Pool) change(edit func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	edit()
	for len(p.waiting) > 0 && p.allows(p.waiting[0].claim) {
		p.held[p.waiting[0].claim]++
		close(p.waiting[0].granted)
		p.waiting = p.waiting[1:]
	}
}

func (p *Pool) allows(claim Claim) bool {
	held := p.held[Core] + p.held[Loan]
	switch {
	case p.held[All] > 0:
		return false
	case claim == All:
		return held == 0
	}
	return held < p.size+p.extra && (claim == Loan || p.held[Core] < p.size)
}
