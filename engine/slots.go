package engine

import (
	"context"

	"github.com/cupel/cupel/engine/internal/activity"
	"github.com/cupel/cupel/engine/internal/slots"
)

// Acquire waits for one of the run's job slots. Hold it while a process works.
func (s *Session) Acquire(ctx context.Context) (release func(), err error) {
	return s.slots.Acquire(ctx, slots.Core)
}

// AcquireAll waits for every job slot, for a program that runs Jobs processes itself.
func (s *Session) AcquireAll(ctx context.Context) (release func(), err error) {
	return s.slots.Acquire(ctx, slots.All)
}

// Borrow is Acquire for the tests of a sealed suite. Unless the user gave a number of
// jobs, it also gives further slots, while the run's processes leave the cores idle.
func (s *Session) Borrow(ctx context.Context) (release func(), err error) {
	if s.lends() {
		s.lending.Do(func() { go s.slots.Lend(s.open) })
	}
	return s.slots.Acquire(ctx, slots.Loan)
}

// Width returns how many can Borrow a slot at present, and the most that it can grow to.
func (s *Session) Width() (now, most int) {
	if !s.lends() {
		return s.Jobs, s.Jobs
	}
	return s.slots.Width(), slots.Most(s.Jobs)
}

func (s *Session) lends() bool { return s.jobsAreCores && activity.Supported() }
