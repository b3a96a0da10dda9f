package harness

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

// traceOf returns a worker for real tests, and what their traced trial gave.
func traceOf(t *testing.T, archive string) (*warmWorker, *engine.TestRun) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, archive))
	path, err := Pytest.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{Plan: []int{}}})
	testcheck.Must(t, err)
	started, err := path.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	traced, err := started.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	return started.(*warmWorker), traced
}

func TestOnlyKnownCallsAreContained(t *testing.T) {
	w, traced := traceOf(t, "testdata/calls.txtar")
	w.leftFiles()
	var contained []string
	for _, test := range traced.Tests {
		run, err := w.Run(t.Context(), engine.Trial{Tests: []string{test.ID}, Probe: true, Timeout: time.Minute})
		testcheck.Must(t, err)
		if run.Contained {
			contained = append(contained, test.Name)
		}
	}
	fixture.Expect(t, contained, "test_harmless")
}

func TestATraceSaysWhereEachTestIsDeclared(t *testing.T) {
	_, traced := traceOf(t, "testdata/calls.txtar")
	first := traced.Tests[0]
	fixture.Expect(t, []any{first.File, first.Line, first.EndLine}, "test_calls.py", 18, 20)
}

func TestAUnittestClassAloneDisturbsNothing(t *testing.T) {
	w, _ := traceOf(t, "testdata/disturbing.txtar")
	got := slices.Sorted(maps.Keys(w.baseline.Load().disturbing))
	if !slices.Equal(got, []string{"test_classes.py::Second::test_appends"}) {
		t.Errorf("these change shared state: %q", got)
	}
}

func TestWhereNoServerStartsEachTrialGetsAProcess(t *testing.T) {
	w, traced := traceOf(t, "testdata/disturbing.txtar")
	w.Command = append([]string{"sh", "-c", `"$@" </dev/null`, "sh"}, w.Command...)
	run, err := w.Run(t.Context(), engine.Trial{Tests: []string{traced.Tests[0].ID}})
	testcheck.Must(t, err)
	if _, failure := run.FirstFailure(); failure != nil || run.Ran != 1 || !strings.HasPrefix(run.Note, "pytest could not be kept running") {
		t.Errorf("got %+v", run)
	}
}

func TestAProbeRunsAfterTheTestsThatChangeSharedState(t *testing.T) {
	t.Parallel()
	b := &baseline{disturbing: map[string]bool{"broken": true, "early": true, "late": true}, tests: []engine.TestResult{
		{ID: "broken", Status: engine.TestFailed}, {ID: "first", Reached: []int{3}}, {ID: "early"},
		{ID: "a", Reached: []int{1, 2}}, {ID: "b", Reached: []int{2}}, {ID: "late"},
	}}
	probed := map[string]bool{"first": true, "a": true}
	fixture.Expect(t, b.inContext(1, probed), "a", "early")
	// A test that reaches the mutant has yet to be probed.
	fixture.Expect(t, b.inContext(2, probed))
	// No earlier test changes anything.
	fixture.Expect(t, b.inContext(3, probed))
}
