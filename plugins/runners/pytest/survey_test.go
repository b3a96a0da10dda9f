package pytest

import (
	"maps"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/gotool/fixture"
	"github.com/cupel/cupel/plugins/internal/pyenv/pytesting"
	"github.com/cupel/cupel/plugins/internal/testcheck"
)

func TestAUnittestClassAloneDisturbsNothing(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/disturbing.txtar"))
	path, err := prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{Plan: []int{}}})
	testcheck.Must(t, err)
	started, err := path.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	_, err = started.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	got := slices.Sorted(maps.Keys(started.(*worker).survey.Load().disturbing))
	if !slices.Equal(got, []string{"test_classes.py::Second::test_appends"}) {
		t.Errorf("these change shared state: %q", got)
	}
}
