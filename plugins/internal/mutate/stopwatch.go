package mutate

import (
	"sync"
	"time"
)

// A stopwatch adds up the time in which any of several things is under way.
type stopwatch struct {
	mutex   sync.Mutex
	running int
	since   time.Time
	total   time.Duration
}

func (s *stopwatch) start() (stop func()) {
	s.count(1)
	return func() { s.count(-1) }
}

func (s *stopwatch) count(change int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running > 0 {
		s.total += time.Since(s.since)
	}
	s.running, s.since = s.running+change, time.Now()
}

// Judging returns the time in which jobs had mutants to share. The rest of a run, such as its build, gains little from more cores.
func (a *Analysis) Judging() time.Duration { return a.judging.total }
