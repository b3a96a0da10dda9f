package mutate

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func init() { _ = flag.Set("rapid.seed", "1") }

const toySize = 6

func drawFunction(t *rapid.T, function int) string {
	words := []string{"strict", "alone", "masked"}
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
		verb := rapid.SampledFrom(strings.Fields("touch check same fill read peek boot lock give need data mask")).Draw(t, "verb")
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
	project := newProject(t, "", "")
	rapid.Check(t, func(t *rapid.T) {
		code, tests := drawProject(t)
		testcheck.Must(t, project.Write(code, tests))
		method := Method{Reference: rapid.IntRange(0, 9).Draw(t, "path") == 9}
		if got, want := detected(project.judge(t, method)), project.Truth(); !slices.Equal(got, want) {
			t.Fatalf("detected %v, want %v\n%q\n%q", got, want, code, tests)
		}
	})
}

func TestACachedRunEqualsAColdOneAfterRandomEdits(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes as long as all the others together")
	}
	t.Parallel()
	project, cached := newProject(t, "", ""), 0
	rapid.Check(t, func(t *rapid.T) {
		code, tests := drawProject(t)
		for range 3 {
			testcheck.Must(t, project.Write(code, tests))
			analysis := project.judge(t, Method{Remember: true})
			if got, want := detected(analysis), project.Truth(); !slices.Equal(got, want) {
				t.Fatalf("detected %v, want %v\n%q\n%q", got, want, code, tests)
			}
			cached += len(slices.DeleteFunc(analysis.Mutants, func(m *Mutant) bool { return !m.Cached }))
			switch _, others := drawProject(t); rapid.IntRange(0, 3).Draw(t, "edit") {
			case 0:
				function := rapid.IntRange(1, toySize).Draw(t, "edited")
				code[function-1] = drawFunction(t, function)
			case 1:
				testcheck.Must(t, project.Add(toy.DataFile, rapid.SampledFrom([]string{"strict", "lax"}).Draw(t, "data")))
			case 2:
				tests = append(tests, strings.ReplaceAll(others[len(others)-1], "need", "give"))
			default:
				// The edit keeps the test's group, and what later tests need of it.
				at := rapid.IntRange(0, len(tests)-1).Draw(t, "test")
				given := strings.Repeat(" give", strings.Count(tests[at], "give"))
				tests[at] = tests[at][:1] + others[0][1:] + given
			}
		}
	})
	if cached == 0 {
		t.Error("the cache was never used")
	}
}
