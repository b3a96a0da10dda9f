package worker

import (
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// twoGroups took ten seconds, four of them in its tests.
func twoGroups() Baseline {
	return NewBaseline([]engine.TestResult{
		{Group: "a", Duration: time.Second, Steps: 100}, {Group: "a", Duration: time.Second, Steps: 200},
		{Group: "b", Duration: 2 * time.Second, Steps: 250},
	}, 10*time.Second, 7)
}

func TestTheBudgetIsAsThePackageCommentSays(t *testing.T) {
	t.Parallel()
	b, trial := twoGroups(), engine.Trial{Mutant: 1, Tests: []string{"x"}, Steps: 100, Timeout: time.Second}
	testcheck.Equal(t, b.Request(trial, 1000).StepLimit, 50*(100+7)+2*300+1000)
	testcheck.Equal(t, b.Request(b.Widen(trial, nil), 1000).StepLimit, 50*(300+7)+2*300+1000)
	testcheck.Equal(t, b.Request(b.Rehearsal(), 1000).StepLimit, 0)
	for from, seconds := range map[StartPoint]time.Duration{Loaded: 1, Configured: 1 + 3*3, Started: 1 + 3*3, NewProcess: 1 + 3*3 + 2*6} {
		testcheck.Equal(t, b.TimeLimit(trial, from), seconds*time.Second)
	}
	testcheck.Equal(t, new(Baseline).TimeLimit(trial, NewProcess), trial.Timeout)
}

func TestAMutantStartsBeforeItsFirstUse(t *testing.T) {
	t.Parallel()
	b := twoGroups()
	b.ReachedAfter(NewProcess, []int{1})
	b.ReachedAfter(Configured, []int{1, 2, 3})
	b.ReachedAfter(Started, []int{2})
	for mark, want := range map[int]StartPoint{1: NewProcess, 2: Started, 3: Configured, 4: Loaded} {
		testcheck.Equal(t, b.StartPoint(mark), want)
	}
}

func TestAShortcutIsRehearsedOnceInATidyWorkspace(t *testing.T) {
	t.Parallel()
	workspace := fixture.Parse(t, "-- a --\n").Suite().Workspace
	litter := func() (wasTidy bool) {
		littered, _ := afero.Exists(workspace.Fs(), "litter")
		testcheck.Must(t, workspace.Write("litter", nil))
		return !littered
	}
	var rehearsals Rehearsals
	if _, known := rehearsals.Known("good"); known {
		t.Error("a shortcut is known before its rehearsal")
	}
	litter()
	testcheck.Equal(t, rehearsals.Trusted("good", workspace, litter), true)
	testcheck.Equal(t, litter(), true)
	testcheck.Equal(t, rehearsals.Trusted("bad", workspace, func() bool { return false }), false)
	for shortcut, want := range map[string]bool{"good": true, "bad": false} {
		trusted, known := rehearsals.Known(shortcut)
		again := rehearsals.Trusted(shortcut, workspace, func() bool { return !want })
		if !known || trusted != want || again != want {
			t.Errorf("%s: known %t, trusted %t and then %t", shortcut, known, trusted, again)
		}
	}
}
