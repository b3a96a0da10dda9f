package mutantview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutantview"
	"github.com/cupel/cupel/plugins/internal/reporttest"
	"github.com/cupel/cupel/schema"
)

type views struct{ summary, console, survivors, page string }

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
	files, err := mutantview.Files(results)
	check(err)
	return views{summary: summary, console: console, survivors: string(files["survivors.md"]), page: string(files["report.html"])}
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
}

func TestARedBaselineTakesThePlaceOfScores(t *testing.T) {
	t.Parallel()
	got := view(t, reporttest.Red())
	for _, text := range []string{got.summary, got.console, got.page} {
		reporttest.Contains(t, text, "The tests fail without any mutant", "TestFirst", "shop_test.go:12", "got 1, want 2", "TestSecond", "FAIL shop")
		reporttest.Lacks(t, text, "Logic score")
	}
}

func TestOnlySurvivorsPageIsLong(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List = slices.Repeat(stage.Mutants.List[:1], 1000)
	for i := range stage.Mutants.List {
		stage.Mutants.List[i].Function = fmt.Sprint("f", i%50)
	}
	got := view(t, stage)
	reporttest.Contains(t, got.console, "and 17 more survivors", "and 45 more functions", "report.html")
	reporttest.Contains(t, got.summary, "And 700 more logic survivors, in survivors.md.")
	if lines, diffs := strings.Count(got.console, "\n"), strings.Count(got.survivors, "```diff"); lines > 70 || diffs != 1000 {
		t.Errorf("the terminal has %d lines, and survivors.md %d diffs", lines, diffs)
	}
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

func TestDiffs(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("é", 120)
	for _, test := range []struct {
		name, text, old, replacement string
		context                      int
		want                         string
	}{
		{"first line", "\ufeffa = 1", "1", "2", 3, "- a = 1\n+ a = 2"},
		{"context", "0\n1\n\tif a {\n\t\tb\n\t}\n", "b", "c", 1, "  if a {\n- \tb\n+ \tc\n  }"},
		{"removal", "a\n  b()\nc", "b()", "", 0, "- b()"},
		{"insertion", "a\nc", "a\n", "a\nb\n", 1, "  a\n+ b\n  c"},
		{"same lines", "f(\n1,\n2,\n)", "f(\n1,\n2,\n)", "f(\n1,\n3,\n)", 0, "- 2,\n+ 3,"},
		{"long line", "x" + long + "1" + long + "x", "1", "2", 0, "- …" + long + "1" + long + "…\n+ …" + long + "2" + long + "…"},
		{"long removal", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\n5\n6", "x", 0, "- 1\n- 2\n- 3\n- … 3 more lines\n+ x"},
	} {
		start := strings.Index(test.text, test.old)
		mutants := &schema.Mutants{Sources: map[string]schema.Source{"": {Text: test.text}}}
		mutant := schema.Mutant{Start: start, End: start + len(test.old), Replacement: test.replacement}
		if got := mutantview.NewDiff(mutants, mutant, test.context).Short(4).String(); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}
