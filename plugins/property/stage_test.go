package property_test

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

var kinds = []schema.Kind{property.Stage(&property.Engine{Name: "rapid"}, &property.Engine{Name: "hypothesis"}).Kind}

func TestAPolicyIsCheckedBeforeAnyPropertyRuns(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"world = world.base\ntest = test.unit\nengine = \"hypothesis\"\nexamples = 10": "<nil>",
		`engine = "quickcheck"`: "Choose from: hypothesis, rapid.",
		"examples = 1.5":        "whole number",
		"world = test.unit":     "starts with world",
		"test = world.base":     "starts with test",
	} {
		_, _, err := reporttest.Case{Kinds: kinds, Policy: reporttest.Settings + "property \"main\" {\n" + fields + "\n}"}.Load()
		reporttest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestVerdictsCanReadTheResult(t *testing.T) {
	t.Parallel()
	result := schema.Property{Complete: true, Seed: "18446744073709551615", Examples: 9, Seconds: 1.5, Failures: []schema.PropertyFailure{{Test: "TestSum", Example: "n=0", Error: "wrong"}}}
	reporttest.Case{
		Kinds: kinds, Plugins: []engine.Plugin{assert.Verdict}, Stages: map[string]reporttest.Stage{"property.p": {Outcome: engine.Outcome{Result: result}}},
		Policy: `verdict "assert" "a" {
			condition = property.p.passed
			message   = "${property.p.complete} ${property.p.seed} ${property.p.examples} ${property.p.seconds} %{for f in property.p.failures}${f.test} ${f.example} ${f.error}%{endfor}"
		}`,
	}.Execute(t).Ended("verdict.assert.a", schema.StepFailed, "true 18446744073709551615 9 1.5 TestSum n=0 wrong")
}
