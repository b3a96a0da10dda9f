package mutate

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cupel/cupel/schema"
)

func init() { _ = flag.Set("rapid.seed", "1") }

const toySize = 6

func drawFunction(t *rapid.T, function int) string {
	words := []string{"strict", "alone"}
	for callee := function + 1; callee <= toySize; callee++ {
		words = append(words, fmt.Sprint(callee), fmt.Sprint("!", callee))
	}
	return strings.Join(append([]string{"f"}, rapid.SliceOfN(rapid.SampledFrom(words), 0, 2).Draw(t, "body")...), " ")
}

func drawProject(t *rapid.T) (code, tests []string) {
	for function := 1; function <= toySize; function++ {
		code = append(code, drawFunction(t, function))
	}
	step := rapid.Custom(func(t *rapid.T) string {
		verb := rapid.SampledFrom(strings.Fields("touch check same fill read peek boot lock give need")).Draw(t, "verb")
		return fmt.Sprint(verb, ":", rapid.IntRange(1, toySize).Draw(t, "function"))
	})
	for _, group := range []string{"a", "b"} {
		given := false
		for range rapid.IntRange(1, 7).Draw(t, "tests") {
			line := group + " " + strings.Join(rapid.SliceOfN(step, 1, 2).Draw(t, "steps"), " ")
			if !given {
				line = strings.ReplaceAll(line, "need", "give")
			}
			given, tests = given || strings.Contains(line, "give"), append(tests, line)
		}
	}
	return code, tests
}

func TestBothPathsAgreeWithTheWholeSuite(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	rapid.Check(t, func(t *rapid.T) {
		code, tests := drawProject(t)
		project.write(t, code, tests)
		method := Method{Reference: rapid.IntRange(0, 9).Draw(t, "path") == 9}
		if got, want := detected(project.judge(t, method)), project.truth(); !slices.Equal(got, want) {
			t.Fatalf("detected %v, want %v\n%q\n%q", got, want, code, tests)
		}
	})
}

func TestACachedRunEqualsAColdOneAfterRandomEdits(t *testing.T) {
	t.Parallel()
	project, cached := newToyProject(t), 0
	rapid.Check(t, func(t *rapid.T) {
		code, tests := drawProject(t)
		for range 3 {
			project.write(t, code, tests)
			survey := project.judge(t, Method{Remember: true})
			if got, want := detected(survey), project.truth(); !slices.Equal(got, want) {
				t.Fatalf("detected %v, want %v\n%q\n%q", got, want, code, tests)
			}
			cached += len(slices.DeleteFunc(survey.Mutants, func(m *Mutant) bool { return !m.Cached }))
			function := rapid.IntRange(1, toySize).Draw(t, "edited")
			code[function-1] = drawFunction(t, function)
		}
	})
	if cached == 0 {
		t.Error("the cache was never used")
	}
}

func TestAnEditKeepsOnlyResultsThatNeverRanIt(t *testing.T) {
	t.Parallel()
	project, tests := newToyProject(t), []string{"a touch:1", "b check:2"}
	project.write(t, []string{"f !3", "f", "f"}, tests)
	project.judge(t, Method{Remember: true})
	if again := project.judge(t, Method{Remember: true}); project.trials > 0 || !slices.Equal(detected(again), []bool{false, true, false}) {
		t.Fatalf("an unchanged rerun took %d trials, and gave %v", project.trials, detected(again))
	}
	// Only the mutant of the first function runs the third.
	project.write(t, []string{"f !3", "f", "f strict"}, tests)
	mutants := project.judge(t, Method{Remember: true}).Mutants
	if mutants[0].Cached || mutants[0].Status != schema.Killed || !mutants[1].Cached || mutants[1].Status != schema.Killed {
		t.Errorf("%+v\n%+v", *mutants[0], *mutants[1])
	}
}

