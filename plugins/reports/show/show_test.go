package show_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/reports/show"
	"github.com/cupel/cupel/schema"
)

func runs(t *testing.T, stages ...reporttest.Stage) (all []*engine.Results) {
	for _, stage := range stages {
		all = append(all, reporttest.Case{Stages: reporttest.Code(stage)}.Execute(t).Results)
	}
	return all
}

func describe(t *testing.T, from []*engine.Results, prefix string, options show.Options) string {
	t.Helper()
	text, err := show.Mutant(from, prefix, options)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEachStatusIsExplained(t *testing.T) {
	t.Parallel()
	shop := runs(t, reporttest.Shop())
	for prefix, want := range map[string][]string{
		"aa01": {"Mutant aa01 survived", "shöp.go:4 in Shipping", "func Shipping", "+ \tif note(\"é😀\") && total > 5000 {", "Every test passed", "Tests that ran, and passed (2)", "TestSmall", "cupel run --mutant aa01"},
		"aa02": {"killed", "Killed by (1)\n  TestLarge (shop_test.go)"},
		"d":    {"Mutant dd05 uncovered", "No test reaches this code."},
		"f":    {"Accepted\n  rounding hides it"},
	} {
		reporttest.Contains(t, describe(t, shop, prefix, show.Options{Run: "cupel run"}), want...)
	}
	reporttest.Lacks(t, describe(t, runs(t, reporttest.HostileShop()), "aa02", show.Options{}), "\x1b", "##[", "  ::error")
}

func TestAPrefixMustNameOneMutant(t *testing.T) {
	t.Parallel()
	for prefix, want := range map[string][]string{"aa": {"2 mutants start with", "aa01", "aa02"}, "zz": {`no mutant "zz"`}} {
		_, err := show.Mutant(runs(t, reporttest.Shop()), prefix, show.Options{})
		usage, isUsage := errors.AsType[*engine.UsageError](err)
		if !isUsage {
			t.Fatalf("%s gives %v", prefix, err)
		}
		reporttest.Contains(t, usage.Message, want...)
	}
}

func TestARerunComesBeforeTheWholeRun(t *testing.T) {
	t.Parallel()
	rerun := reporttest.Shop()
	rerun.Mutants.List = rerun.Mutants.List[:1]
	rerun.Mutants.List[0].Status = schema.Killed
	both := runs(t, rerun, reporttest.Shop())
	reporttest.Lacks(t, describe(t, both, "aa01", show.Options{}), "survived")
	reporttest.Contains(t, describe(t, both, "bb", show.Options{}), "bb03 survived")
}

func TestLongListsOfTestsAreOptional(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List[0].CoveredBy = append(slices.Repeat([]int32{0}, 20), 1)
	reporttest.Contains(t, describe(t, runs(t, stage), "aa01", show.Options{}), "and 1 more test; --all lists them\n\nRun it again")
	reporttest.Contains(t, describe(t, runs(t, stage), "aa01", show.Options{AllTests: true}), "TestLarge")
}

func TestAMutantIsShownWithItsPlaceItsDiffAndItsTests(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	hung := &stage.Mutants.List[6]
	hung.Status, hung.KilledBy, hung.Reason = schema.Timeout, []int32{0}, "a loop did not end"
	shop := runs(t, stage)
	var texts []string
	for _, id := range []string{"aa02", "ee07", "dd05", "ff08"} {
		texts = append(texts, describe(t, shop, id, show.Options{Color: true, Run: "cupel run -C shop"}))
	}
	reporttest.Golden(t, "mutants.txt", strings.Join(texts, "----\n"))
}

func TestAMutantOfTwoBlocksIsShownForEach(t *testing.T) {
	t.Parallel()
	other := reporttest.Shop()
	other.Mutants.List = other.Mutants.List[:1]
	other.Mutants.List[0].Block, other.Mutants.List[0].Status = "other", schema.NoCoverage
	both := reporttest.Case{Stages: map[string]reporttest.Stage{"mutation.code": reporttest.Shop(), "mutation.other": other}}.Execute(t).Results
	reporttest.Contains(t, describe(t, []*engine.Results{both}, "aa01", show.Options{}), "aa01 survived", "from mutation.code", "aa01 uncovered", "from mutation.other")
}

func TestOnlyTheFirstOfManyChoicesAreListed(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	stage.Mutants.List = slices.Repeat(stage.Mutants.List[:1], 12)
	for i := range stage.Mutants.List {
		stage.Mutants.List[i].ID = fmt.Sprintf("aa%02d", i)
	}
	_, err := show.Mutant(runs(t, stage), "aa", show.Options{})
	reporttest.Contains(t, fmt.Sprint(err), "12 mutants start with", "\n  aa00  my shop/shöp.go:4  survived\n", "aa09")
	reporttest.Lacks(t, fmt.Sprint(err), "aa10")
}

func TestADamagedResultIsNotAnUnknownMutant(t *testing.T) {
	t.Parallel()
	_, err := show.Mutant([]*engine.Results{reporttest.Stored(t, "mutation.code", "damaged")}, "aa", show.Options{})
	reporttest.Contains(t, fmt.Sprint(err), "mutation.code is damaged")
}
