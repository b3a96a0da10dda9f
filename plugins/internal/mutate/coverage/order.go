package coverage

import (
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// Mentions has, by a shared variable's name, the marks of the function bodies that name it.
type Mentions map[string][]int

var identifier = regexp.MustCompile(`[\pL\pN_]+`)

// Mentions looks for the variables that tests assign to in some bodies.
func (m *Map) Mentions(bodies []engine.Body, tree engine.Tree) Mentions {
	found := Mentions{}
	for _, group := range m.Groups {
		for variable := range group.writers {
			found[variable] = nil
		}
	}
	if len(found) == 0 {
		return nil
	}
	for file, own := range lo.GroupBy(bodies, func(body engine.Body) string { return body.File }) {
		text, _ := tree.ReadFile(file) // A file that can't be read names nothing.
		for _, body := range own {
			for _, word := range lo.Uniq(identifier.FindAllString(string(lo.Slice(text, body.Start, body.End)), -1)) {
				if marks, assigned := found[word]; assigned {
					found[word] = append(marks, body.Mark)
				}
			}
		}
	}
	return found
}

// LastWriters returns, for each shared variable that a test's code may read, the test that assigns to it last before.
func (m *Map) LastWriters(subject *Test, mentions Mentions) (last Batch) {
	for variable, writers := range subject.Group.writers {
		earlier, _ := slices.BinarySearchFunc(writers, subject, InSuiteOrder)
		if earlier > 0 && slices.ContainsFunc(mentions[variable], func(mark int) bool { return m.reaches(subject, mark) }) {
			last = append(last, writers[earlier-1])
		}
	}
	return last
}

// CacheFillers returns the earlier tests that, in the suite, run the code which a test
// has to run itself when it is alone.
func (m *Map) CacheFillers(subject *Test, alone trial.Result) Batch {
	return lo.Uniq(lo.Compact(m.earlierToReach(subject, m.further(subject, alone))))
}

// earlierToReach has, for each mark, the first test of a group to reach it before the subject, or nil.
func (m *Map) earlierToReach(subject *Test, marks []int) Batch {
	return lo.Map(marks, func(mark, _ int) *Test {
		first, _ := lo.Find(m.Covering(mark), func(test *Test) bool { return test.Group == subject.Group && test.Place < subject.Place })
		return first
	})
}

// ActsAsInSuite reports whether a test reaches the same marks in a trace of fewer tests. If it only
// goes on into code that earlier tests run, it is taken to have missed a cache.
func (m *Map) ActsAsInSuite(test *Test, fewer trial.Result) bool {
	if further := m.further(test, fewer); len(further) > 0 {
		return !slices.Contains(m.earlierToReach(test, further), nil)
	}
	return m.ReachesAll(test, m.reachedBy(test, fewer))
}

// further returns the marks that a test reaches in a trace, and not in the suite. What runs at start-up may be put off until a test needs it.
func (m *Map) further(test *Test, run trial.Result) []int {
	return slices.DeleteFunc(m.reachedBy(test, run), func(mark int) bool { return !m.knows(mark) || m.reaches(test, mark) || m.AtStartup(mark, test.Group) })
}

func (m *Map) reachedBy(test *Test, run trial.Result) (marks []int) {
	for _, result := range run.Tests {
		if m.outermost(run, &result) == test {
			marks = append(marks, result.Reached...)
		}
	}
	return marks
}

// ReachesAll reports whether some marks include all that a test reaches in the suite.
func (m *Map) ReachesAll(test *Test, marks []int) bool {
	return lo.CountBy(lo.Uniq(marks), func(mark int) bool { return m.knows(mark) && m.reaches(test, mark) }) == test.marks
}
