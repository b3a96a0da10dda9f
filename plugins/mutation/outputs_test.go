package mutation

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// echo is a verdict whose message is its field.
var echo = &engine.Verdict{
	Kind: schema.Kind{Name: "echo", Fields: []schema.Field{{Name: "text", Type: cty.String, Late: true}}},
	Judge: func(_ context.Context, call *engine.Call, _ *engine.Results) (schema.Verdict, error) {
		return schema.Verdict{Status: schema.Pass, Message: call.Block.Values["text"].AsString()}, nil
	},
}

func TestVerdictsReadTheScoresFunctionsAndDisagreementsOfMergedParts(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f; f", "a check:1 touch:2 touch:3")
	p.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if !asked.Woven && asked.Mutant == 2 {
			run.Tests[0].Status = engine.TestFailed
		}
		return nil
	}
	ids := p.run(engine.Options{}).results.Mutants.List
	p.fields = fmt.Sprintf("audit = 9\ntest = test.t\naccept %q { reason = \"fine\" }\naccept \"gone\" { reason = \"old\" }", ids[2].ID)
	p.extra, p.blocks = []engine.Plugin{echo}, `test "t" {}
		verdict "echo" "v" { text = "${mutation.code.logic_score} ${mutation.code.functions[0].name} ${mutation.code.disagreements[0].id} ${mutation.code.accepted}" }`
	end := p.merge(p.parts(2, engine.Options{})...)
	testcheck.Equal(p, end.results.Verdicts["echo.v"].Message, "66.67 f3 "+ids[1].ID+" 1")
	testcheck.Equal(p, end.StaleAccepted, []schema.StaleAccepted{{ID: "gone", Why: "there is no such mutant any more"}})
}

func TestMissedMutantsAreAcceptedAndOnlyOpenSurvivorsCapped(t *testing.T) {
	t.Parallel()
	survivor := func(line int) schema.Mutant {
		return schema.Mutant{Status: schema.Survived, Class: schema.Logic, Start: line}
	}
	mutants := onLines(schema.Mutant{Status: schema.NoCoverage}, survivor(0), survivor(0), survivor(0), schema.Mutant{Status: schema.Survived, Class: schema.Text, Start: 1})
	accept(map[string]acceptance{"0": {Reason: "why"}, "1": {Reason: "why"}}, mutants.List, schema.Run{}.Started, true)
	capSurvivors(mutants, 1, 2)
	var got []string
	for _, mutant := range mutants.List {
		got = append(got, fmt.Sprint(mutant.Accepted, mutant.Capped))
	}
	if want := []string{"whyfalse", "whyfalse", "false", "true", "false"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyARunThatWasLeftNothingToTestIsExcused(t *testing.T) {
	t.Parallel()
	for want, result := range map[string]schema.Mutation{
		"<nil>":                {Detected: 1, Survived: 1, Pending: 1},
		"no mutant ran: late":  {Pending: 1, Undecided: 1, Incomplete: []string{"late"}},
		"no mutant could be j": {Undecided: 1},
	} {
		if got := fmt.Sprintf("%.20v", nothingRan(&result, true)); got != want {
			t.Errorf("%+v: %s", result, got)
		}
	}
	p := newProject(t, "f", "a")
	asked := p.run(engine.Options{Mutants: []string{p.run(engine.Options{}).results.Mutants.List[0].ID}})
	p.mentions(asked.reason, "no test reaches any")
	testcheck.Equal(p, asked.Incomplete, []string{"it covers only the mutants asked for"})
}

func TestSinceSearchesOnlyTheFilesThatChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a check:1")
	p.commit()
	testcheck.Must(p, p.Add("new.toy", "f"))
	p.Language.Find = func(_ context.Context, search engine.Search) (*engine.Findings, error) {
		return nil, fmt.Errorf("searched %v", search.Files)
	}
	testcheck.Equal(p, p.run(engine.Options{Since: "HEAD"}).reason, "searched [new.toy]")
}

func TestLoggingCallsReachTheLanguageAndChangeTheMethod(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a check:1")
	var asked []string
	find := p.Language.Find
	p.Language.LoggingCalls = []string{"log.*"}
	p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		asked = search.LoggingCalls
		return find(ctx, search)
	}
	methods := map[string]bool{}
	for fields, want := range map[string]string{"": "[log.*]", "logging_calls = []": "[]", `logging_calls = ["audit", "default"]`: "[log.* audit]", "locked = true": "[]"} {
		p.fields = fields
		methods[p.run(engine.Options{}).Method] = true
		testcheck.Equal(p, fmt.Sprint(asked), want)
	}
	testcheck.Equal(p, len(methods), 3)
}

func TestAnEquivalentMutantIsLeftOutAndOthersKeepTheirIDs(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a check:1 check:2")
	find, equivalent := p.Language.Find, []int(nil)
	p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		found, err := find(ctx, search)
		found.Equivalent = equivalent
		return found, err
	}
	before := p.run(engine.Options{}).results.Mutants.List
	equivalent = []int{1}
	after := p.run(engine.Options{}).results.Mutants.List
	testcheck.Equal(p, []any{len(before), len(after), after[0].ID}, []any{2, 1, before[1].ID})
}
