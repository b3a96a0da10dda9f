// Package coverage holds what a traced run of the suite showed: which tests reach which marks.
// A mark is a number that woven code reports when it runs: a mutant's own, a watch's or a function body's.
package coverage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// A Map is the coverage of one suite. It never changes.
type Map struct {
	// Tests are those that the fast path can run, in the suite's order.
	Tests  []*Test
	ByID   map[string]*Test
	Groups []*Group
	// Traced has all outermost tests as the trace gave them.
	Traced []engine.TestResult
	// BrokenByWeaving has the IDs of the tests that fail only in the woven program.
	BrokenByWeaving []string

	// reaching and starting are indexed by mark. reaching holds places in Tests, and
	// starting the groups that reach the mark outside any test.
	reaching [][]int32
	starting [][]*Group
	// overhead is what a group's run costs beyond its tests.
	overhead time.Duration
	// readers has, by file, the groups that read it as text.
	readers map[string][]*Group
	// renumbered says that some test's Number is not its Place.
	renumbered bool
}

// A Test is an outermost one that passes, or is skipped, in the woven program.
type Test struct {
	ID, Name, File string
	Duration       time.Duration
	Steps          int64
	Group          *Group
	// Place is its index in Map.Tests, and Number that among the tests of mutation.json.
	Place, Number int32

	// marks counts those that it reaches.
	marks int
	// word is its name, for comparing with a function's.
	word string
}

// A Group is tests that share a process, and so may share state.
type Group struct {
	Name  string
	Tests Batch
	// Digest identifies its tests and how each ended.
	Digest [sha256.Size]byte

	// partial says that some of its tests can't run on the fast path.
	partial bool
	numbers []int32
	// readers are its tests that may see what it reads as text.
	readers Batch
	// writers has, by a shared variable's name, its tests that were seen to assign to it.
	writers map[string]Batch
}

// A Batch is tests of one group, in the suite's order.
type Batch []*Test

// InSuiteOrder compares two tests.
func InSuiteOrder(a, b *Test) int { return cmp.Compare(a.Place, b.Place) }

// Duration is what the tests took in the trace.
func (b Batch) Duration() (total time.Duration) {
	for _, test := range b {
		total += test.Duration
	}
	return total
}

// Group is that of the tests, of which there must be some.
func (b Batch) Group() *Group { return b[0].Group }

// Whole reports whether the tests are all of their group.
func (b Batch) Whole() bool { return len(b) == len(b.Group().Tests) }

// New reads a trace, which must have some test. number gives each test its Number.
func New(trace trial.Result, lastMark int, number func(schema.TestName) int32) *Map {
	m := &Map{
		ByID: map[string]*Test{}, readers: map[string][]*Group{},
		reaching: make([][]int32, lastMark+1), starting: make([][]*Group, lastMark+1),
	}
	groups := map[string]*Group{}
	for _, result := range trace.Tests {
		if groups[result.Group] == nil {
			groups[result.Group] = &Group{Name: result.Group, writers: map[string]Batch{}}
			m.Groups = append(m.Groups, groups[result.Group])
		}
		if result.Parent == "" {
			m.add(result, groups[result.Group], number)
			result.Reached = nil
			m.Traced = append(m.Traced, result)
		}
	}
	for _, group := range m.Groups {
		for _, mark := range trace.Startup[group.Name] {
			if len(group.Tests) > 0 && m.knows(mark) && !m.AtStartup(mark, group) {
				m.starting[mark] = append(m.starting[mark], group)
			}
		}
		if group.readers = group.Tests; trace.Readers[group.Name] != nil {
			group.readers = slices.DeleteFunc(slices.Clone(group.Tests), func(test *Test) bool { return !slices.Contains(trace.Readers[group.Name], test.ID) })
		}
		for _, file := range trace.Read[group.Name] {
			m.readers[file] = append(m.readers[file], group)
		}
	}
	m.overhead = max(0, trace.Elapsed-Batch(m.Tests).Duration()) / time.Duration(len(groups))
	return m
}

func (m *Map) add(result engine.TestResult, group *Group, number func(schema.TestName) int32) {
	if result.Status == engine.TestFailed {
		m.BrokenByWeaving, group.partial = append(m.BrokenByWeaving, result.ID), true
		return
	}
	test := m.ByID[result.ID]
	if test == nil {
		name := trial.NameOf(&result)
		test = &Test{
			ID: result.ID, Name: name, File: result.File, Duration: result.Duration, Steps: result.Steps, Group: group,
			Place: int32(len(m.Tests)), Number: number(schema.TestName{File: result.File, Name: name}), word: plainWord(name),
		}
		m.Tests, m.ByID[test.ID] = append(m.Tests, test), test
		m.renumbered = m.renumbered || test.Number != test.Place
		group.Tests, group.numbers = append(group.Tests, test), append(group.numbers, test.Number)
		group.Digest = sha256.Sum256(fmt.Append(group.Digest[:], result.ID, result.Status))
		for _, variable := range lo.Uniq(result.Assigns) {
			group.writers[variable] = append(group.writers[variable], test)
		}
	}
	for _, mark := range result.Reached {
		if !m.knows(mark) {
			continue
		}
		if at, known := slices.BinarySearch(m.reaching[mark], test.Place); !known {
			m.reaching[mark] = slices.Insert(m.reaching[mark], at, test.Place)
			test.marks++
		}
	}
}

func (m *Map) knows(mark int) bool { return 0 < mark && mark < len(m.reaching) }

func (m *Map) reaches(test *Test, mark int) bool {
	_, found := slices.BinarySearch(m.reaching[mark], test.Place)
	return found
}

// Covering returns the tests that themselves reach a mark.
func (m *Map) Covering(mark int) []*Test {
	tests := make([]*Test, len(m.reaching[mark]))
	for i, place := range m.reaching[mark] {
		tests[i] = m.Tests[place]
	}
	return tests
}

// Starting returns the groups that reach a mark outside any test.
func (m *Map) Starting(mark int) []*Group { return m.starting[mark] }

// AtStartup reports whether a group is one of those.
func (m *Map) AtStartup(mark int, group *Group) bool { return slices.Contains(m.starting[mark], group) }

// GroupsOf returns the groups in which a mark is reached at all.
func (m *Map) GroupsOf(mark int) []*Group {
	groups := slices.Clone(m.starting[mark])
	for _, place := range m.reaching[mark] {
		if group := m.Tests[place].Group; !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// CoveredBy returns the Numbers of the tests that can see a mark. Lists are shared
// where they can be, as they are most of a large run's memory.
func (m *Map) CoveredBy(mark int) []int32 {
	starting := m.starting[mark]
	switch {
	case len(starting) == 0 && !m.renumbered:
		return m.reaching[mark]
	case len(starting) == 1 && len(m.GroupsOf(mark)) == 1:
		return starting[0].numbers
	}
	var numbers []int32
	for _, group := range starting {
		numbers = append(numbers, group.numbers...)
	}
	for _, test := range m.Covering(mark) {
		numbers = append(numbers, test.Number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
