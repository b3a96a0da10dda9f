package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testcheck"
)

// scripted is an experiment whose runs fail (x) or pass (.) as two patterns say, over and
// over. Its log has an M for each run with the mutant, and a c for each without.
func scripted(withMutant, without string) (experiment, *strings.Builder) {
	var log strings.Builder
	return experiment{run: func(_ context.Context, mutated bool, _ time.Duration) (trialRun, error) {
		pattern, letter := without, "c"
		if mutated {
			pattern, letter = withMutant, "M"
		}
		outcome := pattern[strings.Count(log.String(), letter)%len(pattern)]
		log.WriteString(letter)
		run := trialRun{TestRun: &engine.TestRun{}}
		if outcome == '!' {
			return run, errors.New("broken")
		}
		if outcome == 'x' {
			run.Failure = &engine.Failure{}
		}
		return run, nil
	}}, &log
}

func TestASoundKillerIsCheckedEverMoreRarely(t *testing.T) {
	t.Parallel()
	var doubts doubts
	var checks []string
	for kill := 1; kill <= 9; kill++ {
		e, log := scripted("x", ".")
		if found, err := doubts.confirm(t.Context(), e, suspect{"t", "t"}, trialRun{}, kill == 6); found == nil || err != nil {
			t.Fatal(kill, err)
		}
		checks = append(checks, log.String())
	}
	testcheck.Equal(t, checks, []string{"MMc", "Mc", "", "Mc", "", "Mc", "", "Mc", ""})
}

func TestAnInquiryTellsAFlakyTestFromAMutantThatFailsItAtTimes(t *testing.T) {
	t.Parallel()
	whole := strings.Repeat("MMcc", 5)
	for name, test := range map[string]struct {
		knownFlaky          bool
		withMutant, without string
		guilty, flaky       bool
		log                 string
	}{
		"it fails a sound test at times":       {false, ".x", ".", true, false, "M" + whole},
		"three times in ten are enough":        {false, ".xxx.......", ".", true, false, "M" + whole},
		"twice is not":                         {false, ".xx........", ".", false, false, "M" + whole},
		"the test fails by itself":             {false, ".x", "x.", false, true, "MMMc"},
		"so it does after many failures":       {false, ".xxxxx.....", "x.........", false, true, "MMMccMMccMM"},
		"it always fails a flaky test":         {false, "x", "x.", true, true, "MMc" + whole},
		"the test can't pass here at all":      {false, "x", "x", false, false, "MMc" + whole},
		"three passes without it are enough":   {true, "x", "...xxxxxxx", true, true, whole},
		"two are not":                          {true, "x", "..xxxxxxxx", false, true, whole},
		"one pass clears it with a flaky test": {true, "xxxx.", ".", false, true, "MMccMMccM"},
	} {
		var doubts doubts
		if test.knownFlaky {
			doubts.markFlaky("id", "name")
		}
		e, log := scripted(test.withMutant, test.without)
		found, err := doubts.confirm(t.Context(), e, suspect{"id", "name"}, trialRun{}, false)
		if err != nil || (found != nil) != test.guilty || doubts.isFlaky("id") != test.flaky || log.String() != test.log || (len(doubts.notes()) > 0) != test.flaky {
			t.Errorf("%s: guilty %v, flaky %v after %s: %v", name, found != nil, doubts.isFlaky("id"), log, err)
		}
	}
}

func TestAnErrorDuringACheckIsNoVerdict(t *testing.T) {
	t.Parallel()
	for _, withMutant := range []string{"!", ".!"} {
		e, _ := scripted(withMutant, ".")
		_, err := new(doubts).confirm(t.Context(), e, suspect{}, trialRun{}, false)
		mentions(t, err, "broken")
	}
}

func TestAFlakyTestKillsOnlyWhatItAlwaysFails(t *testing.T) {
	t.Parallel()
	flaky := "a check:1"
	for function := range 30 {
		flaky += fmt.Sprint(" touch:", function+1)
	}
	survey := newProject(t, "f"+strings.Repeat("; f", 29), flaky+" flaky; a check:2").judge(t, Method{})
	testcheck.Equal(t, detected(survey), append([]bool{true, true}, make([]bool, 28)...))
	mentions(t, survey.Notes, "sometimes fail without any mutant, so they kill only what they fail every time: t1.")
}

// The test fails thrice with the first mutant by chance, and is found out at the second.
func TestKillsAreHeardAgainOnceTheirTestProvesFlaky(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		method Method
		tests  string
		want   []string
	}{
		"fast":      {Method{}, "a touch:1 touch:2", []string{"Survived", "Survived"}},
		"reference": {Method{Reference: true}, "a touch:1 touch:2", []string{"Survived", "Survived"}},
		"upset":     {Method{}, "a woven; a", []string{"NoCoverage slowly", "NoCoverage slowly"}},
	} {
		project, chances := newProject(t, "f; f", test.tests), map[int]string{0: "...x", 1: "xxx", 2: "x."}
		if name == "fast" {
			chances[0] = "..x"
		}
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			if left := chances[asked.Mutant]; left != "" && (name != "upset" || !asked.Woven) {
				if chances[asked.Mutant] = left[1:]; left[0] == 'x' {
					fail(run, "t1")
				}
			}
			return nil
		}
		survey := project.judge(t, test.method)
		testcheck.Equal(t, verdicts(survey), test.want)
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
	survey := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(survey), []string{"Killed by t1", "Survived"})
	testcheck.Equal(t, project.runs(of(2)), "2:t2 2:whole")
	mentions(t, survey.Notes, "every time: t1.")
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
	survey := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(survey), []string{"RuntimeError slowly"})
	mentions(t, survey.Mutants[0].Reason, "keep failing, with the mutant or without")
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
				time.Sleep(150*time.Millisecond + (asked.Timeout/patience-backstop(0))/2)
			}
			return nil
		}
		testcheck.Equal(t, verdicts(project.judge(t, method)), []string{"Survived"})
	}
}

func TestOnlyAnIdleMachineConfirmsATimeout(t *testing.T) {
	for name, c := range map[string]struct {
		control, mutant time.Duration
		timesOut        bool
	}{
		"idle, endless": {time.Second, time.Hour, true},
		"busy, endless": {20 * time.Second, time.Hour, true},
		"busy, finite":  {20 * time.Second, 30 * time.Second, false},
	} {
		e := experiment{expected: time.Second, run: func(_ context.Context, mutated bool, limit time.Duration) (trialRun, error) {
			limit = max(limit, backstop(time.Second))
			if !mutated {
				return trialRun{TestRun: &engine.TestRun{}, elapsed: c.control}, nil
			}
			if c.mutant > limit {
				return trialRun{TestRun: &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock}}, elapsed: limit}, nil
			}
			return trialRun{TestRun: &engine.TestRun{}, elapsed: c.mutant}, nil
		}}
		first, _ := e.run(t.Context(), true, 0)
		if last, err := e.outwait(t.Context(), first); err != nil || last.failed() != c.timesOut {
			t.Errorf("%s: %+v, %v", name, last, err)
		}
	}
}
