package mutation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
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
)

func survivorRule(class schema.Class) engine.FindingRule {
	return engine.FindingRule{
		ID: string(class) + "-survivor", Title: "Surviving " + string(class) + " mutant", Rank: 2 + slices.Index(schema.Classes(), class),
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
		survivors := slices.DeleteFunc(block.Survivors(class), func(mutant schema.Mutant) bool { return mutant.Change == schema.Lost })
		for _, survivor := range block.Findings(survivors) {
			found = append(found, survivorFinding(block, survivor))
		}
	}
	return found, nil
}

func spotFindings(block *mutantview.Block, rule engine.FindingRule, spots []mutantview.Spot) (found []engine.Finding) {
	for _, spot := range spots {
		first := lo.MinBy(spot.Mutants, func(a, b schema.Mutant) bool { return a.Start < b.Start })
		last := lo.MaxBy(spot.Mutants, func(a, b schema.Mutant) bool { return a.End > b.End })
		source := block.All.Sources[first.File]
		found = append(found, engine.Finding{
			Rule: rule, Block: "mutation." + block.Name, Key: first.ID, ByChange: true,
			File: first.File, Start: source.Position(first.Start), End: source.Position(last.End),
			Message: rule.Title + ": " + block.Describe(spot, mutantview.Quote) + ".\n" + spot.Command(),
		})
	}
	return found
}

// mostNamed is how many of the mutants that are folded under a finding its message names.
const mostNamed = 10

func survivorFinding(block *mutantview.Block, survivor mutantview.Finding) engine.Finding {
	source, diff := block.All.Sources[survivor.File], mutantview.NewDiff(block.All, survivor.Mutant, 0).Short(4)
	lines := []string{"No test notices this change to " + survivor.Function + ":", diff.String()}
	if diff.IsLong() {
		// Carets would not line up where such messages are shown.
		lines = append(lines, "That is, "+block.Edit(survivor.Mutant, mutantview.Quote)+".")
	}
	lines = append(lines, fmt.Sprintf("Mutant %s (%s) %s", survivor.ID, survivor.Mutator, block.Outcome(survivor.Mutant)))
	lines = append(lines, survivor.Insights()...)
	found := engine.Finding{
		Rule: survivorRule(survivor.Class), Block: "mutation." + block.Name, Key: survivor.ID, ByChange: survivor.Change == schema.Introduced,
		File: survivor.File, Start: source.Position(survivor.Start), End: source.Position(survivor.End),
	}
	if len(survivor.Folded) > 0 {
		lines = append(lines, survivor.FoldedHeading()+":")
	}
	for i, mutant := range survivor.Folded {
		found.Folded = append(found.Folded, survivorFinding(block, mutantview.Finding{Mutant: mutant}))
		if i < mostNamed {
			lines = append(lines, mutant.ID+": "+block.Brief(mutant, mutantview.Quote))
		}
	}
	found.Message = strings.Join(lines, "\n")
	return found
}

// markWholeFunctions marks the mutants of a change whose function has no others.
func markWholeFunctions(all, changed []*mutate.Mutant) {
	function := func(mutant *mutate.Mutant) [2]string { return [2]string{mutant.File, mutant.Function} }
	inAll, inChange := lo.CountValuesBy(all, function), lo.CountValuesBy(changed, function)
	for _, mutant := range changed {
		mutant.WholeFunction = inAll[function(mutant)] == inChange[function(mutant)]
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
			next.Status, next.Message = schema.StepFailed, survivorFinding(block, mutantview.Finding{Mutant: mutant}).Message+"\n"+block.Place(mutant)
		case counts && (mutant.Change == schema.Introduced || mutant.Change == schema.Lost):
			next.Status, next.Message = schema.StepFailed, block.Outcome(mutant)+"\n"+block.Place(mutant)
		case !mutant.Status.Detected():
			next.Status, next.Message = schema.StepSkipped, block.Outcome(mutant)
		}
		all = append(all, next)
	}
	return all, nil
}
