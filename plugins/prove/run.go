package prove

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

// A key names a test, or with an empty id a file, or with neither a whole suite.
type key struct {
	suite    int
	file, id string
}

func (h *history) key() key {
	if h.root == "" {
		return key{suite: h.suite, file: h.file}
	}
	return key{suite: h.suite, id: h.id}
}

// A run is what all suites gave in one world, once.
type run struct {
	// tests name what ran, in order, and each file or suite that failed as a whole.
	tests    []history
	outcomes map[key]outcome
	// took has the times of the outermost tests.
	took map[key]time.Duration
	// only, unless it is nil, has the outermost tests that it was to run, with their files.
	only map[key]string
}

func (h *history) rootKey() key { return key{suite: h.suite, id: h.root} }

func (r *run) timeWithout(tests map[key]string) time.Duration {
	return lo.Sum(lo.Values(lo.OmitByKeys(r.took, lo.Keys(tests))))
}

// spares reports whether a test was left out, to save its time.
func (r *run) spares(test *history) bool {
	return r.only != nil && test.root != "" && !lo.HasKey(r.only, test.rootKey())
}

func (r *run) put(test history, result outcome) {
	if r.outcomes == nil {
		r.outcomes, r.took = map[key]outcome{}, map[key]time.Duration{}
	}
	if _, seen := r.outcomes[test.key()]; !seen {
		r.tests, r.outcomes[test.key()] = append(r.tests, test), result
	}
}

func (r *run) add(suite int, testRun *engine.TestRun, lab *lab) {
	parents, hasFailedChild := map[string]string{}, map[string]bool{}
	for _, test := range testRun.Tests {
		parents[test.ID] = test.Parent
		hasFailedChild[test.Parent] = hasFailedChild[test.Parent] || test.Status == engine.TestFailed
	}
	for _, test := range testRun.Tests {
		result := outcome{status: status(test.Status)}
		if test.Status == engine.TestFailed {
			// A failure that the runner can't describe proves nothing.
			result = lab.classify(cmp.Or(test.Failure, &engine.Failure{}))
			if hasFailedChild[test.ID] && result.status != timeout {
				result = outcome{status: subtest}
			}
		}
		next := history{
			suite: suite, id: test.ID, root: test.ID,
			name: cmp.Or(test.Name, test.ID), file: test.File, line: test.Line, endLine: test.EndLine,
		}
		for parent := test.Parent; parent != "" && !slices.Contains(next.parents, parent); parent = parents[parent] {
			next.parents, next.root = append(next.parents, parent), parent
		}
		if r.put(next, result); test.Parent == "" {
			r.took[next.key()] = test.Duration
		}
	}
}

// blame records the failure of a file, or of the whole suite, and reports whether there is one.
func (r *run) blame(suite int, file string, failure *engine.Failure, lab *lab) bool {
	if failure == nil {
		return false
	}
	result := lab.classify(failure)
	// Only a test's own failure is evidence.
	if result.status == assertion || result.status == crash || result.status == testCrash {
		result.status = notRun
	}
	result.signature, result.borrowed = "", true
	r.put(history{suite: suite, file: file, name: cmp.Or(file, "The test run")}, result)
	return true
}

func (r *run) hung() bool {
	return slices.ContainsFunc(r.tests, func(test history) bool { return test.root == "" && r.outcomes[test.key()].status == timeout })
}

// outcomeOf says what became of a test, also of one that the run does not have.
// A nil run knows nothing.
func (r *run) outcomeOf(test *history) outcome {
	if r == nil {
		return outcome{status: notRun, borrowed: true}
	}
	if result, ran := r.outcomes[test.key()]; ran {
		return result
	}
	if test.root == "" {
		return outcome{status: passed}
	}
	for _, parent := range test.parents {
		switch result := r.outcomes[key{suite: test.suite, id: parent}]; result.status {
		case "", passed:
		case skipped, missingName, timeout:
			return outcome{status: result.status, message: result.message, borrowed: true}
		default:
			return outcome{status: notRun, message: result.message, borrowed: true}
		}
	}
	for _, whole := range r.tests {
		if whole.root == "" && whole.suite == test.suite && (whole.file == test.file || whole.file == "" || test.file == "") {
			return r.outcomes[whole.key()]
		}
	}
	return outcome{status: absent}
}

// collate gives each test that any run had its outcome in all of them.
func collate(before, after []*run) []*history {
	var tests []*history
	seen := map[key]bool{}
	for _, source := range slices.Concat(after, before) {
		for _, test := range source.tests {
			if seen[test.key()] {
				continue
			}
			seen[test.key()] = true
			for _, run := range before {
				if test.spared = test.spared || run.spares(&test); !test.spared {
					test.before = append(test.before, run.outcomeOf(&test))
				}
			}
			for _, run := range after {
				if !run.spares(&test) {
					test.after = append(test.after, run.outcomeOf(&test))
				}
			}
			tests = append(tests, &test)
		}
	}
	return tests
}

// classify turns a runner's failure into an outcome.
func (l *lab) classify(failure *engine.Failure) outcome {
	result := outcome{status: testCrash, message: strings.ReplaceAll(failure.Message, l.workspace.Dir+string(os.PathSeparator), "")}
	if len(failure.Stack) > 0 {
		result.at = fmt.Sprintf("%s:%d", failure.Stack[0].File, failure.Stack[0].Line)
	}
	// A test can catch the error of a missing name, and fail with an assertion about it.
	name, _ := missing.Name(l.change.plugins.Languages, failure.Message)
	switch {
	case failure.Kind == engine.Clock || failure.Kind == engine.Endless:
		result.status = timeout
	case failure.Kind == engine.Missing || l.change.introduces(name):
		result.status = missingName
	case failure.Kind == engine.Build:
		result.status = unbuilt
	case failure.Kind == engine.Assertion:
		result.status = assertion
	case failure.Kind == engine.Crash && len(failure.Stack) > 0 && l.change.sorter.UnderTest(failure.Stack[0].File) && !l.inTestCode(failure.Stack[0]):
		result.status = crash
	}
	result.signature = signature(result.message, l.workspace.Temp, l.workspace.Scratch)
	// Endless recursion runs out of stack at any of its lines.
	if !overflow.MatchString(result.message) {
		result.signature += " " + result.at
	}
	return result
}
