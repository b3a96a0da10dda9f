// Package mutantview shows the results of mutation blocks to people: in Markdown,
// in a terminal and as a page.
package mutantview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// fewMutants is the size up to which a narrowed run lists every mutant.
const fewMutants = 10

// A Block is one mutation block's result, with its mutants.
type Block struct {
	schema.Mutation
	Name string
	// All has the sources and tests, and the mutants of every block.
	All  *schema.Mutants
	List []schema.Mutant

	// updatesWhole says that it is a whole run's, with the results of later runs laid over it.
	updatesWhole bool
}

// ReadBlock returns the mutation block of that name.
func ReadBlock(results *engine.Results, name string) (*Block, error) {
	block := &Block{Name: name, All: cmp.Or(results.Mutants, &schema.Mutants{})}
	found, err := results.Stage("mutation", name, &block.Mutation)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("mutation.%s has no result", name)
	}
	block.updatesWhole = results.Updates != nil && block.Since == ""
	block.List = filter(block.All.List, func(mutant schema.Mutant) bool { return mutant.Block == name })
	return block, nil
}

// BlockAt returns the mutation block at an address, or nil when no such block has a result.
func BlockAt(results *engine.Results, address string) (*Block, error) {
	name, isMutation := strings.CutPrefix(address, "mutation.")
	if !isMutation || !slices.Contains(results.Names("mutation"), name) {
		return nil, nil
	}
	return ReadBlock(results, name)
}

// ReadBlocks returns every mutation block that has a result, by name.
func ReadBlocks(results *engine.Results) ([]*Block, error) {
	var blocks []*Block
	for _, name := range results.Names("mutation") {
		block, err := ReadBlock(results, name)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

// Survivors returns the survivors of a class that a reviewer should see: those
// that the policy has neither accepted nor capped, and that a change did not inherit.
func (b *Block) Survivors(class schema.Class) []schema.Mutant {
	return filter(b.unaccepted(class), func(mutant schema.Mutant) bool { return !mutant.Capped && mutant.Change != schema.Inherited })
}

func (b *Block) unaccepted(class schema.Class) []schema.Mutant {
	return filter(b.List, func(mutant schema.Mutant) bool {
		return mutant.Status == schema.Survived && mutant.Class == class && mutant.Accepted == ""
	})
}

func (b *Block) accepted() []schema.Mutant {
	return filter(b.List, func(mutant schema.Mutant) bool { return mutant.Accepted != "" })
}

func (b *Block) withStatus(status schema.MutantStatus) []schema.Mutant {
	return filter(b.List, func(mutant schema.Mutant) bool { return mutant.Status == status })
}

func (b *Block) uncovered() []schema.Mutant {
	return filter(b.withStatus(schema.NoCoverage), func(mutant schema.Mutant) bool { return mutant.Accepted == "" && mutant.Change != schema.Inherited })
}

// SinceReason is why a run on a diff is not complete.
func SinceReason(ref string) string { return "it covers only the lines changed since " + ref }

// Unfinished gives the reasons why the run did not judge all that it was meant to. Covering only a diff is none.
func (b *Block) Unfinished() []string {
	return slices.DeleteFunc(slices.Clone(b.Incomplete), func(reason string) bool { return reason == SinceReason(b.Since) })
}

// few returns the mutants of a run that was narrowed to a handful, or nothing.
func (b *Block) few() []schema.Mutant {
	if b.Complete || b.Change != nil || b.Capped > 0 || len(b.List) > fewMutants {
		return nil
	}
	return b.List
}

// Place gives a mutant's file and line.
func (b *Block) Place(mutant schema.Mutant) string {
	return fmt.Sprintf("%s:%d", mutant.File, b.All.Line(mutant))
}

// A group is some mutants of one function.
type group struct {
	function string
	// place is that of the first mutant.
	place   string
	mutants []schema.Mutant
}

// byFunction groups mutants, the function with the most first.
func (b *Block) byFunction(mutants []schema.Mutant) []group {
	var groups []group
	indexes := map[[2]string]int{}
	for _, mutant := range mutants {
		key := [2]string{mutant.File, mutant.Function}
		index, seen := indexes[key]
		if !seen {
			index, indexes[key] = len(groups), len(groups)
			groups = append(groups, group{function: mutant.Function, place: b.Place(mutant)})
		}
		groups[index].mutants = append(groups[index].mutants, mutant)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.mutants) - len(a.mutants) })
	return groups
}

// inRuns splits ranked findings wherever the function changes, so that each run can stand under its name.
func inRuns(findings []Finding) (runs [][]Finding) {
	for i, finding := range findings {
		if i == 0 || functionOf(finding.Mutant) != functionOf(findings[i-1].Mutant) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], finding)
	}
	return runs
}

func countMutants(findings []Finding) int {
	return lo.SumBy(findings, func(finding Finding) int { return 1 + len(finding.Folded) })
}

func filter(mutants []schema.Mutant, keep func(schema.Mutant) bool) []schema.Mutant {
	var kept []schema.Mutant
	for _, mutant := range mutants {
		if keep(mutant) {
			kept = append(kept, mutant)
		}
	}
	return kept
}

// first returns at most so many items, and how many it left out.
func first[T any](items []T, limit int) ([]T, int) {
	shown := items[:min(len(items), limit)]
	return shown, len(items) - len(shown)
}
