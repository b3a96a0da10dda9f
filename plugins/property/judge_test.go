package property

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestTheTestHasTheLastWordOnItsProperties(t *testing.T) {
	t.Parallel()
	type (
		tests    = []engine.TestResult
		ran      = []schema.PropertyTest
		failures = []schema.PropertyFailure
	)
	test := func(id, parent string, status engine.TestStatus, kind engine.FailureKind) engine.TestResult {
		return engine.TestResult{ID: id, Name: id, Parent: parent, Status: status, Failure: &engine.Failure{Kind: kind, Message: "the runner's words\n"}}
	}
	passed := func(id string) engine.TestResult { return test(id, "", engine.TestPassed, "") }
	failed := func(id, parent string) engine.TestResult {
		return test(id, parent, engine.TestFailed, engine.Assertion)
	}
	broke := Check{Test: "a", Examples: 3, Example: "n=0", Error: "wrong"}
	for name, c := range map[string]struct {
		tests  tests
		checks []Check
		want   schema.Property
	}{
		"examples add up, and a test without any is left out": {
			tests{passed("plain"), passed("a"), passed("b")}, []Check{{Test: "a", Examples: 2}, {Test: "a", Examples: 3}, {Test: "b", Examples: 1}},
			schema.Property{Examples: 6, Tests: ran{{Name: "a", Examples: 5}, {Name: "b", Examples: 1}}},
		},
		"a property in no known test goes by its own name": {
			nil, []Check{{Test: "x", Examples: 2}, {Test: "x", Examples: 2}},
			schema.Property{Examples: 4, Tests: ran{{Name: "x", Examples: 4}}},
		},
		"a failure has the example of the property that broke": {
			tests{failed("a", "")}, []Check{broke, {Test: "a", Examples: 1}},
			schema.Property{Examples: 4, Tests: ran{{Name: "a", Examples: 4}}, Failures: failures{{Test: "a", Example: "n=0", Error: "wrong"}}},
		},
		"a test that fails after its property held": {
			tests{failed("a", "")}, []Check{{Test: "a", Examples: 1}},
			schema.Property{Examples: 1, Tests: ran{{Name: "a", Examples: 1}}, Failures: failures{{Test: "a", Error: "the runner's words"}}},
		},
		"a test that expects its property to fail": {
			tests{passed("a")}, []Check{broke}, schema.Property{Examples: 3, Tests: ran{{Name: "a", Examples: 3}}},
		},
		"a test that expects its library to give up": {
			tests{passed("a")}, []Check{{Test: "a", Examples: 1, Problem: "too few"}}, schema.Property{Examples: 1, Tests: ran{{Name: "a", Examples: 1}}},
		},
		"a parent that fails beside a subtest that passed": {
			tests{failed("top", ""), test("a", "top", engine.TestPassed, "")}, nil,
			schema.Property{Incomplete: []string{"top failed outside any property:\nthe runner's words\n"}},
		},
		"a skipped test": {tests{test("a", "", engine.TestSkipped, "")}, []Check{broke}, schema.Property{}},
		"a parent does not repeat its subtest's failure": {
			tests{failed("top", ""), failed("a", "top"), test("b", "top", engine.TestPassed, "")}, []Check{broke},
			schema.Property{Examples: 3, Tests: ran{{Name: "a", Examples: 3}}, Failures: failures{{Test: "a", Example: "n=0", Error: "wrong"}}},
		},
		"a parent's own failure stands beside its subtest's": {
			tests{failed("plain", "a"), failed("a", "")}, []Check{broke},
			schema.Property{
				Examples: 3, Tests: ran{{Name: "a", Examples: 3}}, Failures: failures{{Test: "a", Example: "n=0", Error: "wrong"}},
				Incomplete: []string{"plain failed outside any property:\nthe runner's words\n"},
			},
		},
		"a library that gave up, or a time limit, is no failure": {
			tests{failed("a", ""), test("b", "", engine.TestFailed, engine.Clock)}, []Check{{Test: "a", Problem: "too few valid examples"}, {Test: "b", Examples: 1}},
			schema.Property{Incomplete: []string{"a could not be checked:\ntoo few valid examples", "b could not be checked:\nthe runner's words\n"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testcheck.Equal(t, judge("", &engine.TestRun{Tests: c.tests}, c.checks), c.want)
		})
	}
}

func TestASuiteThatDidNotEndIsIncomplete(t *testing.T) {
	t.Parallel()
	result := judge("rapid", &engine.TestRun{Failure: &engine.Failure{Message: "it does not build"}, Output: "undefined: x\n"}, nil)
	testcheck.Equal(t, result.Incomplete, []string{"the tests did not run to their end: it does not build\nundefined: x"})
}
