package nodejs

import (
	"cmp"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
)

// A loop is endless after so many steps, plus so many times those of the baseline.
const (
	spareSteps = 5_000_000
	stepFactor = 50
)

// A baseline is what the workers learn from the traced run. Only that run writes it.
type baseline struct {
	// built has the mutants and marks that the build reached.
	built []int
	// early has the mutants that are reached before a host could switch them on.
	early     map[int]bool
	idleSteps int64
	// wall is the time of the whole run. Of that, overhead went into no test.
	wall, overhead time.Duration
	groups         int
}

func (b *baseline) learn(run *engine.TestRun, wall time.Duration) {
	groups := map[string]bool{}
	b.wall, b.overhead = wall, wall
	for _, test := range run.Tests {
		groups[test.Group] = true
		b.overhead -= test.Duration
	}
	b.overhead, b.groups = max(b.overhead, 0), len(groups)
}

func (b *baseline) stepLimit(trial engine.Trial) int64 {
	if trial.Mutant == 0 {
		return 0
	}
	return spareSteps + stepFactor*(trial.Steps+b.idleSteps)
}

// timeLimit adds what a trial's own limit leaves out: loading the test file,
// and for a new process, starting the framework and filling its caches.
func (b *baseline) timeLimit(trial engine.Trial, newProcess bool) time.Duration {
	limit := cmp.Or(trial.Timeout, 10*time.Minute) + 3*b.overhead/time.Duration(max(b.groups, 1))
	if newProcess {
		limit += min(2*b.overhead, time.Minute)
	}
	return limit
}

// trust remembers, for all workers, which groups give the same results in a warm host.
type trust struct{ groups sync.Map }

func (t *trust) of(group string) (trusted, known bool) {
	value, known := t.groups.Load(group)
	return value == true, known
}

func (t *trust) set(group string, trusted bool) { t.groups.Store(group, trusted) }
