package change_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/verdicts/change"
	"github.com/cupel/cupel/schema"
)

func compared(did *schema.Change, incomplete ...string) reporttest.Stage {
	stage := reporttest.Scored(50, 50)
	result := stage.Mutation()
	result.Since, result.Change, result.Complete = "main", did, false
	result.Incomplete = append([]string{mutantview.SinceReason("main")}, incomplete...)
	return stage
}

func TestChange(t *testing.T) {
	t.Parallel()
	const advisory = `severity = "warning"`
	redBase := &schema.Change{Ref: "main", Gaps: []string{"the base is red"}}
	for name, test := range map[string]struct {
		body    string
		stage   reporttest.Stage
		status  schema.VerdictStatus
		message string
		exit    int
	}{
		"no base":               {"", reporttest.Scored(10, 10), schema.Skipped, "the run has no base", 0},
		"old survivors":         {"", compared(&schema.Change{Inherited: 15}), schema.Pass, "no new survivor", 0},
		"new survivor":          {"", compared(&schema.Change{NewSurvivors: 1}), schema.Fail, "has 1 new survivor.", 1},
		"uncovered":             {"", compared(&schema.Change{NewUncovered: 2}), schema.Fail, "has 2 new uncovered mutants.", 1},
		"lost":                  {"max_survivors = 9", compared(&schema.Change{Lost: 1}), schema.Fail, "has 1 lost kill. The policy allows 9 new survivors.", 1},
		"at the limit":          {"max_lost = 2", compared(&schema.Change{Lost: 2}), schema.Pass, "allows 2 lost kills", 0},
		"advisory":              {advisory, compared(&schema.Change{Lost: 1}), schema.Warn, "1 lost kill", 0},
		"some undecided":        {"", compared(&schema.Change{Uncompared: 3}), schema.Warn, "3 mutants could not be compared", 0},
		"red base":              {"", compared(redBase), schema.Skipped, "the base is red", 3},
		"red base, advisory":    {advisory, compared(redBase), schema.Warn, "the base is red", 0},
		"cut short":             {"", compared(&schema.Change{}, "it reached its time limit"), schema.Skipped, "time limit", 3},
		"cut short, with harm":  {"", compared(&schema.Change{Lost: 1}, "it was interrupted"), schema.Fail, "at least 1 lost kill", 1},
		"results of an old run": {"", compared(nil), schema.Skipped, "without this verdict", 3},
	} {
		run := reporttest.Case{
			Policy:  "verdict \"change\" \"review\" {\nof = mutation.code\n" + test.body + "\n}",
			Plugins: []engine.Plugin{change.Verdict}, Stages: reporttest.Code(test.stage),
		}.Execute(t)
		if got := run.Verdicts["change.review"]; got.Status != test.status || !strings.Contains(got.Message, test.message) || run.ExitCode() != test.exit {
			t.Errorf("%s: %s %q and exit %d, want %s %q and %d", name, got.Status, got.Message, run.ExitCode(), test.status, test.message, test.exit)
		}
	}
}
