package junit

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/worker"
)

// knowledge is what the workers have learnt about one group.
type knowledge struct {
	mutex sync.Mutex
	// first is of the latest trace of the whole group that passed, or else of the first.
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
	// tests counts those of each outermost class, and classes has the rest about it.
	tests   map[string]int
	classes map[string]classRun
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
	first := &firstTrace{baseline: worker.NewBaseline(r.Tests, r.elapsed, r.outsideSteps), sites: map[string][]int{}, tests: map[string]int{}, classes: map[string]classRun{}}
	for _, test := range r.Tests {
		first.sites[test.ID] = slices.Sorted(slices.Values(slices.Concat(test.Reached, r.initialising[test.ID])))
		top := topOf(strings.TrimPrefix(test.ID, g.prefix))
		first.tests[top]++
		// What else a class takes goes mostly into loading libraries, unless it starts a context.
		if first.classes[top] = (classRun{took: first.classes[top].took + test.Duration + time.Millisecond}); len(r.classes[top].contexts) > 0 {
			first.classes[top] = r.classes[top]
		}
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.first = first
}

func topsOf(classes []string) []string {
	return lo.UniqMap(classes, func(class string, _ int) string { return outermost(class) })
}

func (t *firstTrace) count(classes []string) int {
	return lo.SumBy(topsOf(classes), func(top string) int { return t.tests[top] })
}

func (t *firstTrace) contextsOf(classes []string) []int {
	return lo.FlatMap(topsOf(classes), func(top string, _ int) []int { return t.classes[top].contexts })
}

// withSharers returns some of a group's classes with all others that share a Spring context with them.
func (t *firstTrace) withSharers(classes, all []string) []string {
	for {
		tops, contexts := topsOf(classes), t.contextsOf(classes)
		if len(contexts) == 0 {
			return classes
		}
		wider := lo.Filter(all, func(class string, _ int) bool {
			return slices.Contains(tops, outermost(class)) || lo.Some(contexts, t.classes[outermost(class)].contexts)
		})
		if len(wider) == len(classes) {
			return classes
		}
		classes = wider
	}
}

// repaysProbe reports whether some classes take much less time than the whole group, which the judge would otherwise run.
func (t *firstTrace) repaysProbe(classes []string) bool {
	took := func(tops []string) time.Duration {
		return lo.SumBy(tops, func(top string) time.Duration { return t.classes[top].took })
	}
	return 3*took(topsOf(classes)) < 2*took(lo.Keys(t.classes))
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
	state, known = k.states[strings.Join(classes, " ")]
	return state, known
}

func (k *knowledge) noteState(classes []string, state string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.states[strings.Join(classes, " ")] = state
}
