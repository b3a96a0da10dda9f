package fuzz_test

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

var kinds = []schema.Kind{fuzz.Stage(&fuzz.Engine{Name: "go"}).Kind}

func TestAPolicyIsCheckedBeforeAnythingIsFuzzed(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"world = world.base\ntest = test.unit": "<nil>",
		"engine = \"go\"\nargs = [\"-v\"]":     "<nil>",
		`args = ["-v"]`:                        "Set `engine` too",
		`engine = "afl"`:                       "Choose from: go.",
		"world = test.unit":                    "starts with world",
		"test = world.base":                    "starts with test",
	} {
		_, _, err := reporttest.Case{Kinds: kinds, Policy: reporttest.Settings + "fuzz \"main\" {\n" + fields + "\n}"}.Load()
		reporttest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestVerdictsCanReadTheResult(t *testing.T) {
	t.Parallel()
	result := schema.Fuzz{Complete: true, Runs: 9, NewCoverage: 4, Seconds: 1.5, Findings: []schema.FuzzFinding{{Target: "FuzzName", Kind: schema.FindingCrash, Error: "panic"}}}
	reporttest.Case{
		Kinds: kinds, Plugins: []engine.Plugin{assert.Verdict}, Stages: map[string]reporttest.Stage{"fuzz.main": {Outcome: engine.Outcome{Result: result}}},
		Policy: `verdict "assert" "a" {
			condition = fuzz.main.passed
			message   = "${fuzz.main.complete} ${fuzz.main.runs} ${fuzz.main.new_coverage} ${fuzz.main.seconds} %{for f in fuzz.main.findings}${f.target} ${f.kind} ${f.error}%{endfor}"
		}`,
	}.Execute(t).Ended("verdict.assert.a", schema.StepFailed, "true 9 4 1.5 FuzzName crash panic")
}
