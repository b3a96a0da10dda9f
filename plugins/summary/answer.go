package summary

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// coveringShown keeps a run's answer from growing with its tests times its mutants.
const coveringShown = 5

// RunAnswer returns what `cupel run --json` prints.
func RunAnswer(results *engine.Results) (*schema.RunAnswer, error) {
	own := cmp.Or(results.Own, results)
	answer := &schema.RunAnswer{Out: results.Dir, Mutants: []schema.MutantAnswer{}}
	err := readInto(answer, own.Result)
	if results.Own != nil {
		err = errors.Join(err, readInto(&answer.Updated, results.Stages["mutation"]))
	}
	if own.Mutants == nil {
		return answer, err
	}
	findings, findingsErr := Findings(own)
	for i, group := range findings {
		for _, mutant := range group {
			described := describe(own.Mutants, mutant, coveringShown)
			described.Finding = i + 1
			answer.Mutants = append(answer.Mutants, described)
		}
	}
	answer.Remaining = len(answer.Mutants)
	others := lo.Filter(own.Mutants.List, func(mutant schema.Mutant, _ int) bool {
		return !remains(mutant) && (own.Narrowed || mutant.Status.Missed() || mutant.Status == schema.RuntimeError)
	})
	for _, mutant := range others {
		answer.Mutants = append(answer.Mutants, describe(own.Mutants, mutant, coveringShown))
	}
	return answer, errors.Join(err, findingsErr)
}

// readInto fills in the fields that an answer shares with result.json.
func readInto(answer, result any) error {
	text, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

func remains(mutant schema.Mutant) bool { return mutant.Status.Missed() && mutant.Accepted == "" }

// Remaining returns the missed mutants that the policy does not accept.
func Remaining(results *engine.Results) []schema.Mutant {
	return lo.Filter(lo.FromPtr(results.Mutants).List, func(mutant schema.Mutant, _ int) bool { return remains(mutant) })
}

// Findings folds those into groups that one test is likely to kill. Each block's groups, and each
// group's mutants, come in the order in which to work on them.
func Findings(results *engine.Results) (groups [][]schema.Mutant, err error) {
	blocks, err := mutantview.ReadBlocks(results)
	for _, block := range blocks {
		for _, finding := range block.Findings(lo.Filter(block.List, func(mutant schema.Mutant, _ int) bool { return remains(mutant) })) {
			groups = append(groups, finding.All())
		}
	}
	return groups, err
}

// MutantAnswer describes one of some mutants in full.
func MutantAnswer(all *schema.Mutants, mutant schema.Mutant) schema.MutantAnswer {
	return describe(all, mutant, len(mutant.CoveredBy))
}

func describe(all *schema.Mutants, mutant schema.Mutant, mostCovering int) schema.MutantAnswer {
	source := all.Sources[mutant.File]
	names := func(tests []int32) []schema.TestAnswer {
		return lo.Map(tests, func(test int32, _ int) schema.TestAnswer { return schema.TestAnswer(all.Tests[test]) })
	}
	return schema.MutantAnswer{
		ID: mutant.ID, Block: mutant.Block, File: mutant.File, Function: mutant.Function,
		Start: source.Position(mutant.Start), End: source.Position(mutant.End),
		Original: source.Text[mutant.Start:mutant.End], Replacement: mutant.Replacement,
		Diff:    strings.Join(mutantview.NewDiff(all, mutant, 0), "\n"),
		Mutator: mutant.Mutator, Class: mutant.Class, Status: mutant.Status, Reason: mutant.Reason,
		Accepted: mutant.Accepted, Change: mutant.Change, Doubt: mutant.Doubt, Witness: mutant.Witness, LikelyEquivalent: mutant.LikelyEquivalent,
		KilledBy: names(mutant.KilledBy), CoveredBy: names(lo.Slice(mutant.CoveredBy, 0, mostCovering)), Covering: len(mutant.CoveredBy),
	}
}
