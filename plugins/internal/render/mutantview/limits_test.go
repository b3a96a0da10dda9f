package mutantview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// crowd is a block with so many logic survivors on one line, dealt out among so many functions.
func crowd(mutants, functions int) reporttest.Stage {
	stage := reporttest.Shop()
	stage.Mutants.List = slices.Repeat(stage.Mutants.List[:1], mutants)
	for i := range stage.Mutants.List {
		stage.Mutants.List[i].Function = fmt.Sprint("f", i%functions)
	}
	return stage
}

func TestOnlySurvivorsPageIsLong(t *testing.T) {
	t.Parallel()
	got := view(t, crowd(2800, 400))
	reporttest.Contains(t, got.console, "(2800) in 400 findings", "6 more mutants that the same test may kill: aa01, aa01, aa01, …", "and 390 more findings", "report.html")
	reporttest.Contains(t, got.summary, "- And 1 more, in `survivors.md`.", "`f299`", "And 100 more findings, in survivors.md.")
	reporttest.Lacks(t, got.summary, "`f300`")
	if lines, diffs := strings.Count(got.console, "\n"), strings.Count(got.survivors, "```diff"); lines > 70 || diffs != 2800 {
		t.Errorf("the terminal has %d lines, and survivors.md %d diffs", lines, diffs)
	}
}

func TestOnlyARunNarrowedToAHandfulListsKilledMutants(t *testing.T) {
	t.Parallel()
	for mutants, listed := range map[int]int{10: 10, 11: 0} {
		stage := reporttest.Shop()
		stage.Mutants.List, stage.Mutation().Complete = slices.Repeat(stage.Mutants.List[1:2], mutants), false
		got := view(t, stage)
		testcheck.Equal(t, strings.Count(got.summary+got.console, "killed by"), 2*listed)
	}
}

func TestLongTablesSayHowMuchMoreThereIsAndWhere(t *testing.T) {
	t.Parallel()
	stage := crowd(202, 202)
	for i := range 101 {
		stage.Mutants.List[i].Class, stage.Mutants.List[101+i].Status = schema.Text, schema.RuntimeError
		stage.Mutation().Notes = append(stage.Mutation().Notes, fmt.Sprint("note ", i))
	}
	got := view(t, stage)
	reporttest.Contains(t, got.summary,
		"### Text survivors", "`f99`", "And 1 more function, in report.html.",
		"### Undecided mutants", "And 1 more mutant, in report.html.",
		"### Notes", "- note 99\n", "And 1 more note, in result.json.")
	testcheck.Equal(t, strings.Count(got.summary, "| undecided |"), 100)
	reporttest.Contains(t, got.console,
		"Text survivors (101)", " f2 ", "and 98 more functions",
		"Undecided mutants (101)", "and 98 more mutants",
		"note 9\n", "and 91 more notes")
	testcheck.Equal(t, strings.Count(got.console, "  undecided\n"), 3)
}

func TestManyFailingTestsAreCounted(t *testing.T) {
	t.Parallel()
	stage := reporttest.Red()
	stage.Mutation().Baseline.Tests = slices.Repeat([]schema.FailedTest{{Name: "TestAll", Message: "\n first \nsecond"}}, 101)
	got := view(t, stage)
	reporttest.Contains(t, got.summary, "| first second |", "And 1 more test, in result.json.")
	reporttest.Contains(t, got.console, "    TestAll\n      first\n    TestAll\n", "and 81 more tests")
}

func TestLongReasonsAndDiffsAreCutInSummaries(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 1000)
	red := reporttest.Red()
	red.Mutation().Baseline.Tests[0].Message = long
	got := view(t, red)
	reporttest.Contains(t, got.summary, " "+long[:300]+"… |")
	reporttest.Contains(t, got.console, " "+long[:240]+"…\n")

	shop := reporttest.Shop()
	shop.Mutants.List[0].Replacement, shop.Mutants.List[7].Accepted = reporttest.Numbered(30), long
	got = view(t, shop)
	reporttest.Contains(t, got.summary, "line 11\n+ … 20 more lines", " "+("survived, accepted: " + long)[:300]+"… |")
	reporttest.Contains(t, got.console, "line 3\n        + … 28 more lines", " "+("survived, accepted: " + long)[:240]+"…\n")
	reporttest.Contains(t, got.survivors, "line 30")
}
