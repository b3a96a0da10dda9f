package drop_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	"github.com/cupel/cupel/schema"
)

var scored = reporttest.Scored

// A history is a project's runs, each given the one before.
type history struct {
	t        *testing.T
	week     int
	fields   string
	previous *schema.Result
}

func (h *history) run(stage reporttest.Stage, want schema.VerdictStatus, says string, changes ...func(*schema.Run)) schema.DropState {
	h.t.Helper()
	h.week++
	options := engine.Options{Run: reporttest.Weekly("", h.week), Previous: h.previous}
	for _, change := range changes {
		change(&options.Run)
	}
	run := reporttest.Case{
		Policy:  "verdict \"drop\" \"score\" {\nof = mutation.code\n" + h.fields + "\n}",
		Plugins: []engine.Plugin{drop.Verdict}, Stages: reporttest.Code(stage), Options: options,
	}.Execute(h.t)
	h.previous = &run.Result
	verdict := run.Verdicts["drop.score"]
	state, err := verdict.Drop()
	if err != nil || verdict.Status != want {
		h.t.Fatalf("week %d: got %s %q, %v; want %s", h.week, verdict.Status, verdict.Message, err, want)
	}
	reporttest.Contains(h.t, verdict.Message, says)
	return state
}

func TestADropLastsUntilEveryScoreIsBack(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	h.run(scored(80.4, 90), schema.Pass, "this one is the baseline: score 80.4%, logic score 90.0%, total score none.")
	h.run(scored(79.9, 89.5), schema.Pass, "No drop: score 80.4% → 79.9%")
	first := h.run(scored(79.9, 88.9), schema.Warn, "dropped: score 79.9% → 79.9%, logic score 89.5% → 88.9%")
	h.run(scored(70, 80), schema.Warn, "score 79.9% → 70.0%")
	h.run(scored(95, 89.4), schema.Warn, "not back yet")
	later := h.run(scored(79.8, 95), schema.Warn, first.ID())
	h.run(scored(79.9, 89.5), schema.Pass, "The scores are back")
	second := h.run(scored(79.3, 89.5), schema.Warn, "dropped")
	if first.ID() != later.ID() || first.ID() == second.ID() {
		t.Errorf("the ids are %s, %s and %s", first.ID(), later.ID(), second.ID())
	}
}

func TestSomeRunsAreComparedWithNothingAndChangeNothing(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	uncounted := func(score float64) {
		partial, scoreless := scored(score, score), scored(0, 0)
		partial.Mutation().Complete, partial.Mutation().Incomplete = false, []string{"part 2 is lost"}
		scoreless.Mutation().Score = nil
		h.run(partial, schema.Skipped, "part 2 is lost")
		h.run(scoreless, schema.Skipped, "no score")
		h.run(reporttest.Red(), schema.Skipped, "measured nothing")
		h.run(reporttest.Stage{Err: errors.New("no tests")}, schema.Skipped, "measured nothing")
		h.run(scored(score, score), schema.Skipped, "not of the default branch", func(run *schema.Run) { run.Branch = "topic" })
		h.run(scored(score, score), schema.Skipped, "not of the default branch", func(run *schema.Run) { run.PullRequest = 4 })
	}
	h.run(scored(80, 80), schema.Pass, "baseline")
	uncounted(10)
	h.run(scored(70, 70), schema.Warn, "80.0% → 70.0%")
	uncounted(100)
	h.run(scored(75, 75), schema.Warn, "80.0% → 75.0%")
}

func TestANewMethodStartsANewBaseline(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	h.run(scored(80, 80), schema.Pass, "")
	h.run(scored(70, 70), schema.Warn, "")
	other := scored(50, 50)
	other.Mutation().Method = "mutmut"
	h.run(other, schema.Pass, "new baseline")
	h.run(other, schema.Pass, "No drop")
}

