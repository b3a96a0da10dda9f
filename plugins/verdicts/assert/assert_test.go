package assert_test

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/schema"
)

func TestAssert(t *testing.T) {
	t.Parallel()
	const floor = "condition = mutation.code.logic_score >= 80\n"
	scoreless, onlyText, partial := reporttest.Scored(0, 0), reporttest.Scored(0, 0), reporttest.Scored(90, 90)
	scoreless.Mutation().Score, scoreless.Mutation().LogicScore, onlyText.Mutation().LogicScore = nil, nil, nil
	partial.Mutation().Complete = false
	for _, test := range []struct {
		body    string
		stage   reporttest.Stage
		status  schema.VerdictStatus
		message string
		exit    int
	}{
		{floor, reporttest.Scored(70, 80), schema.Pass, "", 0},
		{floor, reporttest.Scored(70, 79.9), schema.Fail, "This is false: mutation.code.logic_score >= 80", 1},
		{floor + `message = "Only ${mutation.code.logic_score}."` + "\nseverity = \"warning\"", reporttest.Scored(70, 79.9), schema.Warn, "Only 79.9.", 0},
		{floor, partial, schema.Pass, "(mutation.code covered only a part of its mutants.)", 0},
		{floor + `message = "Only ${mutation.code.logic_score}."`, scoreless, schema.Skipped, "mutation.code has no score, as no mutant was detected or survived.", 0},
		{floor, onlyText, schema.Skipped, "mutation.code has no logic score, as no mutant counts towards it.", 0},
		{"condition = coalesce(mutation.code.score, 0) >= 80\nmessage = \"Low.\"", scoreless, schema.Fail, "Low.", 1},
		{"condition = mutation.code.score > 90", partial, schema.Fail, "This is false: mutation.code.score > 90 (mutation.code covered only a part of its mutants.)", 1},
		{floor, reporttest.Red(), schema.Skipped, "mutation.code could not finish", 3},
	} {
		run := reporttest.Case{
			Policy: "verdict \"assert\" \"floor\" {\n" + test.body + "\n}", Plugins: []engine.Plugin{assert.Verdict}, Stages: reporttest.Code(test.stage),
		}.Execute(t)
		if got := run.Verdicts["assert.floor"]; got.Status != test.status || got.Message != test.message || run.ExitCode() != test.exit {
			t.Errorf("%s\ngives %s %q and exit %d, want %s %q and %d", test.body, got.Status, got.Message, run.ExitCode(), test.status, test.message, test.exit)
		}
	}
}

func TestEveryBlockThatTheConditionReadsIsAccountedFor(t *testing.T) {
	t.Parallel()
	partial := reporttest.Scored(90, 90)
	partial.Mutation().Complete = false
	run := reporttest.Case{
		Policy: `verdict "assert" "all" { condition = fuzz.a.score + mutation.a.score + mutation.b.score > 0 }`, Plugins: []engine.Plugin{assert.Verdict},
		Stages: map[string]reporttest.Stage{"fuzz.a": partial, "mutation.a": partial, "mutation.b": partial},
	}.Execute(t)
	testcheck.Equal(t, run.Verdicts["assert.all"].Message, "(mutation.a covered only a part of its mutants.) (mutation.b covered only a part of its mutants.)")
}

func TestANullThatIsNoMutationScoreSkipsToo(t *testing.T) {
	t.Parallel()
	run := reporttest.Case{
		Policy: `verdict "assert" "a" { condition = mutation.code.score > fuzz.a.score }`, Plugins: []engine.Plugin{assert.Verdict},
		Stages: map[string]reporttest.Stage{"mutation.code": reporttest.Scored(90, 90), "fuzz.a": {Outcome: engine.Outcome{Result: struct{}{}}}},
	}.Execute(t)
	testcheck.Equal(t, run.Verdicts["assert.a"], schema.Verdict{Status: schema.Skipped, Message: "The condition reads a value that is null."})
}

func TestADamagedResultIsNeverAPass(t *testing.T) {
	t.Parallel()
	reporttest.Case{
		Policy: `verdict "assert" "a" { condition = coalesce(mutation.code.score, 0) == 0 }`, Plugins: []engine.Plugin{assert.Verdict}, Stages: reporttest.Damaged("mutation.code"),
	}.Execute(t).Ended("verdict.assert.a", schema.StepErrored, "damaged")
}
