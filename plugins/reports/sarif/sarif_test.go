package sarif_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/reports/sarif"
	"github.com/cupel/cupel/schema"
)

func run(t *testing.T, fields string, stages map[string]reporttest.Stage) reporttest.Run {
	return reporttest.Case{Policy: `report "sarif" "all" {` + fields + `}`, Plugins: stagetest.With(sarif.Report), Stages: stages}.Execute(t)
}

// write gives a file that follows the published schema, without white space between its fields.
func write(t *testing.T, fields string, stages map[string]reporttest.Stage) string {
	t.Helper()
	text := run(t, fields, stages).File("cupel.sarif")
	reporttest.Validate(t, "sarif.schema.json", text)
	return strings.Join(strings.Fields(text), " ")
}

func TestEachFindingHasItsPlace(t *testing.T) {
	t.Parallel()
	text := write(t, "", reporttest.Everything())
	reporttest.Contains(t, text, `"executionSuccessful": false`,
		`"uri": "shop_test.go"`, `"startLine": 12`, `"ruleId": "baseline"`,
		`"uri": "parse_test.go"`, `"startLine": 1 `, `\\[a\\](http://x.test) {{0}}`, `"ruleId": "fuzz"`,
		`"uri": "sum_test.go"`, `"ruleId": "property"`,
		`"level": "warning"`, `"uri": "my%20shop/sh%C3%B6p.go"`, "ee06", "ee07: line 11", `"relatedLocations"`, `"startColumn": 38`,
		`"endColumn": 28, "endLine": 4, "startColumn": 26, "startLine": 4`, "aa01")
	reporttest.Lacks(t, text, "TestSecond", "aa02", "bb03", "ff08")
}

func TestAMessageHasTheWitnessAndPointsOutTheChangeInALongLine(t *testing.T) {
	t.Parallel()
	stage := reporttest.Shop()
	mutant := &stage.Mutants.List[0]
	mutant.Witness = "Shipping(5000) gives 0"
	stage.Mutants.Sources[mutant.File] = schema.Source{Text: reporttest.Source[:mutant.End] + strings.Repeat(" 1 +", 20) + reporttest.Source[mutant.End:]}
	stage.Mutants.List = stage.Mutants.List[:1]
	reporttest.Contains(t, write(t, "", reporttest.Code(stage)), "That is, when `\\u003e=` becomes `\\u003e`.", "Witness: Shipping(5000) gives 0.")
}

func TestClassesChooseTheSurvivors(t *testing.T) {
	t.Parallel()
	text := write(t, `classes = ["text"]`, reporttest.Code(reporttest.HostileShop()))
	reporttest.Contains(t, text, "bb03", `"ruleId": "text-survivor"`)
	reporttest.Lacks(t, text, "aa01")
}

func TestACleanRunHasAnEmptyList(t *testing.T) {
	t.Parallel()
	reporttest.Contains(t, write(t, "", reporttest.Code(reporttest.Scored(100, 100))), `"executionSuccessful": true`, `"results": []`)
}

// Code scanning keeps its alerts by rule and fingerprint, so a change to either reopens them all.
func TestEachRuleIsDescribedOnceAndFingerprintsStay(t *testing.T) {
	t.Parallel()
	stages := reporttest.Everything()
	delete(stages, "fuzz.parsers")
	stages["mutation.code"].Mutants.List[6].Status = schema.Killed
	reporttest.Golden(t, "findings.sarif", run(t, "", stages).File("cupel.sarif")+"\n")
}

func TestADamagedResultIsNotReportedAsClean(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"mutation.a", "fuzz.a", "property.a"} {
		run(t, "", reporttest.Damaged(address)).Ended("report.sarif.all", schema.StepErrored, address+" is damaged")
	}
}
