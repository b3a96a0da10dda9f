package mutate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestAFlakyTestKillsOnlyWhatItAlwaysFails(t *testing.T) {
	t.Parallel()
	flaky := "a check:1"
	for function := range 30 {
		flaky += fmt.Sprint(" touch:", function+1)
	}
	analysis := newProject(t, "f"+strings.Repeat("; f", 29), flaky+" flaky; a check:2").judge(t, Method{})
	testcheck.Equal(t, detected(analysis), append([]bool{true, true}, make([]bool, 28)...))
	mentions(t, analysis.Notes, "sometimes fail without any mutant, so they kill only what they fail every time: t1.")
}

// The test fails thrice with the first mutant by chance, and is found out at the second.
func TestKillsAreJudgedAgainOnceTheirTestProvesFlaky(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		method Method
		tests  string
		want   []string
	}{
		"fast":              {Method{}, "a touch:1 touch:2", []string{"Survived", "Survived"}},
		"reference":         {Method{Reference: true}, "a touch:1 touch:2", []string{"Survived", "Survived"}},
		"broken by weaving": {Method{}, "a woven; a", []string{"NoCoverage slowly", "NoCoverage slowly"}},
	} {
		project, chances := newProject(t, "f; f", test.tests), map[int]string{0: "...x", 1: "xxx", 2: "x."}
		if name == "fast" {
			chances[0] = "..x"
		}
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			if left := chances[asked.Mutant]; left != "" && (name != "broken by weaving" || !asked.Woven) {
				if chances[asked.Mutant] = left[1:]; left[0] == 'x' {
					fail(run, "t1")
				}
			}
			return nil
		}
		analysis := project.judge(t, test.method)
		testcheck.Equal(t, verdicts(analysis), test.want)
		if !slices.Contains(project.progress, 2) || slices.Max(project.progress) > 2 || slices.IsSorted(project.progress) {
			t.Errorf("%s: the progress was %v", name, project.progress)
		}
	}
}

func TestATestThatFailsOnceInTheBaselineIsDistrusted(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a check:1 touch:2 1ms; a touch:2 2ms; a 1s")
	project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
		if len(project.Runs) == 1 {
			fail(run, "t1")
		}
		return nil
	}
	analysis := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1", "Survived"})
	testcheck.Equal(t, project.runs(of(2)), "2:t2 2:whole")
	mentions(t, analysis.Notes, "every time: t1.")
}

func TestATestThatFailsForReasonsOfItsOwnHidesNoOther(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a 1ms; a check:1 touch:2 1ms")
	project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if asked.Woven && len(project.Runs) > 1 {
			fail(run, "t1")
		}
		return nil
	}
	testcheck.Equal(t, verdicts(project.judge(t, Method{})), []string{"Killed by t2", "Survived"})
}

func TestTestsThatKeepFailingWithoutTheMutantDecideNothing(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a touch:1")
	project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if asked.FailFast {
			run.Failure = &engine.Failure{Kind: engine.Crash}
		}
		return nil
	}
	analysis := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(analysis), []string{"RuntimeError slowly"})
	mentions(t, analysis.Mutants[0].Reason, "keep failing, with the mutant or without")
}

func TestATimeoutThatDoesNotRepeatOnABusyMachineIsNone(t *testing.T) {
	t.Parallel()
	for _, method := range []Method{{}, {Reference: true}} {
		project, late := newProject(t, "f", "a touch:1 1ms"), false
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			switch {
			case asked.Mutant == 1 && !late:
				run.Failure, late = &engine.Failure{Kind: engine.Clock}, true
			case asked.Mutant == 0 && late:
				// The reference path compares with a baseline that this machine ran.
				time.Sleep(150*time.Millisecond + (asked.Timeout/trial.ControlFactor-trial.TimeLimit(0))/2)
			}
			return nil
		}
		testcheck.Equal(t, verdicts(project.judge(t, method)), []string{"Survived"})
	}
}
