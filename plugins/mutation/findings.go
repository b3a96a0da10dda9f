package mutation

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

var (
	redBaseline = engine.FindingRule{ID: mutantview.BaselineRule, Title: mutantview.BaselineHeading, Help: "No mutant can be judged until this test passes on the unchanged code."}
	lostKill    = engine.FindingRule{
		ID: "lost-kill", Title: "No longer caught", Rank: 1,
		Help: "The tests detected a bug here at the base, and no longer do. Restore the check, or accept the mutant in the policy.",
	}
	untested = engine.FindingRule{
		ID: "uncovered-change", Title: "New code that no test runs", Rank: 1,
		Help: "No test runs these lines. Add one, or accept their mutants in the policy.",
	}
	classesByRank = []schema.Class{schema.Logic, schema.Argument, schema.Text}
)

func survivorRule(class schema.Class) engine.FindingRule {
	return engine.FindingRule{
		ID: string(class) + "-survivor", Title: "Surviving " + string(class) + " mutant", Rank: 2 + slices.Index(classesByRank, class),
		Help: "Every test still passes after this change to the code. Add a test that fails with it, or accept the survivor in the policy.",
	}
}

func findings(results *engine.Results, name string, classes []schema.Class) (found []engine.Finding, err error) {
	block, err := mutantview.ReadBlock(results, name)
	if err != nil {
		return nil, err
	}
	if block.Baseline != nil {
		for _, test := range block.Baseline.Tests {
			found = append(found, engine.Finding{
				Rule: redBaseline, Block: "mutation." + name, Key: test.Name, File: test.File, Start: finding.Line(test.Line),
				Message: fmt.Sprintf("%s fails without any mutant.\n%.2000s", test.Name, test.Message),
			})
		}
	}
	if slices.Contains(classes, schema.Logic) {
		found = slices.Concat(found, spotFindings(block, lostKill, block.Lost()), spotFindings(block, untested, block.NewUncovered()))
	}
	for _, class := range lo.Uniq(classes) {
		for _, mutant := range block.Survivors(class) {
			if mutant.Change != schema.Lost {
				found = append(found, survivorFinding(block, mutant))
			}
		}
	}
	return found, nil
}

func spotFindings(block *mutantview.Block, rule engine.FindingRule, spots []mutantview.Spot) (found []engine.Finding) {
	for _, spot := range spots {
		first, last := spot.Mutants[0], spot.Mutants[len(spot.Mutants)-1]
		source := block.All.Sources[first.File]
		found = append(found, engine.Finding{
			Rule: rule, Block: "mutation." + block.Name, Key: first.ID, ByChange: true,
			File: first.File, Start: source.Position(first.Start), End: source.Position(last.End),
			Message: rule.Title + ": " + block.Describe(spot, func(text string) string { return "`" + text + "`" }) + ".\n" + spot.Command(),
		})
	}
	return found
}

func survivorFinding(block *mutantview.Block, mutant schema.Mutant) engine.Finding {
	source := block.All.Sources[mutant.File]
	return engine.Finding{
		Rule: survivorRule(mutant.Class), Block: "mutation." + block.Name, Key: mutant.ID, ByChange: mutant.Change == schema.Introduced,
		File: mutant.File, Start: source.Position(mutant.Start), End: source.Position(mutant.End),
		Message: fmt.Sprintf("No test notices this change to %s:\n%s\nMutant %s (%s) %s",
			mutant.Function, mutantview.NewDiff(block.All, mutant, 0).Short(4), mutant.ID, mutant.Mutator, block.Outcome(mutant)),
	}
}

func cases(results *engine.Results, name string, classes []schema.Class) (all []engine.Case, err error) {
	block, err := mutantview.ReadBlock(results, name)
	if err != nil {
		return nil, err
	}
	if block.Baseline != nil {
		for _, test := range block.Baseline.Tests {
			all = append(all, engine.Case{Name: test.Name, Group: "mutation." + name, Status: schema.StepErrored, Message: mutantview.BaselineHeading + "\n" + test.Message})
		}
	}
	for _, mutant := range block.List {
		next := engine.Case{Name: fmt.Sprintf("%s: %s %s", mutant.Function, mutant.Mutator, mutant.ID), Group: mutant.File, Status: schema.StepPassed}
		counts := mutant.Accepted == "" && mutant.Change != schema.Inherited && slices.Contains(classes, mutant.Class)
		switch {
		case counts && mutant.Status == schema.Survived:
			next.Status, next.Message = schema.StepFailed, survivorFinding(block, mutant).Message+"\n"+block.Place(mutant)
		case counts && (mutant.Change == schema.Introduced || mutant.Change == schema.Lost):
			next.Status, next.Message = schema.StepFailed, block.Outcome(mutant)+"\n"+block.Place(mutant)
		case !mutant.Status.Detected():
			next.Status, next.Message = schema.StepSkipped, block.Outcome(mutant)
		}
		all = append(all, next)
	}
	return all, nil
}
