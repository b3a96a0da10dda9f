package coverage

import (
	"slices"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func reaching(id, group string, reached ...int) engine.TestResult {
	return engine.TestResult{ID: id, Group: group, Reached: reached, Duration: time.Second}
}

func traced(tests ...engine.TestResult) trial.Result {
	return trial.Result{TestRun: &engine.TestRun{Tests: tests}}
}

// numbering gives tests their numbers, after some that have theirs.
func numbering(names ...string) func(schema.TestName) int32 {
	return func(test schema.TestName) int32 {
		if !slices.Contains(names, test.Name) {
			names = append(names, test.Name)
		}
		return int32(slices.Index(names, test.Name))
	}
}

func ids(tests []*Test) (all []string) {
	for _, test := range tests {
		all = append(all, test.ID)
	}
	return all
}

func TestAMapTakesOnlyWhatItCanUseOfATrace(t *testing.T) {
	t.Parallel()
	run := traced(reaching("one", "a", -1, 0, 1, 4), reaching("two", "a", 1), reaching("one", "a", 1, 2),
		engine.TestResult{ID: "row", Group: "a", Parent: "two"}, engine.TestResult{ID: "broken", Group: "b", Status: engine.TestFailed})
	run.Startup, run.Elapsed = map[string][]int{"a": {3, 3, 4, 5}, "b": {3}}, 8*time.Second
	m := New(run, 3, numbering())
	testcheck.Equal(t, ids(m.Tests), []string{"one", "two"})
	testcheck.Equal(t, m.reaching, [][]int32{nil, {0, 1}, {0}, nil})
	testcheck.Equal(t, []int{len(m.starting[3]), len(m.GroupsOf(1)), m.ByID["one"].marks}, []int{1, 1, 2})
	testcheck.Equal(t, m.overhead, 3*time.Second)

	testcheck.Equal(t, m.Expected(m.Tests), 5*time.Second)
	testcheck.Equal(t, m.Trial(m.Tests).Timeout, 25*time.Second)
}

func TestCoveringTestsHaveTheReportsNumbers(t *testing.T) {
	t.Parallel()
	// An earlier suite has named some tests, one of them like a test of this one.
	run := traced(reaching("one", "a", 1), reaching("two", "a", 1), reaching("three", "b", 3))
	run.Startup = map[string][]int{"a": {2, 3}}
	m := New(run, 3, numbering("earlier", "two", "three"))
	for number, want := range map[int][]int32{1: {1, 3}, 2: {3, 1}, 3: {1, 2, 3}} {
		testcheck.Equal(t, m.CoveredBy(number), want)
	}
	testcheck.Equal(t, len(m.GroupsOf(3)), 2)
}

func TestASubtestsFailureBelongsToItsOutermostTest(t *testing.T) {
	t.Parallel()
	m := New(traced(reaching("other", "a"), reaching("table", "a")), 0, numbering())
	row, failed := engine.TestResult{ID: "row", Parent: "table"}, func(id, parent string) engine.TestResult {
		return engine.TestResult{ID: id, Parent: parent, Status: engine.TestFailed}
	}
	for _, test := range []struct {
		run  trial.Result
		want *Test
	}{
		{traced(row, failed("cell", "row")), m.ByID["table"]},
		{traced(reaching("other", "a"), row, failed("cell", "row")), m.ByID["table"]},
		{traced(failed("row", "table")), m.ByID["table"]},
		{traced(failed("table", "other")), m.ByID["table"]},
		{traced(reaching("other", "a"), failed("new", "")), nil},
		{traced(row), nil},
	} {
		if got := m.FailedTest(test.run); got != test.want {
			t.Errorf("%v: %v", test.run.Tests, got)
		}
	}
}

func TestACacheFillerIsTheFirstEarlierTestOfTheGroupToRunTheCode(t *testing.T) {
	t.Parallel()
	m := New(traced(
		reaching("foreign", "b", 1), reaching("first", "a", 2, 5), reaching("second", "a", 1, 2), reaching("third", "a", 1, 3),
		reaching("subject", "a", 3), reaching("later", "a", 4),
	), 5, numbering())
	alone := traced(reaching("subject", "a", 6, 3, 4, 1), reaching("row", "a", 2, 5))
	alone.Tests[1].Parent = "subject"
	testcheck.Equal(t, ids(m.CacheFillers(m.ByID["subject"], alone)), []string{"second", "first"})
}

func TestBatchesKeepTheSuitesOrderWithinTheLikeliestGroupFirst(t *testing.T) {
	t.Parallel()
	tests := New(traced(reaching("a1", "a"), reaching("a2", "a"), reaching("b1", "b"), reaching("b2", "b")), 0, numbering()).Tests
	var got [][]string
	for _, batch := range InBatches([]*Test{tests[3], tests[1], tests[2], tests[0]}) {
		got = append(got, ids(batch))
	}
	testcheck.Equal(t, got, [][]string{{"b1", "b2"}, {"a1", "a2"}})
}

func TestNoiseInATestsTimeSeldomChangesItsCost(t *testing.T) {
	t.Parallel()
	for milliseconds, want := range map[time.Duration]float64{0: 1, 25: 1, 26: 4, 100: 4, 101: 16, 400: 16, 401: 64} {
		testcheck.Equal(t, cost(milliseconds*time.Millisecond), want)
	}
}

func TestAKillerOfANeighbourOrANamesakeGoesFirst(t *testing.T) {
	t.Parallel()
	result := func(name, file string, reached ...int) engine.TestResult {
		return engine.TestResult{ID: name, File: file, Reached: reached}
	}
	m := New(trial.Result{TestRun: &engine.TestRun{Startup: map[string][]int{"": {2}}, Tests: []engine.TestResult{
		result("plain", "a_test.go", 1), result("beside", "x/url_test.go", 1), result("test_parse_url", "a_test.go", 1),
		result("far", "a_test.go", 1), result("near", "a_test.go", 1), result("elsewhere", "a_test.go", 3),
	}}}, 3, numbering())
	order := func(mark int, killers []Kill) []string {
		return ids(m.Rank(Site{File: "net/url.go", Function: "Client.ParseURL", Line: 50, Mark: mark}, killers))
	}
	killers := []Kill{{10, m.ByID["elsewhere"]}, {90, m.ByID["far"]}, {49, m.ByID["near"]}}
	testcheck.Equal(t, order(1, nil), []string{"test_parse_url", "beside", "plain", "far", "near"})
	testcheck.Equal(t, order(1, killers), []string{"near", "far", "test_parse_url", "beside", "plain"})
	// At start-up, any test of the group can see it.
	testcheck.Equal(t, order(2, killers), []string{"near", "far", "elsewhere"})
}
