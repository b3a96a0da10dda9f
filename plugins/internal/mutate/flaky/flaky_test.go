package flaky

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// scripted is an experiment whose runs fail (x) or pass (.) as two patterns say, over and
// over. Its log has an M for each run with the mutant, and a c for each without.
func scripted(withMutant, without string) (trial.Experiment, *strings.Builder) {
	var log strings.Builder
	return trial.Experiment{Run: func(_ context.Context, mutated bool, _ time.Duration) (trial.Result, error) {
		pattern, letter := without, "c"
		if mutated {
			pattern, letter = withMutant, "M"
		}
		outcome := pattern[strings.Count(log.String(), letter)%len(pattern)]
		log.WriteString(letter)
		run := trial.Result{TestRun: &engine.TestRun{}}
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
	var detector Detector
	var checks []string
	for kill := 1; kill <= 9; kill++ {
		e, log := scripted("x", ".")
		if found, err := detector.Confirm(t.Context(), e, Killer{"t", "t"}, trial.Result{}, kill == 6); !found || err != nil {
			t.Fatal(kill, err)
		}
		checks = append(checks, log.String())
	}
	testcheck.Equal(t, checks, []string{"MMc", "Mc", "", "Mc", "", "Mc", "", "Mc", ""})
}

func TestRepeatsTellAFlakyTestFromAMutantThatFailsItAtTimes(t *testing.T) {
	t.Parallel()
	whole := strings.Repeat("MMcc", 5)
	for name, test := range map[string]struct {
		knownFlaky          bool
		withMutant, without string
		killed, flaky       bool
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
		var detector Detector
		if test.knownFlaky {
			detector.Mark(Killer{"id", "name"})
		}
		e, log := scripted(test.withMutant, test.without)
		found, err := detector.Confirm(t.Context(), e, Killer{"id", "name"}, trial.Result{}, false)
		if err != nil || found != test.killed || detector.IsFlaky("id") != test.flaky || log.String() != test.log || (len(detector.Names()) > 0) != test.flaky {
			t.Errorf("%s: killed %v, flaky %v after %s: %v", name, found, detector.IsFlaky("id"), log, err)
		}
	}
}

func TestAnErrorDuringACheckIsNoVerdict(t *testing.T) {
	t.Parallel()
	for _, withMutant := range []string{"!", ".!"} {
		e, _ := scripted(withMutant, ".")
		_, err := new(Detector).Confirm(t.Context(), e, Killer{}, trial.Result{}, false)
		testcheck.Equal(t, fmt.Sprint(err), "broken")
	}
}

func TestAKillerWithoutANameIsTheSuite(t *testing.T) {
	t.Parallel()
	var detector Detector
	detector.Mark(Killer{ID: "group "})
	testcheck.Equal(t, detector.Names(), []string{"the suite as a whole"})
}
