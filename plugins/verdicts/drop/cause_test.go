package drop_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	"github.com/cupel/cupel/schema"
)

// functions has each one's mutants: detected, survived and uncovered.
type functions map[string][3]int

func (f functions) stage() reporttest.Stage {
	stage := scored(0, 0)
	block := stage.Mutation()
	for name, counts := range f {
		block.Functions = append(block.Functions, schema.Function{File: "x.js", Name: name, Detected: counts[0], LogicSurvivors: counts[1], Uncovered: counts[2]})
		block.Detected, block.Survived, block.Uncovered = block.Detected+counts[0], block.Survived+counts[1], block.Uncovered+counts[2]
	}
	percent := func(missed int) *float64 {
		if block.Detected+missed == 0 {
			return nil
		}
		return new(100 * float64(block.Detected) / float64(block.Detected+missed))
	}
	block.Score, block.LogicScore, block.TotalScore = percent(block.Survived), percent(block.Survived), percent(block.Survived+block.Uncovered)
	return stage
}

var (
	whole   = functions{"Add": {4, 0, 0}, "Fee": {4, 2, 0}}
	deleted = functions{"Add": {4, 0, 0}, "Fee": {0, 0, 6}}
)

func TestADeletedTestIsADropAndPuttingItBackEndsIt(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	h.run(whole.stage(), schema.Pass, "")
	h.run(deleted.stage(), schema.Warn, "logic score 80.0% → 100.0%, total score 80.0% → 40.0%. Tests were lost")
	h.run(whole.stage(), schema.Pass, "The scores are back")
}

func TestANewTestThatLeavesSurvivorsIsNoDrop(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	h.run(deleted.stage(), schema.Pass, "")
	h.run(whole.stage(), schema.Pass, "No drop: score 100.0% → 80.0%")
}

func TestADropSaysWhy(t *testing.T) {
	t.Parallel()
	for want, now := range map[string]functions{
		"Tests were lost or weakened: 1 mutant is no longer caught.":   {"Add": {3, 1, 0}, "Fee": {4, 2, 0}},
		"Tests were lost or weakened: 8 mutants are no longer caught.": {"Add": {0, 0, 4}, "Fee": {0, 0, 6}},
		"Weakly tested code was added: 3 more mutants are missed.":     {"Add": {4, 0, 0}, "RenamedFee": {4, 2, 0}, "Tax": {1, 1, 2}},
		"Tested code was removed: 4 caught mutants are gone.":          {"Fee": {4, 2, 0}},

		"Tests were lost or weakened: 2 mutants are no longer caught. Weakly tested code was added: 1 more mutant is missed.": {
			"Add": {2, 2, 0}, "Fee": {5, 1, 0}, "Tax": {0, 0, 1},
		},
	} {
		h := history{t: t}
		h.run(whole.stage(), schema.Pass, "")
		testcheck.Equal(t, h.run(now.stage(), schema.Warn, want).Cause, want)
		testcheck.Equal(t, h.run(whole.stage(), schema.Pass, "").Cause, "")
	}
}

func TestThePolicyChoosesTheScores(t *testing.T) {
	t.Parallel()
	h := history{t: t, fields: `scores = ["score"]`}
	h.run(whole.stage(), schema.Pass, "")
	h.run(deleted.stage(), schema.Pass, "No drop: score 80.0% → 100.0%.")
	h.run(whole.stage(), schema.Warn, "dropped: score 100.0% → 80.0%. To live")

	for _, scores := range []string{`[]`, `["score", "total"]`} {
		_, _, err := reporttest.Case{
			Policy: "verdict \"drop\" \"score\" {\nof = mutation.code\nscores = " + scores + "\n}", Plugins: []engine.Plugin{drop.Verdict}, Stages: reporttest.Code(scored(1, 1)),
		}.Load()
		reporttest.Contains(t, fmt.Sprint(err), "one or more of")
	}
}

// The first release wrote these results, of a project with these functions. Neither may change.
func TestStatesOfTheFirstReleaseGoOn(t *testing.T) {
	t.Parallel()
	var (
		strong = functions{"add": {2, 0, 0}, "fee": {6, 2, 0}}
		weak   = functions{"add": {2, 0, 0}, "fee": {0, 7, 1}}
		gone   = functions{"add": {2, 0, 0}, "fee": {0, 0, 8}}
		none   = functions{"add": {0, 0, 2}, "fee": {0, 0, 8}}
	)
	for _, test := range []struct {
		stored, fields string
		now            functions
		want           schema.VerdictStatus
		says           string
	}{
		{"baseline", "", strong, schema.Pass, "No drop"},
		{"baseline", "", gone, schema.Warn, "total score 80.0% → 20.0%. Tests were lost or weakened: 6 mutants"},
		{"drop", "", weak, schema.Warn, `not back yet: score 80.0% → 22.22%, logic score 80.0% → 22.22%, total score none → 20.0%. To live with it, set accept = "3bddf815"`},
		{"drop", "", strong, schema.Pass, "The scores are back"},
		{"drop", "", none, schema.Warn, "total score 20.0% → 0.0%"},
		{"drop", `accept = "3bddf815"`, weak, schema.Pass, "The policy accepts drop 3bddf815"},
	} {
		text, err := os.ReadFile("testdata/released-" + test.stored + ".json")
		testcheck.Must(t, err)
		h, stage := history{t: t, fields: test.fields}, test.now.stage()
		testcheck.Must(t, json.Unmarshal(text, &h.previous))
		stage.Mutation().Method = "native/fast/105c42d87b0c"
		h.run(stage, test.want, test.says)
	}
}
