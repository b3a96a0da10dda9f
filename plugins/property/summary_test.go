package property_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/schema"
)

func TestASummaryShowsEachFailureWithWhatIsKnownOfIt(t *testing.T) {
	t.Parallel()
	markdown, console := reporttest.Sections(t, property.Stage(), schema.Property{
		Seed: "8812", Repeat: "cupel run property.main --seed 8812", Examples: 1200, Tests: make([]schema.PropertyTest, 4),
		Incomplete: []string{"TestRare could not be checked:\ntoo few valid examples"},
		Failures: []schema.PropertyFailure{
			{Test: "TestSharesAddUp", File: "bill_test.go", Line: 9, Example: "cents: 1\npeople: 2", Error: "the shares add up to 0"},
			{Test: "sorts *any* list", File: "sort.test.js", Example: "[1, 0]", Error: "not sorted"},
			{Test: "test_machine", Error: "the invariant broke"},
		},
	})
	reporttest.Golden(t, "failures.md", markdown)
	reporttest.Golden(t, "failures.txt", console)
}

func TestARunThatPassedStillGivesItsSeed(t *testing.T) {
	t.Parallel()
	_, console := reporttest.Sections(t, property.Stage(), schema.Property{Complete: true, Seed: "7", Repeat: "cupel run --seed 7", Examples: 1, Tests: make([]schema.PropertyTest, 1)})
	testcheck.Equal(t, console, "«bold Properties: main»\nNo failures in 1 property test, on 1 example with seed 7.\nRepeat: cupel run --seed 7\n")
}

func TestLongExamplesAndErrorsAreLeftToTheResult(t *testing.T) {
	t.Parallel()
	long := reporttest.Numbered(99)
	markdown, console := reporttest.Sections(t, property.Stage(), schema.Property{Failures: []schema.PropertyFailure{{Example: long, Error: long}}})
	reporttest.Contains(t, markdown, "1 failure in", "line 40\n...\n", "Error:", "line 40\n...\n")
	reporttest.Contains(t, console, "1 failure in", "line 40\n    ...\n", "Error:", "line 40\n    ...\n")
}

func TestADamagedResultHasNoSummary(t *testing.T) {
	t.Parallel()
	reporttest.RefusesDamage(t, property.Stage())
}
