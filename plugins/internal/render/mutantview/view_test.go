package mutantview_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

type views struct{ summary, console, colored, survivors, page string }

func view(t *testing.T, stage reporttest.Stage) views {
	t.Helper()
	results := &engine.Results{Mutants: stage.Mutants, Dir: "out"}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(results.SetStage("mutation", "code", stage.Result))
	summary, err := mutantview.Markdown(results, "code")
	check(err)
	console, err := mutantview.Console(results, "code", false)
	check(err)
	colored, err := mutantview.Console(results, "code", true)
	check(err)
	files, err := mutantview.Files(results)
	check(err)
	return views{summary: summary, console: console, colored: colored, survivors: string(files["survivors.md"]), page: string(files["report.html"])}
}

func TestSummariesGoFromScoresToTextSurvivors(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutation().Fallbacks, stage.Mutation().Notes = 2, []string{"line 9 does not parse"}
	stage.Mutation().StaleAccepted = []schema.StaleAccepted{{ID: "zz09", Why: "it expired"}}
	got := view(t, stage)
	for _, text := range []string{got.summary, got.console} {
		reporttest.Contains(t, text, "14.3%", "20.0%", "12.5%", "8 mutants: 1 killed, 6 survived (4 logic, 1 argument, 1 text; 1 accepted), 1 uncovered.",
			"Logic survivors", "Tax", "(2)", "ee06", "shöp.go:11", "net / 20", "ee07",
			"Shipping", "(1)", "aa01", "survived 2 tests", `- if note("é😀") && total >= 5000 {`+"\n", `+ if note("é😀") && total > 5000 {`,
			"Argument survivors", "shöp.go:7", "Text survivors", "Uncovered mutants", "Accepted survivors", "ff08", "rounding hides it",
			"2 mutants fell back", "zz09 is stale: it expired", "line 9 does not parse")
		reporttest.Lacks(t, text, "aa02", "Incomplete", "\r")
	}
	reporttest.Contains(t, got.survivors, "ee06", "ee07", "aa01", "cc04", `+ log("charged", 0)`, "bb03", `+ log("", total)`, "Accepted", "ff08")
	reporttest.Golden(t, "shop.md", got.summary)
	reporttest.Golden(t, "shop.txt", got.colored)
	reporttest.Golden(t, "survivors.md", got.survivors)
}

func TestCappedSurvivorsAreOnlyInTheFiles(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List[0].Capped, stage.Mutants.List[5].Reason = true, "no test makes this differ"
	result := stage.Mutation()
	result.Complete, result.Capped, result.Cached, result.Audited = false, 1, 5, 3
	got := view(t, stage)
	for _, text := range []string{got.summary, got.console} {
		reporttest.Contains(t, text, "5 came from the cache. An audit of 3 found no disagreement.", "survived: no test makes this differ", "1 more survivor is in survivors.md.")
		reporttest.Lacks(t, text, "aa01")
	}
	reporttest.Contains(t, got.survivors+got.page, "aa01", "aa01")
}

func TestADisagreementIsShownEverywhere(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutation().Audited, stage.Mutation().Disagreements = 3, []schema.Disagreement{{ID: "aa02", Fast: schema.Survived, Reference: schema.Killed}}
	got := view(t, stage)
	for _, text := range []string{got.summary, got.console, got.page} {
		reporttest.Contains(t, text, "The audit disagrees on 1 of 3 mutants: aa02 (fast: survived, reference: killed)")
		reporttest.Lacks(t, text, "no disagreement")
	}
}

func TestANarrowedRunNamesEachKillingTest(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List = stage.Mutants.List[1:2]
	stage.Mutation().Complete, stage.Mutation().Incomplete = false, []string{"only some mutants ran"}
	got := view(t, stage)
	for _, text := range []string{got.summary, got.console} {
		reporttest.Contains(t, text, "Incomplete:", "only some mutants ran", "aa02", "killed by TestLarge (shop_test.go)", "5001")
	}
	reporttest.Golden(t, "narrowed.md", got.summary)
	reporttest.Golden(t, "narrowed.txt", got.colored)
}

