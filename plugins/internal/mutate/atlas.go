package mutate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cupel/cupel/engine"
)

// An atlas is what the traced baseline showed: which tests reach which mutants.
type atlas struct {
	// tests are in the suite's order.
	tests  []*test
	byID   map[string]*test
	groups []*group
	// traced has the tests as the trace gave them, those that failed too.
	traced []engine.TestResult
	// reaching and starting are indexed by a mutant's number or a mark. reaching holds places
	// in tests, and starting the groups that reach it outside any test.
	reaching [][]int32
	starting [][]*group
	// overhead is what a group's run costs beyond its tests.
	overhead time.Duration
	// upset has the IDs of the tests that fail in the woven program alone.
	upset []string
	// readers has, by file, the groups that read it as text.
	readers map[string][]*group
	// sameNumbers says that places in tests are also the survey's test numbers.
	sameNumbers bool
}

// A test is one that the fast path can run.
type test struct {
	engine.TestResult
	place, number int32
	group         *group
	// reach is the number of mutants that it reaches.
	reach int
	// word is its name, for comparing with a function's.
	word string

	recipeOnce sync.Once
	recipe     batch
	// steady is 1 once it has been seen to do apart from its group what it does within it, and -1 if it does not.
	steady atomic.Int32
}

// A group is tests that share a process.
type group struct {
	name  string
	tests batch
	// partial says that some of its tests can't run on the fast path.
	partial bool
	numbers []int32
	// roll identifies its tests and how each ended.
	roll [sha256.Size]byte
}

// A batch is tests of one group, in the suite's order.
type batch []*test

func byPlace(a, b *test) int { return cmp.Compare(a.place, b.place) }

func (b batch) duration() (total time.Duration) {
	for _, test := range b {
		total += test.Duration
	}
	return total
}

func (b batch) whole() bool { return len(b) == len(b[0].group.tests) }

func newAtlas(run trialRun, lastMark int, names *testNames) *atlas {
	a := &atlas{byID: map[string]*test{}, reaching: make([][]int32, lastMark+1), starting: make([][]*group, lastMark+1), sameNumbers: true}
	groups := map[string]*group{}
	var inOrder []*group
	for _, result := range run.Tests {
		if groups[result.Group] == nil {
			groups[result.Group] = &group{name: result.Group}
			inOrder = append(inOrder, groups[result.Group])
		}
		if result.Parent == "" {
			a.add(result, groups[result.Group], names)
			result.Reached = nil
			a.traced = append(a.traced, result)
		}
	}
	for _, group := range inOrder {
		for _, number := range run.Startup[group.name] {
			if len(group.tests) > 0 && number < len(a.starting) && !slices.Contains(a.starting[number], group) {
				a.starting[number] = append(a.starting[number], group)
			}
		}
	}
	a.groups = inOrder
	a.noteReaders(inOrder, run.Read)
	a.overhead = max(0, run.elapsed-batch(a.tests).duration()) / time.Duration(len(groups))
	return a
}

func (a *atlas) add(result engine.TestResult, group *group, names *testNames) {
	if result.Status == engine.TestFailed {
		a.upset, group.partial = append(a.upset, result.ID), true
		return
	}
	added := a.byID[result.ID]
	if added == nil {
		added = &test{TestResult: result, place: int32(len(a.tests)), number: names.index(&result), group: group, word: plainWord(nameOf(&result))}
		added.Reached, a.sameNumbers = nil, a.sameNumbers && added.number == added.place
		a.tests, a.byID[result.ID] = append(a.tests, added), added
		group.tests, group.numbers = append(group.tests, added), append(group.numbers, added.number)
		group.roll = sha256.Sum256(fmt.Append(group.roll[:], result.ID, result.Status))
	}
	for _, number := range result.Reached {
		if number <= 0 || number >= len(a.reaching) {
			continue
		}
		if at, known := slices.BinarySearch(a.reaching[number], added.place); !known {
			a.reaching[number], added.reach = slices.Insert(a.reaching[number], at, added.place), added.reach+1
		}
	}
}

func (a *atlas) reaches(test *test, number int) bool {
	_, found := slices.BinarySearch(a.reaching[number], test.place)
	return found
}

// covering returns the tests that themselves reach a number.
func (a *atlas) covering(number int) []*test {
	tests := make([]*test, len(a.reaching[number]))
	for i, place := range a.reaching[number] {
		tests[i] = a.tests[place]
	}
	return tests
}

// groupsOf returns the groups in which a number is reached at all.
func (a *atlas) groupsOf(number int) []*group {
	groups := slices.Clone(a.starting[number])
	for _, place := range a.reaching[number] {
		if group := a.tests[place].group; !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (a *atlas) atStartup(mutant *Mutant, group *group) bool {
	return slices.Contains(a.starting[mutant.number], group)
}

// coveredBy returns the numbers of the tests that can see a mutant. Lists are
// shared where they can be, as they are most of a large run's memory.
func (a *atlas) coveredBy(number int) []int32 {
	starting, groups := a.starting[number], a.groupsOf(number)
	switch {
	case len(starting) == 0 && a.sameNumbers:
		return a.reaching[number]
	case len(starting) == 1 && len(groups) == 1:
		return starting[0].numbers
	}
	var numbers []int32
	for _, group := range starting {
		numbers = append(numbers, group.numbers...)
	}
	for _, test := range a.covering(number) {
		numbers = append(numbers, test.number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// culprit returns the test that a failure belongs to, or nil.
func (a *atlas) culprit(run trialRun) *test {
	failed, _ := run.FirstFailure()
	for failed != nil && a.byID[failed.ID] == nil && failed.Parent != "" {
		parent := &engine.TestResult{ID: failed.Parent}
		if at := slices.IndexFunc(run.Tests, func(test engine.TestResult) bool { return test.ID == parent.ID }); at >= 0 {
			parent = &run.Tests[at]
		}
		failed = parent
	}
	if failed == nil {
		return nil
	}
	return a.byID[failed.ID]
}
