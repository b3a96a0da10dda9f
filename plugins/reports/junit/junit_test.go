package junit_test

import (
	"errors"
	"regexp"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/reports/junit"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

const policy = `
report "junit" "all" {}
verdict "assert" "good" { condition = true }
verdict "assert" "bad" { condition = false }
verdict "assert" "mild" {
  condition = false
  severity  = "warning"
}`

func write(t *testing.T, stages map[string]reporttest.Stage) string {
	t.Helper()
	text := reporttest.Case{Policy: policy, Plugins: stagetest.With(junit.Report, assert.Verdict), Stages: stages}.Execute(t).File("junit.xml")
	reporttest.Pipe(t, text, "xmllint", "--nonet", "--noout", "--schema", reporttest.Tool(t, "junit.xsd"), "-")
	return text
}

func TestEachBlockIsASuite(t *testing.T) {
	t.Parallel()
	stages := reporttest.Everything()
	stages["fuzz.broken"] = reporttest.Stage{Err: errors.New("no target")}
	text := write(t, stages)
	for _, want := range [][]string{
		{`"mutation.code" tests="8" failures="3" errors="0" skipped="4"`, `name="Shipping: change aa01" classname="my shop/shöp.go"`, "<failure", "total &gt; 5000"},
		{`"mutation.red" tests="2" failures="0" errors="2"`, "TestFirst", "got 1, want 2"},
		{`"prove.fix" tests="1" failures="1"`, "NOT_PROVEN: it passes before too"},
		{`"fuzz.parsers" tests="2" failures="1" errors="0"`, `\x00\xff`, "cupel replay f1"},
		{`"fuzz.broken" tests="1" failures="0" errors="1"`, "no target"},
		{`"property.laws" tests="2" failures="1"`, "n=0", "--seed 7", "TestSort"},
		{`"verdict.assert.good" tests="1" failures="0" errors="0" skipped="0"`},
		{`"verdict.assert.bad" tests="1" failures="1"`},
		{`"verdict.assert.mild" tests="1" failures="0" errors="0" skipped="1"`, "warning: "},
	} {
		reporttest.Contains(t, text, want...)
	}
}

func TestHostileTextIsValidXML(t *testing.T) {
	t.Parallel()
	reporttest.Contains(t, write(t, reporttest.Code(reporttest.HostileShop())), "&lt;img")
}

var times = regexp.MustCompile(` time="\d+\.\d{3}"`)

func TestEachWayToEndIsAPassAFailureAnErrorOrASkip(t *testing.T) {
	t.Parallel()
	shop := reporttest.Shop()
	shop.Mutants.List[5].Capped, shop.Mutants.List[6].Status = true, schema.Timeout
	ended := func(result any, failure string, err error) reporttest.Stage {
		return reporttest.Stage{Outcome: engine.Outcome{Result: result, Failure: failure}, Err: err}
	}
	text := write(t, map[string]reporttest.Stage{
		"mutation.code":    shop,
		"mutation.nothing": {Err: errors.New("no tests")},
		"prove.proven":     ended(schema.Proof{Verdict: schema.Proven}, "", nil),
		"prove.advisory":   ended(schema.Proof{Verdict: schema.NotProven, Reason: "it passes before too"}, "", nil),
		"prove.required":   ended(schema.Proof{Verdict: schema.NotProven, Reason: "it fails after"}, "NOT_PROVEN", nil),
		"prove.unclear":    ended(schema.Proof{Verdict: schema.Inconclusive, Reason: "it is skipped"}, "", errors.New("INCONCLUSIVE")),
		"prove.nothing":    {Err: errors.New("no base")},
		"fuzz.parsers": ended(schema.Fuzz{
			Targets: []schema.FuzzTarget{
				{Name: "FuzzAlso", Status: schema.StepFailed}, {Name: "FuzzClean", Status: schema.StepPassed},
				{Name: "FuzzFirst", Status: schema.StepFailed}, {Name: "FuzzUnbuilt", Status: schema.StepErrored, Problem: "it does not build"},
			},
			Findings: []schema.FuzzFinding{{Target: "FuzzFirst", AlsoIn: []string{"FuzzAlso"}, Kind: schema.FindingCrash, Error: "panic", Replay: "cupel replay"}},
		}, "1 finding", nil),
		"property.laws":    reporttest.Everything()["property.laws"],
		"property.stopped": ended(schema.Property{Tests: []schema.PropertyTest{{Name: "TestSum"}}}, "", errors.New("the suite did not end")),
	})
	reporttest.Golden(t, "endings.xml", times.ReplaceAllString(text, ""))
}

func TestClassesChooseTheSurvivorsThatFail(t *testing.T) {
	t.Parallel()
	text := reporttest.Case{
		Policy: "report \"junit\" \"all\" {\npath = \"tests.xml\"\nclasses = [\"text\"]\n}", Plugins: stagetest.With(junit.Report), Stages: reporttest.Code(reporttest.Shop()),
	}.Execute(t).File("tests.xml")
	reporttest.Contains(t, text, `failures="1"`, "bb03", "<failure", "cc04")
}

func TestADamagedResultIsNotReportedAsClean(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"mutation.a", "prove.a", "fuzz.a", "property.a"} {
		reporttest.Case{Policy: `report "junit" "all" {}`, Plugins: stagetest.With(junit.Report), Stages: reporttest.Damaged(address)}.
			Execute(t).Ended("report.junit.all", schema.StepErrored, address+" is damaged")
	}
}
