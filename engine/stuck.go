package engine

import (
	"time"

	"github.com/cupel/cupel/engine/internal/sandbox"
)

// SpareTime is the part of a trial's time limit that does not grow with its tests. The rest is
// SlowFactor times what they took without a mutant.
const (
	SpareTime  = 5 * time.Second
	SlowFactor = 4
	// spareWork is the part of SpareTime that a trial may spend on a core. The rest is for a busy machine.
	spareWork = time.Second
)

// Watch ends a mutant's tests early if they will not end in time. It makes a site a process.Watcher.
func (s *site) Watch(limit time.Duration, stuck func()) (stop func()) {
	s.mutex.Lock()
	box, subject := s.box, s.subject
	s.mutex.Unlock()
	if box == nil || !s.mutating || subject == Unchanged || limit < SpareTime {
		return func() {}
	}
	// Tests may rely on a timer that can't be seen, so they get twice their own time in any case.
	patience := sandbox.Patience{Limit: limit, Waiting: 2 * (limit - SpareTime) / SlowFactor}
	if subject == Switched {
		patience.Working = limit - SpareTime + spareWork
	}
	return box.Watch(patience, stuck)
}

// attend says what the next tests execute.
func (s *site) attend(subject Subject) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.subject = subject
}
