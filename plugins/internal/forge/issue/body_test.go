package issue_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// shown gives the body of the one open issue without its hidden comments.
func (p *project) shown() string {
	p.t.Helper()
	body := p.only(true).Body
	return strings.TrimLeft(body[strings.LastIndex(body, "-->")+len("-->"):], "\n")
}

func TestADropsIssueListsTheFunctionsThatGainedMostFirst(t *testing.T) {
	t.Parallel()
	const file = "my shop/shöp.go"
	p, before, now := onGitHub(t), scored(80, 90), reporttest.Shop()
	before.Mutation().Functions = []schema.Function{{File: file, Name: "Tax", LogicSurvivors: 2}, {File: file, Name: "Better", LogicSurvivors: 9}}
	now.Mutation().Functions = []schema.Function{
		{File: file, Name: "Tax", LogicSurvivors: 3}, {File: file, Name: "Shipping", LogicSurvivors: 2}, {File: file, Name: "Better", LogicSurvivors: 8},
		{File: "a.go", Name: "Tax", LogicSurvivors: 1}, {File: file, Name: "Refund", LogicSurvivors: 1},
	}
	now.Mutants.List[0].Replacement = reporttest.Numbered(9)
	p.run(before)
	p.run(now)
	reporttest.Golden(t, "drop.md", p.shown()+"\n")
}

func TestADropsIssueShowsOnlyTheFirstFunctionsAndDiffs(t *testing.T) {
	t.Parallel()
	p, now := onGitHub(t), reporttest.Shop()
	now.Mutants.List = slices.Repeat(now.Mutants.List[:1], 12)
	now.Mutants.Sources[now.Mutants.List[0].File] = schema.Source{Text: strings.Repeat("x\n", 12)}
	for i := range now.Mutants.List {
		now.Mutants.List[i].Start, now.Mutants.List[i].End, now.Mutants.List[i].Replacement = 2*i, 2*i+1, fmt.Sprint(i)
	}
	for i := range 29 {
		now.Mutation().Functions = append(now.Mutation().Functions, schema.Function{File: "z.go", Name: fmt.Sprint("f", i), LogicSurvivors: 1})
	}
	p.run(scored(80, 90))
	p.run(now)
	reporttest.Contains(t, p.shown(), "| and 1 more |")
	testcheck.Equal(t, strings.Count(p.shown(), "```diff"), 10)
}

func TestAnIssueAboutNothingMeasuredQuotesTheBestClue(t *testing.T) {
	t.Parallel()
	p, wordless, testless := onGitHub(t), reporttest.Red(), reporttest.Red()
	wordless.Mutation().Baseline.Tests = wordless.Mutation().Baseline.Tests[1:]
	testless.Mutation().Baseline.Tests = nil
	for want, stage := range map[string]reporttest.Stage{
		"### The tests fail without any mutant\n\nThe first of 2: `TestFirst` `shop_test.go:12`\n\n```text\ngot 1, want 2\n```\n": reporttest.Red(),
		"The first of 1: `TestSecond` \n\n```text\nFAIL shop\n```\n":                                                              wordless,
		"### The tests fail without any mutant\n\n```text\nFAIL shop\n```\n":                                                      testless,
		"`mutation.code` failed:\n\n```text\nno tests\n```\n":                                                                     {Err: errors.New("no tests")},
		"`mutation.code` failed:\n\n```text\nno mutant ran\n```\n":                                                                {Err: errors.New("no mutant ran"), Outcome: engine.Outcome{Result: &schema.Mutation{}}},
	} {
		commit := p.next.Run.Commit
		p.run(stage)
		reporttest.Contains(t, p.shown(), "The scheduled run of `mutation.code` measured nothing.", want, commit[:7])
	}
}
