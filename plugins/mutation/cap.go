package mutation

import (
	"cmp"
	"slices"

	"github.com/cupel/cupel/schema"
)

var classOrder = []schema.Class{schema.Logic, schema.Argument, schema.Text}

// capSurvivors picks the survivors that a reviewer sees, and returns how many are
// left out. Logic comes first, and every line's first survivor before any line's
// second. A limit of zero is none.
func capSurvivors(mutants *schema.Mutants, perLine, inAll int) (capped int) {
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
	byClass := func(a, b *schema.Mutant) int {
		return slices.Index(classOrder, a.Class) - slices.Index(classOrder, b.Class)
	}
	slices.SortStableFunc(survivors, byClass)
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
