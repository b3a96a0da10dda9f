package mutate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func failWith(kind engine.FailureKind, run *engine.TestRun) {
	run.Failure = &engine.Failure{Kind: kind}
}

// Each row is all runs after the baseline, with the mutant and without.
func TestAFailureIsCheckedAsFarAsItsTestsAreInDoubt(t *testing.T) {
	t.Parallel()
	const pair, idle = "a touch:1 1ms; a touch:1 2ms", "; a 20ms; a 20ms"
	refuse := func(when func(toy.Run) bool) func(toy.Run, *engine.TestRun) error {
		return func(asked toy.Run, _ *engine.TestRun) error {
			if asked.Woven && when(asked) {
				return errors.New("confused")
			}
			return nil
		}
	}
	inCompany := func(change func(*engine.TestRun)) func(toy.Run, *engine.TestRun) error {
		return func(asked toy.Run, run *engine.TestRun) error {
			if asked.Mutant == 1 && len(asked.Tests) > 1 {
				change(run)
			}
			return nil
		}
	}
	const slowly = " 0:= 1:="
	for name, test := range map[string]struct {
		tests  string
		meddle func(toy.Run, *engine.TestRun) error
		want   string
	}{
		"a lone test is its own prerequisite": {"a check:1", nil, "1:whole 1:whole 1:whole 0:whole Killed by t1"},
		"a tiny group is repeated whole":      {"a 1ms; a check:1 1ms", nil, "1:whole 1:whole 1:whole 0:whole Killed by t2"},
		"in a larger one, the killer is":      {"a touch:1 1ms; a check:1 9ms", nil, "0:t1~ 1:t1 1:whole 0:t2~ 1:t2 1:t2 1:t2 0:t2 Killed by t2"},
		"a later group is tried too":          {"a touch:1 1ms; b check:1 2ms", nil, "1:whole 1:whole 1:whole 1:whole 0:whole Killed by t2"},
		"so is one after a cleared group":     {"a touch:1 1ms; a 9ms; b fill:1 1ms; b peek:1 9ms", nil, "0:t1~ 1:t1? 1:t3? 1:whole 0:t4~ 1:t4 1:whole 1:whole 0:whole Killed by t4"},
		"prerequisites that fail are dropped": {"a give 9ms; a need fill:2 9ms; a fill:2 check:1 1ms", nil, "0:t3~ 0:t2,t3~ 1:t3? 1:whole 1:whole 1:whole 0:whole Killed by t3"},
		"a crash counts against the group":    {pair + idle, inCompany(func(run *engine.TestRun) { failWith(engine.Crash, run) }), "0:t1~ 1:t1 1:t1,t2? 1:whole 1:whole 1:whole 0:whole Killed"},
		"an early timeout is repeated":        {"a touch:1 1ms; a touch:1 1h; a touch:1 2h; a 9h", inCompany(func(run *engine.TestRun) { failWith(engine.Clock, run) }), "0:t1~ 1:t1 1:t1,t2,t3? 0:t1,t2,t3 1:t1,t2,t3 Timeout"},
		"a test that runs less alone opens its group": {pair + idle, func(asked toy.Run, run *engine.TestRun) error {
			if asked.Trace && slices.Equal(asked.Tests, []string{"t2"}) {
				run.Tests = []engine.TestResult{{ID: "row"}, {ID: "t2", Reached: []int{1, 2, 99}}}
			}
			return nil
		}, "0:t1~ 1:t1 1:t1,t2? 0:t2~ 1:whole Survived"},
		"so does one that fails alone": {pair + idle, func(asked toy.Run, run *engine.TestRun) error {
			if asked.Trace && len(asked.Tests) == 1 {
				fail(run, "t2")
			}
			return nil
		}, "0:t1~ 1:t1 1:t1,t2? 0:t2~ 1:whole Survived"},
		"or one that can't be traced": {pair + idle, refuse(func(asked toy.Run) bool { return asked.Trace && slices.Contains(asked.Tests, "t2") }), "0:t1~ 1:t1 1:t1,t2? 0:t2~ 1:whole Survived"},
		"independent tests clear it":  {pair + idle, nil, "0:t1~ 1:t1 1:t1,t2? 0:t2~ Survived"},
		"trouble with picked tests":   {pair + idle, refuse(func(asked toy.Run) bool { return asked.Probe }), "0:t1~ 1:t1 1:t1,t2?" + slowly + " Survived slowly"},
		"trouble with the group":      {"a fill:1 1ms" + idle, refuse(func(asked toy.Run) bool { return asked.Whole }), "0:t1~ 1:t1? 1:whole" + slowly + " Survived slowly"},
		"trouble with the killer alone": {"a touch:1 1ms; a check:1 9ms", refuse(func(asked toy.Run) bool { return asked.Mutant == 1 && slices.Equal(asked.Tests, []string{"t2"}) }),
			"0:t1~ 1:t1 1:whole 0:t2~ 1:t2" + slowly + " 1:= 1:= 0:= Killed by t2 slowly"},
		"a control that times out too": {"a touch:1", func(asked toy.Run, run *engine.TestRun) error {
			if asked.Woven && !asked.Trace {
				failWith(engine.Clock, run)
			}
			return nil
		}, "1:whole 0:whole" + slowly + " Survived slowly"},
	} {
		project := newProject(t, "f; f", test.tests)
		project.Meddle = test.meddle
		analysis, err := project.measure(t, func(analysis *Analysis) error { return analysis.Test(t.Context(), analysis.Mutants[:1], Method{}) })
		testcheck.Must(t, err)
		project.Runs = project.Runs[1:]
		if got := project.runs(nil) + " " + verdicts(analysis)[0]; got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestTheKillerOfOneMutantIsTriedFirstOnTheNextOfItsFunction(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f", "a touch:1 touch:2 touch:3 1ms; a check:1 check:2 check:3 2ms; a 1s")
	analysis, err := project.measure(t, func(analysis *Analysis) error {
		for _, mutant := range analysis.Mutants {
			mutant.Function = "f"
		}
		return analysis.Test(t.Context(), analysis.Mutants, Method{})
	})
	testcheck.Must(t, err)
	testcheck.Equal(t, project.runs(of(3)), "3:t2")
	testcheck.Equal(t, detected(analysis), []bool{true, true, true})
}

func TestATestThatWritesAFileOpensItsGroup(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a touch:1 1ms; a 1s")
	project.Meddle = func(asked toy.Run, _ *engine.TestRun) error {
		if asked.Probe {
			copies, _ := filepath.Glob(filepath.Join(project.Cache, "projects/*/w000/tree/*"))
			return os.WriteFile(filepath.Join(copies[0], "left"), nil, 0o644)
		}
		return nil
	}
	project.judge(t, Method{})
	testcheck.Equal(t, project.runs(of(1)), "1:t1? 1:whole")
}

func TestAnInterruptionOnTheReferencePathJudgesNothingMore(t *testing.T) {
	t.Parallel()
	for _, run := range []int{2, 3} {
		project := newProject(t, "f", "a check:1")
		ctx, stop := context.WithCancel(t.Context())
		project.Meddle = func(toy.Run, *engine.TestRun) error {
			if len(project.Runs) == run {
				stop()
				return errors.New("it was killed")
			}
			return nil
		}
		analysis, err := project.measure(t, func(analysis *Analysis) error { return analysis.Test(ctx, analysis.Mutants, Method{Reference: true}) })
		stop()
		testcheck.Equal(t, append([]string{fmt.Sprint(err)}, verdicts(analysis)...), []string{"context canceled", "Pending"})
	}
}

func TestTheReferencePathDoesNotCheckEveryKill(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f", "a check:1 check:2 check:3")
	project.judge(t, Method{Reference: true})
	testcheck.Equal(t, project.runs(nil), "0:= 1:= 1:= 1:= 0:= 2:= 2:= 0:= 3:=")
	if limit := project.Runs[1].Timeout; limit <= trial.TimeLimit(0) {
		t.Errorf("the limit of %s leaves out the suite's own time", limit)
	}
}