func TestAcceptingADropAcceptsNoOther(t *testing.T) {
	t.Parallel()
	h := history{t: t}
	accept := func(state schema.DropState) { h.fields = fmt.Sprintf("accept = %q", state.ID()) }
	h.run(scored(80, 80), schema.Pass, "")
	accept(h.run(scored(70, 70), schema.Warn, ""))
	h.run(scored(70, 70), schema.Pass, "The policy accepts drop")
	accept(h.run(scored(60, 60), schema.Warn, "70.0% → 60.0%"))
	h.run(scored(50, 50), schema.Warn, "60.0% → 50.0%")
}

func TestThresholdAndSeverity(t *testing.T) {
	t.Parallel()
	h := history{t: t, fields: "threshold = 0.3\nseverity = \"error\""}
	h.run(scored(80.4, 80), schema.Pass, "")
	h.run(scored(80.1, 80), schema.Pass, "")
	h.run(scored(79.7, 80), schema.Fail, "")

	for threshold, want := range map[string]string{"-0.1": "from 0 to 100", "0": "<nil>", "100": "<nil>", "100.1": "from 0 to 100"} {
		_, _, err := reporttest.Case{
			Policy: "verdict \"drop\" \"score\" {\nof = mutation.code\nthreshold = " + threshold + "\n}", Plugins: []engine.Plugin{drop.Verdict}, Stages: reporttest.Code(scored(1, 1)),
		}.Load()
		reporttest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestARunWithoutTheVerdictCanBeTheOneBefore(t *testing.T) {
	t.Parallel()
	before := reporttest.Case{Stages: reporttest.Code(scored(80, 80))}.Execute(t)
	h := history{t: t, previous: &before.Result}
	h.run(scored(70, 70), schema.Warn, "80.0% → 70.0%")
}

func TestWithoutADropNothingIsAccepted(t *testing.T) {
	t.Parallel()
	h := history{t: t, fields: `scores = ["logic_score", "score"]`}
	h.run(scored(80, 80), schema.Pass, "")
	h.run(scored(80, 80), schema.Pass, "")
	testcheck.Equal(t, h.previous.Verdicts["drop.score"].Message, "No drop: score 80.0% → 80.0%, logic score 80.0% → 80.0%.")
}

func TestAMissingLogicScoreIsNoFall(t *testing.T) {
	t.Parallel()
	h, onlyText := history{t: t}, scored(80, 0)
	onlyText.Mutation().LogicScore = nil
	h.run(scored(80, 90), schema.Pass, "")
	h.run(onlyText, schema.Pass, "logic score 90.0% → none")
	h.run(scored(80, 10), schema.Pass, "logic score none → 10.0%")
}

func TestTheStateCountsLogicSurvivorsByFileAndFunction(t *testing.T) {
	t.Parallel()
	h, stage := history{t: t}, scored(80, 80)
	stage.Mutation().Functions = []schema.Function{
		{File: "clean.go", Name: "Clean"},
		{File: "a.go", Name: "init", LogicSurvivors: 1}, {File: "a.go", Name: "init", LogicSurvivors: 2}, {File: "a.go", Name: "Tax", LogicSurvivors: 4},
	}
	testcheck.Equal(t, h.run(stage, schema.Pass, "").Last.LogicSurvivors, map[string]map[string]int{"a.go": {"init": 3, "Tax": 4}})
}

func TestDamageIsAnErrorAndNoNewBaseline(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		stages   map[string]reporttest.Stage
		previous *schema.Result
	}{
		{reporttest.Damaged("mutation.code"), nil},
		{reporttest.Code(scored(1, 1)), &reporttest.Stored(t, "mutation.code", "damaged").Result},
		{reporttest.Code(scored(1, 1)), &schema.Result{Verdicts: map[string]schema.Verdict{"drop.score": {State: []byte("[]")}}}},
	} {
		reporttest.Case{
			Policy: `verdict "drop" "score" { of = mutation.code }`, Plugins: []engine.Plugin{drop.Verdict}, Stages: test.stages, Options: engine.Options{Previous: test.previous},
		}.Execute(t).Ended("verdict.drop.score", schema.StepErrored, "is damaged")
	}
}
