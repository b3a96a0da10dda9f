package junit

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// knowledge is what the workers have learnt about one group.
type knowledge struct {
	mutex sync.Mutex
	// first is set by the first trace of the whole group, and never changes.
	first *firstTrace
	// cold has the outermost classes whose tests need a JVM of their own.
	cold map[string]bool
	// states has, by the classes that ran, the hash of what they leave without a mutant.
	states map[string]string
}

type firstTrace struct {
	baseline worker.Baseline
	// sites has those that each test reached, sorted, by its ID.
	sites map[string][]int
	// tops has the tests of each outermost class.
	tops map[string][]engine.TestResult
}

func (p *plan) about(g *group) *knowledge {
	found, _ := p.learnt.LoadOrStore(g.name, &knowledge{cold: map[string]bool{}, states: map[string]string{}})
	return found.(*knowledge)
}

// trace returns an empty one until the group has been traced.
func (k *knowledge) trace() *firstTrace {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return lo.CoalesceOrEmpty(k.first, &firstTrace{})
}

func (k *knowledge) learn(g *group, r *report) {
	first := &firstTrace{baseline: worker.NewBaseline(r.Tests, r.elapsed, r.outsideSteps), sites: map[string][]int{}, tops: map[string][]engine.TestResult{}}
	for _, test := range r.Tests {
		first.sites[test.ID] = slices.Sorted(slices.Values(slices.Concat(test.Reached, r.initialising[test.ID])))
		top := topOf(strings.TrimPrefix(test.ID, g.prefix))
		first.tops[top] = append(first.tops[top], engine.TestResult{Duration: test.Duration})
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.first = first
}

func (t *firstTrace) testsOf(classes []string) []engine.TestResult {
	return lo.FlatMap(lo.UniqMap(classes, func(class string, _ int) string { return outermost(class) }), func(top string, _ int) []engine.TestResult { return t.tops[top] })
}

func (t *firstTrace) count(classes []string) int { return len(t.testsOf(classes)) }

// repaysProbe reports whether some classes take much less time than the whole group, which the judge would otherwise run.
func (t *firstTrace) repaysProbe(classes []string) bool {
	took := func(tests []engine.TestResult) time.Duration {
		return lo.SumBy(tests, func(test engine.TestResult) time.Duration { return test.Duration + time.Millisecond })
	}
	return 3*took(t.testsOf(classes)) < 2*took(t.testsOf(lo.Keys(t.tops)))
}

func (t *firstTrace) reaches(id string, site int) bool {
	_, found := slices.BinarySearch(t.sites[id], site)
	return found
}

func (k *knowledge) markCold(g *group, id string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.cold[topOf(strings.TrimPrefix(id, g.prefix))] = true
}

// coldAmong returns the first of some classes that needs a JVM of its own, or nothing.
func (k *knowledge) coldAmong(classes []string) string {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	class, _ := lo.Find(classes, func(class string) bool { return k.cold[outermost(class)] })
	return class
}

func (k *knowledge) stateOf(classes []string) (state string, known bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if state, known = k.states[strings.Join(classes, " ")]; known {
		return state, true
	}
	// What is out of sight for one class is so for any set that has it.
	return "", slices.ContainsFunc(classes, func(class string) bool { state, known := k.states[class]; return known && state == "" })
}

func (k *knowledge) noteState(classes []string, state string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.states[strings.Join(classes, " ")] = state
}
