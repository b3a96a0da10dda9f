package finding

import (
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// The rules of a run that compares a change with its base.
var (
	LostKill = Rule{"lost-kill", "No longer caught", "The tests detected a bug here at the base, and no longer do. Restore the check, or accept the mutant in the policy.", false}
	Untested = Rule{"uncovered-change", "New code that no test runs", "No test runs these lines. Add one, or accept their mutants in the policy.", false}
)

// ofChange returns what a change did, but for its new survivors, which are listed with the rest.
func ofChange(block *mutantview.Block) (findings []Finding) {
	add := func(rule Rule, spots []mutantview.Spot) {
		for _, spot := range spots {
			first, last := spot.Mutants[0], spot.Mutants[len(spot.Mutants)-1]
			source := block.All.Sources[first.File]
			findings = append(findings, Finding{
				Rule: rule, Block: "mutation." + block.Name, Key: first.ID, ByChange: true,
				File: first.File, Start: source.Position(first.Start), End: source.Position(last.End),
				Message: rule.Title + ": " + block.Describe(spot, func(text string) string { return "`" + text + "`" }) + ".\n" + spot.Command(),
			})
		}
	}
	add(LostKill, block.Lost())
	add(Untested, block.NewUncovered())
	return findings
}

func isLost(mutant schema.Mutant) bool { return mutant.Change == schema.Lost }
