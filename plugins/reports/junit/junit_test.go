package junit_test

import (
	"errors"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/reporttest"
	"github.com/cupel/cupel/plugins/reports/junit"
	"github.com/cupel/cupel/plugins/verdicts/assert"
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
	text := reporttest.Case{Policy: policy, Plugins: []engine.Plugin{junit.Report, assert.Verdict}, Stages: stages}.Execute(t).File("junit.xml")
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
