package prove

import (
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// resultOf gives the result of a proof that gathered this evidence.
func resultOf(e evidence) (result schema.Proof) {
	result.Verdict, result.Reason = e.judge()
	e.describe(&result)
	return result
}

func TestAProofShowsItsTestsThenWhatHoldsTheFixInPlace(t *testing.T) {
	t.Parallel()
	e := evidenceOf("subject PP PP", witness)
	e.tests[0].name, e.tests[0].file = "adds up", "price.test.js"
	e.tests[1].name, e.tests[1].file, e.tests[1].line = "never negative", "price.test.js", 8
	e.tests[1].before[0].message, e.tests[1].before[0].at = "-5 is not 0\nin the second line", "price.test.js:9"
	result := resultOf(e)
	result.Before.Source, result.After.Source = "the merge base with main", "the working tree"
	result.Notes = []string{"Both worlds have today's helper.js, as part of the tests."}
	result.Hunks = []schema.ProofChange{
		{File: "price.js", Line: 3, Diff: "-a\n+b\n", Status: schema.Noticed, Detail: "never negative"},
		{File: "price.js", Line: 7, Diff: "+log()\n", Status: schema.Unnoticed},
		{File: "logo.png", Line: 1, Status: schema.Unnoticed},
		{File: "tax.js", Line: 1, Diff: "+export {}\n", Status: schema.Untested, Detail: "the tests do not build or load without it"},
	}
	result.Mutants = []schema.ProofChange{
		{File: "price.js", Line: 3, Diff: "-a < b\n+a <= b\n", Status: schema.Unnoticed},
		{File: "price.js", Line: 4, Diff: "-0\n+1\n", Status: schema.Noticed},
	}
	markdown, console := reporttest.Sections(t, Stage, result)
	reporttest.Golden(t, "proven.md", markdown)
	reporttest.Golden(t, "proven.txt", console)
}

func TestAProofWithoutTestsIsItsVerdictAndItsReason(t *testing.T) {
	t.Parallel()
	result := resultOf(evidence{})
	result.Verdict, result.Reason = schema.Inconclusive, "Nothing could be measured:\nCUPEL: PROVEN"
	markdown, console := reporttest.Sections(t, Stage, result)
	testcheck.Equal(t, markdown, "## Proof `main`\n\n```text\nCUPEL: INCONCLUSIVE\nBefore: NONE 0/0\nAfter : NONE 0/0\n```\n\nNothing could be measured: CUPEL: PROVEN\n")
	testcheck.Equal(t, console, "«yellow CUPEL: INCONCLUSIVE»\nBefore: NONE 0/0\nAfter : NONE 0/0\n\nReason: Nothing could be measured:\n  CUPEL: PROVEN\n")
}

func TestWhatSpoilsAProofIsShownHoweverManyTestsThereAre(t *testing.T) {
	t.Parallel()
	markdown, console := reporttest.Sections(t, Stage, resultOf(evidenceOf(append(slices.Repeat([]string{"subject PP PP"}, 49), witness, "other PP AA")...)))
	for _, text := range []string{markdown, console} {
		reporttest.Contains(t, text, "NOT_PROVEN", explanations[broken], explanations[proves], explanations[passesBefore], "The JSON result has 1 more test.")
		testcheck.Equal(t, strings.Count(text, explanations[passesBefore]), 48)
	}
	reporttest.Contains(t, console, "«red CUPEL: NOT_PROVEN»")
}

func TestALongFailureIsShortInTheResultAndShorterOnTheScreen(t *testing.T) {
	t.Parallel()
	e := evidenceOf(witness)
	e.tests[0].before[0].message = reporttest.Numbered(99)
	result := resultOf(e)
	markdown, console := reporttest.Sections(t, Stage, result)
	reporttest.Contains(t, result.Subjects[0].Message, "line 40\n...")
	reporttest.Contains(t, console, "| line 12\n    | ...\n")
	reporttest.Contains(t, markdown, "| `line 1` |")
}

func TestADamagedResultHasNoSummary(t *testing.T) {
	t.Parallel()
	reporttest.RefusesDamage(t, Stage)
}

func TestEachWorldIsSummedUpByItsWorstSubject(t *testing.T) {
	t.Parallel()
	for lines, want := range map[string]string{
		"subject PP PP, other AA TT":   "Before: PASS 2/2\nAfter : PASS 2/2\n",
		"subject PP PP, subject PA SS": "Before: FAIL 1/2\nAfter : SKIP 2/2\n",
		"subject AT SA, subject AA PP": "Before: TIMEOUT 1/2\nAfter : FAIL 1/2\n",
		"subject --- PPP":              "Before: NONE 0/3\nAfter : PASS 3/3\n",
	} {
		testcheck.Equal(t, worldLines(resultOf(evidenceOf(strings.Split(lines, ", ")...))), want)
	}
}

func TestOtherTestsAreNamedOnlyWhereSomethingBecameOfThem(t *testing.T) {
	t.Parallel()
	e := evidenceOf("other PP PP", "other AA AA", "other PP --", "whole UU UU", "whole UU PP", "other PP AA")
	e.tests[5].after[0].message = "the failure after"
	result := resultOf(e)
	testcheck.Equal(t, result.Notes, []string{
		"other PP -- passed before the change, and does not run after it.",
		"whole UU UU fails as a whole in both worlds, which counts for nothing.",
	})
	testcheck.Equal(t, result.Others, []schema.ProofTest{{
		Name: "other PP AA", Finding: "broken", Reason: explanations[broken], Message: "the failure after",
		Before: []string{"passed", "passed"}, After: []string{"assertion", "assertion"},
	}})
	// Readers of the JSON get a list, not null.
	testcheck.Equal(t, result.Subjects, []schema.ProofTest{})
}
