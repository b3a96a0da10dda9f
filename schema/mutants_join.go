package schema

import (
	"cmp"
	"maps"
	"slices"
)

// JoinMutants returns the mutants of several blocks or parts as one set, with
// each test listed once. Any of them may be nil.
func JoinMutants(sets ...*Mutants) *Mutants {
	joined := &Mutants{Sources: map[string]Source{}}
	indexes := map[TestName]int32{}
	for _, set := range sets {
		if set == nil {
			continue
		}
		maps.Copy(joined.Sources, set.Sources)
		renumber := renumbering(set.Tests, func(test TestName) int32 {
			if _, known := indexes[test]; !known {
				indexes[test], joined.Tests = int32(len(joined.Tests)), append(joined.Tests, test)
			}
			return indexes[test]
		})
		for _, mutant := range set.List {
			mutant.KilledBy, mutant.CoveredBy = renumber(mutant.KilledBy), renumber(mutant.CoveredBy)
			joined.List = append(joined.List, mutant)
		}
	}
	slices.SortStableFunc(joined.List, func(a, b Mutant) int {
		return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.ID, b.ID))
	})
	return joined
}

// renumbering returns a function that translates lists of test indexes. It
// copies none while the numbers stay the same, as the lists are most of a large run's memory.
func renumbering(tests []TestName, place func(TestName) int32) func([]int32) []int32 {
	places, same := make([]int32, len(tests)), true
	for index, test := range tests {
		places[index] = place(test)
		same = same && places[index] == int32(index)
	}
	return func(list []int32) []int32 {
		if !same {
			list = slices.Clone(list)
			for i, index := range list {
				list[i] = places[index]
			}
		}
		return list
	}
}