func TestARedBaselineTakesThePlaceOfScores(t *testing.T) {
	t.Parallel()
	got := view(t, reporttest.Red())
	for _, text := range []string{got.summary, got.console, got.page} {
		reporttest.Contains(t, text, "The tests fail without any mutant", "TestFirst", "shop_test.go:12", "got 1, want 2", "TestSecond", "FAIL shop")
		reporttest.Lacks(t, text, "Logic score")
	}
	reporttest.Golden(t, "red.md", got.summary)
	reporttest.Golden(t, "red.txt", got.colored)
	testcheck.Equal(t, got.survivors, "# Survivors\n\n## mutation.code\n\nThe tests fail without any mutant, so no mutant ran.\n")
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	got := view(t, reporttest.HostileShop())
	reporttest.Lacks(t, reporttest.Render(t, got.summary+got.survivors), "<img", "<a ", "</script", "\x1b", "\u202e")
	reporttest.Lacks(t, got.console, "\x1b", "##[")
	for line := range strings.Lines(got.console) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("this line is a command: %s", line)
		}
	}
}

func TestASectionWithNothingToSayIsLeftOut(t *testing.T) {
	t.Parallel()
	const scores = "## mutation.code\n\n| Score | Logic score | Total score |\n|---|---|---|\n| 100.0% | 100.0% | none |\n\nNo mutants.\n"
	got := view(t, reporttest.Scored(100, 100))
	testcheck.Equal(t, got.summary, scores)
	testcheck.Equal(t, got.survivors, "# Survivors\n\n"+scores)
	testcheck.Equal(t, got.console, "mutation.code\n  Score 100.0%   Logic score 100.0%   Total score none\n  No mutants.\n")

	silent := reporttest.Red()
	silent.Mutation().Baseline = &schema.Baseline{}
	got = view(t, silent)
	testcheck.Equal(t, got.summary, "## mutation.code\n\n### The tests fail without any mutant\n")
	testcheck.Equal(t, got.console, "mutation.code\n  The tests fail without any mutant:\n")
}

func TestTheTerminalPointsToTheFilesOnlyWhereTheyHaveMore(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dir    string
		result schema.Mutation
		want   bool
	}{
		{"out", schema.Mutation{Survived: 1}, true},
		{"out", schema.Mutation{Uncovered: 1}, true},
		{"out", schema.Mutation{Survived: 1, Uncovered: 1}, true},
		{"out", schema.Mutation{Killed: 1}, false},
		{"", schema.Mutation{Survived: 1}, false},
	} {
		results := reporttest.Stored(t, "mutation.code", test.result)
		results.Dir = test.dir
		if text, err := mutantview.Console(results, "code", false); err != nil || strings.Contains(text, "report.html") != test.want {
			t.Errorf("with the folder %q: %v\n%s", test.dir, err, text)
		}
	}
}

func TestEachBlockShowsOnlyItsOwnMutants(t *testing.T) {
	t.Parallel()
	shop := reporttest.Shop()
	shop.Mutants.List[0].Block = "other"
	results := reporttest.Case{Stages: map[string]reporttest.Stage{"mutation.code": shop, "mutation.a_red": reporttest.Red(), "mutation.other": reporttest.Scored(0, 0)}}.Execute(t)
	files, err := mutantview.Files(results.Results)
	if err != nil {
		t.Fatal(err)
	}
	code, other, _ := strings.Cut(string(files["survivors.md"]), "## mutation.other")
	reporttest.Contains(t, code, "mutation.a_red", "mutation.code", "ee06")
	reporttest.Lacks(t, code, "aa01")
	reporttest.Contains(t, other, "aa01")
	reporttest.Lacks(t, other, "ee06")
}

func TestAResultThatIsDamagedOrMissingIsAnError(t *testing.T) {
	t.Parallel()
	reporttest.RefusesDamage(t, &engine.Stage{Kind: schema.Kind{Type: "mutation"}, Markdown: mutantview.Markdown, Console: mutantview.Console})
	_, err := mutantview.Files(reporttest.Stored(t, "mutation.code", json.RawMessage("[]")))
	reporttest.Contains(t, fmt.Sprint(err), "mutation.code is damaged")
	_, err = mutantview.Markdown(&engine.Results{}, "code")
	reporttest.Contains(t, fmt.Sprint(err), "mutation.code has no result")
}
