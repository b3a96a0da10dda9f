package mutate

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// Each row is the trials with the first mutant on. A first kill is repeated twice.
func TestAMutantCostsOnlyTheTrialsThatCanDecideIt(t *testing.T) {
	t.Parallel()
	idle := strings.Repeat("; a touch:2", 3)
	for name, test := range map[string]struct{ tests, want string }{
		"no test reaches it":                    {"a touch:2", ""},
		"it never differs":                      {"a same:1", ""},
		"the cheapest test goes first":          {"a check:1 1s; a check:1 1ms" + idle, "1:t2 1:t2 1:t2"},
		"then the one that reaches least":       {"a check:1 touch:2 1ms; a check:1 2ms" + idle, "1:t2 1:t2 1:t2"},
		"tests that leave nothing clear it":     {"a touch:1 1ms; a touch:1 2ms" + idle, "1:t1 1:t1,t2?"},
		"a slow test is probed at once":         {"a touch:1 30ms; a touch:1 31ms; a touch:2 1s", "1:t1? 1:t2?"},
		"state that is left opens the group":    {"a fill:1 1ms" + idle, "1:t1? 1:whole"},
		"a file that is left does too":          {"a lock:1 1ms" + idle, "1:t1? 1:t1 1:t1"},
		"most of a group is run as all of it":   {"a touch:1 1ms; a touch:1 20ms; a touch:2 1ms", "1:t1 1:whole"},
		"a tiny group is never picked from":     {"a touch:1 1ms; a touch:2 1ms", "1:whole"},
		"a group that misses it is left alone":  {"a touch:1; b touch:2; c touch:1", "1:whole 1:whole"},
		"start-up needs a fresh process":        {"a boot:1 1ms; a touch:1 1ms" + idle, "1:t2^ 1:whole^"},
		"a killer runs after its cache's owner": {"a fill:2 1ms; a touch:3; a fill:2 check:1 1ms", "1:t1,t3? 1:t1,t3 1:t1,t3"},
		"one that needs others kills among all": {"a give; a need check:1 1ms" + idle, "1:t2? 1:whole 1:whole 1:whole"},
		"a few runners-up precede the crowd": {
			strings.Repeat("a touch:1 1ms; ", 32) + "a check:1 touch:2 1ms; a touch:2 1s",
			"1:t1 1:t2,t3,t4,t5,t6,t7,t8,t9 1:t1,t2,t3,t4,t5,t6,t7,t8,t9,t10,t11,t12,t13,t14,t15,t16,t17,t18,t19,t20,t21,t22,t23,t24,t25,t26,t27,t28,t29,t30,t31,t32,t33? 1:t33 1:t33 1:t33",
		},
	} {
		project := newProject(t, "f; f; f", test.tests)
		if got := detected(project.judge(t, Method{})); project.runs(of(1)) != test.want || !slices.Equal(got, project.Truth()) {
			t.Errorf("%s: ran %q, and detected %v", name, project.runs(of(1)), got)
		}
	}
}

func TestAFailureThatTheSuitesOwnStateHidesIsNoKill(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ code, tests string }{
		{"f masked", "a mask; a 1s; a check:1 1ms"},
		{"f masked", "a mask; a fill:1; a 1s; a touch:1 read:1 1ms"},
		{"f; f 1", "a give; a 1s; a touch:1 unless:2 1ms"},
	} {
		project := newProject(t, test.code, test.tests)
		if got := detected(project.judge(t, Method{})); got[0] || !slices.Equal(got, project.Truth()) {
			t.Errorf("%v: detected %v", test, got)
		}
	}
}

func TestATrialHasItsTestsStepsAndATimeLimitFarAboveTheirs(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a check:1 1h; a 1h; a touch:1 1h")
	project.judge(t, Method{})
	limits := map[string]time.Duration{}
	for _, run := range project.Runs {
		limits[project.runs(func(other toy.Run) bool { return other.Timeout == run.Timeout })] = run.Timeout
		if run.Steps != 10*int64(len(run.Tests)) || run.FailFast == run.Trace {
			t.Errorf("%+v", run)
		}
	}
	limit := 4*time.Hour + 5*time.Second
	testcheck.Equal(t, limits, map[string]time.Duration{"0:~": 10 * time.Minute, "1:t1? 1:t1 1:t1": limit, "0:t1~ 0:t1": 10 * limit})
}

func TestEachWayOfFailingHasItsStatus(t *testing.T) {
	t.Parallel()
	for _, method := range []Method{{}, {Reference: true}} {
		project := newProject(t, "f; f; f; f; f; f", "a touch:1 touch:2 touch:3 touch:4 touch:5 touch:6; a")
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			kind := []engine.FailureKind{"", engine.Endless, engine.Clock, engine.Crash, engine.Build, "", ""}[asked.Mutant]
			switch {
			case kind != "":
				run.Failure = &engine.Failure{Kind: kind}
			case asked.Mutant == 5:
				return errors.New("the worker is confused")
			case asked.Mutant == 6:
				run.Tests = append(run.Tests, engine.TestResult{ID: "row", Parent: "t1"},
					engine.TestResult{ID: "cell", Parent: "row", Status: engine.TestFailed, Failure: &engine.Failure{Message: " é" + strings.Repeat("xé", 200)}})
			}
			return nil
		}
		analysis, slowly := project.judge(t, method), " slowly"
		if method.Reference {
			slowly = ""
		} else {
			mentions(t, analysis.Notes, "the first time because: the woven mutant does not build")
		}
		testcheck.Equal(t, verdicts(analysis), []string{"Timeout", "Timeout", "Killed", "CompileError" + slowly, "RuntimeError" + slowly, "Killed by cell"})
		testcheck.Equal(t, []string{analysis.Mutants[0].Reason, analysis.Mutants[4].Reason, analysis.Mutants[5].Reason}, []string{"endless", "the worker is confused", "é" + strings.Repeat("xé", 132) + "x…"})

	}
}

func TestEachSurvivorSaysWhyItLived(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f unwatched; f unwatched; f; f",
		"a same:1 same:2 touch:5 touch:6; a touch:2 touch:5 touch:6; a boot:3 boot:4 touch:5 touch:6; a touch:6")
	var got []string
	for _, mutant := range project.judge(t, Method{}).Mutants {
		got = append(got, mutant.Reason)
	}
	testcheck.Equal(t,

		got, []string{
			"no test makes this differ: no test has n == 5",
			"the value changed in these tests, and none checked it: t2",
			"the value changed at start-up, and no test checked it",
			"this ran at start-up, and no test checked it",
			"this ran in these tests, and none checked it: t1, t2, t3",
			"the value changed in these tests, and none checked it: t1, t2, t3 and 1 more",
			"",
		})

}

func TestAMutantIsCoveredByTheTestsThatReachItAndTheGroupsThatStartWithIt(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f; f", "a touch:1 touch:1; a boot:2 boot:3 boot:4; b touch:1 touch:3 boot:4; b; c touch:4")
	analysis := project.judge(t, Method{})
	set := analysis.Export("code", analysis.Mutants)
	var got []string
	for _, mutant := range set.List {
		text := mutant.Block
		for _, test := range mutant.CoveredBy {
			text += " " + set.Tests[test].Name
		}
		got = append(got, text)
	}
	testcheck.Equal(t, got, []string{"code t1 t3", "code t1 t2", "code t1 t2 t3", "code t1 t2 t3 t4 t5", "code"})
	testcheck.Equal(t, set.Sources[toy.CodeFile].Text, "f\nf\nf\nf\nf\n")
}
