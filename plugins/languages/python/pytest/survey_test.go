package pytest

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

// surveyed returns a worker for real tests, and what their traced trial gave.
func surveyed(t *testing.T, archive string) (*worker, *engine.TestRun) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, archive))
	path, err := prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{Plan: []int{}}})
	testcheck.Must(t, err)
	started, err := path.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	traced, err := started.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	return started.(*worker), traced
}

func TestOnlyKnownCallsAreContained(t *testing.T) {
	w, traced := surveyed(t, "testdata/calls.txtar")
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
	_, traced := surveyed(t, "testdata/calls.txtar")
	first := traced.Tests[0]
	fixture.Expect(t, []any{first.File, first.Line, first.EndLine}, "test_calls.py", 18, 20)
}

func TestAUnittestClassAloneDisturbsNothing(t *testing.T) {
	w, _ := surveyed(t, "testdata/disturbing.txtar")
	got := slices.Sorted(maps.Keys(w.survey.Load().disturbing))
	if !slices.Equal(got, []string{"test_classes.py::Second::test_appends"}) {
		t.Errorf("these change shared state: %q", got)
	}
}
