package worker

import (
	"sync"
	"sync/atomic"

	"github.com/cupel/cupel/engine/world"
)

// Rehearsals remember, for all workers of a run, which shortcuts the suite allows.
type Rehearsals struct {
	byName  sync.Map
	running atomic.Int32
}

type rehearsal struct {
	once   sync.Once
	done   atomic.Bool
	passed bool
}

func (r *Rehearsals) of(shortcut string) *rehearsal {
	found, _ := r.byName.LoadOrStore(shortcut, &rehearsal{})
	return found.(*rehearsal)
}

// Trusted reports whether a shortcut passed its rehearsal. The first worker to ask holds that, in a
// workspace that is put back before and after. The others wait for it.
func (r *Rehearsals) Trusted(shortcut string, workspace *world.Workspace, rehearse func() bool) bool {
	known := r.of(shortcut)
	known.once.Do(func() {
		r.running.Add(1)
		defer r.running.Add(-1)
		_, before := workspace.Reset()
		passed := before == nil && rehearse()
		_, after := workspace.Reset()
		known.passed = passed && after == nil
		known.done.Store(true)
	})
	return known.passed
}

// UnderWay reports whether some worker is holding one.
func (r *Rehearsals) UnderWay() bool { return r.running.Load() > 0 }

// Known returns what Trusted would, if the rehearsal is over.
func (r *Rehearsals) Known(shortcut string) (trusted, known bool) {
	found := r.of(shortcut)
	known = found.done.Load()
	return known && found.passed, known
}
