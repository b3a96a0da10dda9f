package coverage

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// Expected is how long a trial of some tests should take.
func (m *Map) Expected(tests Batch) time.Duration { return tests.Duration() + m.overhead }

// Trial describes a run of some tests, up to the first failure. The caller adds the mutant.
func (m *Map) Trial(tests Batch) engine.Trial {
	asked := engine.Trial{Whole: tests.Whole() && !tests.Group().partial, FailFast: true, Timeout: trial.TimeLimit(m.Expected(tests))}
	for _, test := range tests {
		asked.Tests = append(asked.Tests, test.ID)
		asked.Steps += test.Steps
	}
	return asked
}

// Control describes a run of some tests without a mutant.
func (m *Map) Control(tests Batch) engine.Trial {
	asked := m.Trial(tests)
	asked.Timeout *= trial.ControlFactor
	return asked
}

// FailedTest returns the outermost test that a run's first failure belongs to, or nil.
func (m *Map) FailedTest(run trial.Result) *Test {
	failed, _ := run.FirstFailure()
	if failed == nil {
		return nil
	}
	return m.outermost(run, failed)
}

// FailedTests returns the outermost tests that have any of a run's failures.
func (m *Map) FailedTests(run trial.Result) Batch {
	return lo.Uniq(lo.Compact(lo.FilterMap(run.Tests, func(test engine.TestResult, _ int) (*Test, bool) {
		return m.outermost(run, &test), test.Status == engine.TestFailed
	})))
}

func (m *Map) outermost(run trial.Result, failed *engine.TestResult) *Test {
	id, parent := failed.ID, failed.Parent
	for m.ByID[id] == nil && parent != "" {
		outer, _ := lo.Find(run.Tests, func(test engine.TestResult) bool { return test.ID == parent })
		id, parent = parent, outer.Parent
	}
	return m.ByID[id]
}

// NeedsWriting reports whether some test can notice a file's mutants only when they are written into it.
func (m *Map) NeedsWriting(file string) bool { return len(m.BrokenByWeaving)+len(m.readers[file]) > 0 }

// Readers returns the tests that read a file as text. Unless the worker knows better
// their whole groups count, as tests can share what one has read.
func (m *Map) Readers(file string) []Batch {
	return lo.FilterMap(m.readers[file], func(group *Group, _ int) (Batch, bool) { return group.readers, len(group.readers) > 0 })
}

// TestsThatNeedWriting picks those tests.
func (m *Map) TestsThatNeedWriting(file string) engine.Selection {
	ids := slices.Clone(m.BrokenByWeaving)
	for _, tests := range m.Readers(file) {
		for _, test := range tests {
			ids = append(ids, test.ID)
		}
	}
	if len(ids) == len(m.BrokenByWeaving)+len(m.Tests) {
		return engine.Selection{}
	}
	return engine.Selection{IDs: ids}
}

// ReadsAsText reports whether the group of a name reads a file as text.
func (m *Map) ReadsAsText(group, file string) bool {
	return slices.ContainsFunc(m.readers[file], func(reader *Group) bool { return reader.Name == group })
}

// TestsAround picks the test files of the groups that can notice a change in a file, behind a mark.
// It picks all tests where that is not known, or saves nothing.
func (m *Map) TestsAround(mark int, file string) engine.Selection {
	var files []string
	groups := lo.Union(m.GroupsOf(mark), m.readers[file])
	for _, group := range groups {
		files = append(files, lo.UniqMap(group.Tests, func(test *Test, _ int) string { return test.File })...)
	}
	if len(m.BrokenByWeaving) > 0 || len(groups) == len(m.Groups) || slices.Contains(files, "") {
		return engine.Selection{}
	}
	return engine.Selection{Files: lo.Uniq(files)}
}
