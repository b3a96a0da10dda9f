package mutate

import (
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testcheck"
	"github.com/cupel/cupel/schema"
)

func reaching(id, group string, reached ...int) engine.TestResult {
	return engine.TestResult{ID: id, Group: group, Reached: reached, Duration: time.Second}
}

func traced(tests ...engine.TestResult) trialRun {
	return trialRun{TestRun: &engine.TestRun{Tests: tests}}
}

func ids(tests []*test) (all []string) {
	for _, test := range tests {
		all = append(all, test.ID)
	}
	return all
}

func TestAnAtlasTakesOnlyWhatItCanUseOfATrace(t *testing.T) {
	t.Parallel()
	run := traced(reaching("one", "a", -1, 0, 1, 4), reaching("two", "a", 1), reaching("one", "a", 1, 2),
		engine.TestResult{ID: "row", Group: "a", Parent: "two"}, engine.TestResult{ID: "upset", Group: "b", Status: engine.TestFailed})
	run.Startup, run.elapsed = map[string][]int{"a": {3, 3, 4, 5}, "b": {3}}, 8*time.Second
	atlas := newAtlas(run, 3, new(testNames))
	testcheck.Equal(t, ids(atlas.tests), []string{"one", "two"})
	testcheck.Equal(t, atlas.reaching, [][]int32{nil, {0, 1}, {0}, nil})
	testcheck.Equal(t, []int{len(atlas.starting[3]), len(atlas.groupsOf(1)), atlas.byID["one"].reach}, []int{1, 1, 2})
	testcheck.Equal(t, atlas.overhead, 3*time.Second)

	h := &hearing{bench: &bench{campaign: &campaign{atlas: atlas}}}
	testcheck.Equal(t, h.experiment(atlas.tests).expected, 5*time.Second)
	testcheck.Equal(t, h.trialOf(nil, atlas.tests).Timeout, 25*time.Second)
}

func TestCoveringTestsHaveTheSurveysNumbers(t *testing.T) {
	t.Parallel()
	// An earlier suite has named some tests, one of them like a test of this one.
	var names testNames
	for _, name := range []string{"earlier", "two", "three"} {
		names.indexOf(schema.TestName{Name: name})
	}
	run := traced(reaching("one", "a", 1), reaching("two", "a", 1), reaching("three", "b", 3))
	run.Startup = map[string][]int{"a": {2, 3}}
	atlas := newAtlas(run, 3, &names)
	testcheck.Equal(t, len(names.list), 4)
	for number, want := range map[int][]int32{1: {1, 3}, 2: {3, 1}, 3: {1, 2, 3}} {
		testcheck.Equal(t, atlas.coveredBy(number), want)
	}
	testcheck.Equal(t, len(atlas.groupsOf(3)), 2)
}

func TestASubtestsFailureBelongsToItsOutermostTest(t *testing.T) {
	t.Parallel()
	atlas := newAtlas(traced(reaching("other", "a"), reaching("table", "a")), 0, new(testNames))
	row, failed := engine.TestResult{ID: "row", Parent: "table"}, func(id, parent string) engine.TestResult {
		return engine.TestResult{ID: id, Parent: parent, Status: engine.TestFailed}
	}
	for _, test := range []struct {
		run  trialRun
		want *test
	}{
		{traced(row, failed("cell", "row")), atlas.byID["table"]},
		{traced(reaching("other", "a"), row, failed("cell", "row")), atlas.byID["table"]},
		{traced(failed("row", "table")), atlas.byID["table"]},
		{traced(failed("table", "other")), atlas.byID["table"]},
		{traced(reaching("other", "a"), failed("new", "")), nil},
		{traced(row), nil},
	} {
		if got := atlas.culprit(test.run); got != test.want {
			t.Errorf("%v: %v", test.run.Tests, got)
		}
	}
}

func TestAWarmerIsTheFirstEarlierTestOfTheGroupToRunTheCode(t *testing.T) {
	t.Parallel()
	atlas := newAtlas(traced(
		reaching("foreign", "b", 1), reaching("first", "a", 2, 5), reaching("second", "a", 1, 2), reaching("third", "a", 1, 3),
		reaching("subject", "a", 3), reaching("later", "a", 4),
	), 5, new(testNames))
	alone := traced(reaching("subject", "a", 6, 3, 4, 1), reaching("row", "a", 2, 5))
	testcheck.Equal(t, ids(atlas.warmers(atlas.byID["subject"], alone)), []string{"first", "second"})
}

func TestBatchesKeepTheSuitesOrderWithinTheLikeliestGroupFirst(t *testing.T) {
	t.Parallel()
	tests := newAtlas(traced(reaching("a1", "a"), reaching("a2", "a"), reaching("b1", "b"), reaching("b2", "b")), 0, new(testNames)).tests
	var got [][]string
	for _, batch := range inBatches([]*test{tests[3], tests[1], tests[2], tests[0]}) {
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