func TestAFlakyTestKillsOnlyWhatItAlwaysFails(t *testing.T) {
	t.Parallel()
	project, code, flaky := newToyProject(t), slices.Repeat([]string{"f"}, 30), "a check:1"
	for function := range code {
		flaky += fmt.Sprint(" touch:", function+1)
	}
	project.write(t, code, []string{flaky + " flaky", "a check:2"})
	survey := project.judge(t, Method{})
	if want := append([]bool{true, true}, make([]bool, 28)...); !slices.Equal(detected(survey), want) {
		t.Errorf("detected %v", detected(survey))
	}
	if !strings.Contains(strings.Join(survey.Notes, ""), "sometimes fail without any mutant, so they kill only what they fail every time: t1") {
		t.Errorf("notes: %q", survey.Notes)
	}
}

func TestATestThatWeavingUpsetsStillJudges(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	project.write(t, []string{"f", "f", "f", "f"}, []string{"a woven check:1", "a check:2 touch:3"})
	var got []string
	for _, mutant := range project.judge(t, Method{}).Mutants {
		got = append(got, fmt.Sprint(mutant.Status, " ", mutant.FellBack))
	}
	if want := []string{"Killed true", "Killed false", "Survived true", "NoCoverage true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARedBaselineNamesItsTest(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	project.write(t, []string{"f"}, []string{"a check:1", "a need"})
	_, err := project.measure(t, func(survey *Survey) error { return survey.Test(t.Context(), survey.Mutants, Method{}) })
	var red *RedBaseline
	if !errors.As(err, &red) || len(red.Tests) != 1 || red.Tests[0].Name != "t2" {
		t.Fatal(err)
	}
}

func TestEachSurvivorSaysWhyItLived(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	project.write(t, []string{"f", "f", "f"}, []string{"a same:1 same:2", "a touch:2", "a boot:3"})
	var got []string
	for _, mutant := range project.judge(t, Method{}).Mutants {
		got = append(got, mutant.Reason)
	}
	if !slices.Equal(got, []string{
		"no test makes this differ: no test has n == 5",
		"the value changed in these tests, and none checked it: t2",
		"the value changed at start-up, and no test checked it",
	}) {
		t.Errorf("got %q", got)
	}
}

func TestAnAuditCorrectsAWrongResult(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	project.write(t, []string{"f", "f"}, []string{"a check:1 touch:2"})
	_, err := project.measure(t, func(survey *Survey) error {
		must(t, survey.Test(t.Context(), survey.Mutants, Method{}))
		wrong := survey.Mutants[0]
		wrong.Status = schema.Survived
		checked, disagreements, err := survey.Audit(t.Context(), survey.Mutants, 5)
		if want := (schema.Disagreement{ID: wrong.ID, Fast: schema.Survived, Reference: schema.Killed}); checked != 2 || !slices.Equal(disagreements, []schema.Disagreement{want}) || wrong.Status != schema.Killed {
			t.Errorf("checked %d: %v", checked, disagreements)
		}
		return err
	})
	must(t, err)
}

// stopAfter ends a run once it has judged so many mutants.
type stopAfter struct {
	mutants int
	stop    context.CancelFunc
}

func (stopAfter) Say(string, string) {}

func (s stopAfter) Progress(_ string, done, _ int, _ string) {
	if done == s.mutants {
		s.stop()
	}
}

func TestAnInterruptedRunResumes(t *testing.T) {
	t.Parallel()
	project := newToyProject(t)
	project.write(t, []string{"f", "f", "f"}, []string{"a check:1 check:2 check:3"})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	first, err := project.measure(t, func(survey *Survey) error {
		survey.Observer = stopAfter{2, stop}
		return survey.Test(ctx, survey.Mutants, Method{Remember: true})
	})
	if !errors.Is(err, context.Canceled) || first.Mutants[2].Status != schema.Pending {
		t.Fatal(err, first.Mutants[2].Status)
	}
	second := project.judge(t, Method{Remember: true}).Mutants
	if !second[0].Cached || !second[1].Cached || second[2].Cached || second[2].Status != schema.Killed {
		t.Errorf("%+v %+v %+v", *second[0], *second[1], *second[2])
	}
}
