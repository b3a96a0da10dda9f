package finding_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestTheErrorsOfAllBlocksComeBeforeSurvivorsByClass(t *testing.T) {
	t.Parallel()
	shop := reporttest.Shop()
	shop.Mutants.List[5].Block = "other"
	results := reporttest.Stored(t, "mutation.code", shop.Result)
	results.Mutants = shop.Mutants
	fuzz := schema.Fuzz{Findings: []schema.FuzzFinding{{Target: "Fuzz", ID: "1"}, {Target: "Fuzz", ID: "2"}}}
	property := schema.Property{Failures: []schema.PropertyFailure{{Test: "TestA"}, {Test: "TestB"}}}
	for blockType, blocks := range map[string]map[string]any{
		"mutation": {"other": shop.Result, "red": reporttest.Red().Result, "redder": reporttest.Red().Result},
		"fuzz":     {"a": fuzz, "b": fuzz},
		"property": {"a": property, "b": property},
	} {
		for name, result := range blocks {
			if err := results.SetStage(blockType, name, result); err != nil {
				t.Fatal(err)
			}
		}
	}
	findings, err := finding.List(stagetest.All, results, []schema.Class{schema.Text, schema.Argument, schema.Logic})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	fingerprints := map[string]bool{}
	for _, found := range findings {
		got, fingerprints[finding.Fingerprint(found)] = append(got, found.Block+" "+found.Key), true
	}
	testcheck.Equal(t, got, []string{
		"mutation.red TestFirst", "mutation.red TestSecond", "mutation.redder TestFirst", "mutation.redder TestSecond",
		"fuzz.a Fuzz 1", "fuzz.a Fuzz 2", "fuzz.b Fuzz 1", "fuzz.b Fuzz 2",
		"property.a TestA", "property.a TestB", "property.b TestA", "property.b TestB",
		"mutation.code aa01", "mutation.code ee07", "mutation.other ee06", "mutation.code cc04", "mutation.code bb03",
	})
	testcheck.Equal(t, len(fingerprints), len(findings))
}
