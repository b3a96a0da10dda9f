package mutate

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// record gives a mutant its status.
func (x *execution) record(mutant *Mutant, status schema.MutantStatus, reason string) {
	mutant.Status, mutant.Reason = status, trial.Brief(x.target.session.Secrets.Text(reason))
	x.progress.add(1)
}

// recordKill settles a mutant by the run that it failed. why is nil on the reference path.
func (x *execution) recordKill(mutant *Mutant, run trial.Result, why *cache.Evidence) {
	status := schema.Killed
	killer, failure := run.FirstFailure()
	if failure.Kind == engine.Clock || failure.Kind == engine.Endless {
		status = schema.Timeout
	}
	if killer != nil {
		mutant.KilledBy = []int32{x.target.tests.number(schema.TestName{File: killer.File, Name: trial.NameOf(killer)})}
	}
	x.record(mutant, status, cmp.Or(failure.Message, string(failure.Kind)))
	x.remember(mutant, why)
}

// takeBack makes a mutant Pending again.
func (x *execution) takeBack(mutant *Mutant) {
	mutant.Status, mutant.Reason, mutant.KilledBy, mutant.Cached, mutant.killerID = schema.Pending, "", nil, false, ""
	x.progress.add(-1)
	x.cache.Forget(mutant.cacheKey())
}

// A tally counts the mutants that have a status, of some total.
type tally struct {
	mutex       sync.Mutex
	done, total int
}

// progress is one execution's share of its analysis's tally.
type progress struct {
	analysis *Analysis
	left     int
}

func (a *Analysis) newProgress(total int) *progress {
	a.judged.mutex.Lock()
	defer a.judged.mutex.Unlock()
	if a.judged.done == a.judged.total {
		a.judged.done, a.judged.total = 0, 0
	}
	a.judged.total += total
	return &progress{a, total}
}

func (p *progress) add(count int) {
	a := p.analysis
	a.judged.mutex.Lock()
	defer a.judged.mutex.Unlock()
	p.left, a.judged.done = p.left-count, a.judged.done+count
	a.Session.Observer.Progress(a.Address, a.judged.done, a.judged.total, "mutants")
}

func (p *progress) finish() { p.add(p.left) }

// notes keeps the first note on each topic.
type notes struct {
	mutex   sync.Mutex
	byTopic map[string]string
}

func (n *notes) once(topic, note string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.byTopic == nil {
		n.byTopic = map[string]string{}
	}
	n.byTopic[topic] = cmp.Or(n.byTopic[topic], note)
}

func (n *notes) sorted() []string { return slices.Sorted(maps.Values(n.byTopic)) }

// testNumbers numbers the tests that mutants refer to.
type testNumbers struct {
	mutex   sync.Mutex
	list    []schema.TestName
	numbers map[schema.TestName]int32
}

func (t *testNumbers) number(name schema.TestName) int32 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.numbers == nil {
		t.numbers = map[schema.TestName]int32{}
	}
	if _, known := t.numbers[name]; !known {
		t.numbers[name], t.list = int32(len(t.list)), append(t.list, name)
	}
	return t.numbers[name]
}

func (t *testNumbers) at(number int32) schema.TestName {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.list[number]
}
