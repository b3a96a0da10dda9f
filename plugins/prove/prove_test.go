package prove

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

func TestAPolicyThatCouldProveNothingIsRefused(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"before = world.base\nafter = world.base\ntest = test.unit\nseverity = \"warning\"": "<nil>",
		"repeat = 2\naccept = [\"crash\", \"assertion\"]":                                   "<nil>",
		`accept = ["assertion"]`:            "<nil>",
		"repeat = 1":                        "at least 2",
		"repeat = 2.5":                      "at least 2",
		"accept = []":                       "Nothing could be proven",
		`accept = ["assertion", "timeout"]`: `Only "assertion" and "crash"`,
		`severity = "notice"`:               "Choose from: error, warning.",
		"before = test.unit":                "starts with world",
		"after = test.unit":                 "starts with world",
		"test = world.base":                 "starts with test",
	} {
		_, _, err := reporttest.Case{Kinds: []schema.Kind{Stage.Kind}, Policy: reporttest.Settings + "prove \"main\" {\n" + fields + "\n}"}.Load()
		reporttest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestVerdictsCanReadTheResult(t *testing.T) {
	t.Parallel()
	reporttest.Case{
		Kinds: []schema.Kind{Stage.Kind}, Plugins: []engine.Plugin{assert.Verdict},
		Stages: map[string]reporttest.Stage{"prove.main": {Outcome: engine.Outcome{Result: resultOf(evidenceOf("subject AA AA"))}}},
		Policy: `verdict "assert" "a" {
			condition = prove.main.verdict != "NOT_PROVEN"
			message   = prove.main.reason
		}`,
	}.Execute(t).Ended("verdict.assert.a", schema.StepFailed, "fails after the fix")
}
