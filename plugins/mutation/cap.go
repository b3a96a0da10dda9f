package mutation

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// capSurvivors picks the survivors that a reviewer sees, and returns how many are
// left out. Logic comes first, then every line's first survivor before any line's
// second, and then the rank decides. A limit of zero is none.
func capSurvivors(mutants *schema.Mutants, perLine, inAll int) (capped int) {
	if perLine == 0 && inAll == 0 {
		return 0
	}
	type place struct {
		file string
		line int
	}
	var survivors []*schema.Mutant
	for i := range mutants.List {
		if mutant := &mutants.List[i]; mutant.Status == schema.Survived && mutant.Accepted == "" && mutant.Change != schema.Inherited {
			survivors = append(survivors, mutant)
		}
	}
	block, ranks := &mutantview.Block{All: mutants, List: mutants.List}, map[string]int{}
	for _, finding := range block.Findings(lo.FromSlicePtr(survivors)) {
		for _, mutant := range finding.All() {
			ranks[mutant.ID] = len(ranks)
		}
	}
	slices.SortStableFunc(survivors, func(a, b *schema.Mutant) int { return ranks[a.ID] - ranks[b.ID] })
	byClass := func(a, b *schema.Mutant) int {
		return slices.Index(schema.Classes(), a.Class) - slices.Index(schema.Classes(), b.Class)
	}
	onLine, turns := map[place]int{}, map[*schema.Mutant]int{}
	for _, mutant := range survivors {
		at := place{mutant.File, mutants.Line(*mutant)}
		onLine[at]++
		turns[mutant] = onLine[at]
	}
	slices.SortStableFunc(survivors, func(a, b *schema.Mutant) int { return cmp.Or(byClass(a, b), turns[a]-turns[b]) })
	for seen, mutant := range survivors {
		if mutant.Capped = perLine > 0 && turns[mutant] > perLine || inAll > 0 && seen-capped >= inAll; mutant.Capped {
			capped++
		}
	}
	return capped
}
