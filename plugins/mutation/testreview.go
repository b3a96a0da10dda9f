package mutation

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// reviewTests gives findings to the tests that have met every mutant: all of them in a
// complete run, and the added ones in a run of a whole change.
func reviewTests(tests []schema.TestWorth, mutants *schema.Mutants, complete, wholeChange bool) {
	kills := killsOf(tests, mutants)
	for i := range tests {
		test := &tests[i]
		switch test.Finding = ""; {
		case test.Unsure || test.Reaches == 0 || !complete && (!wholeChange || !test.Added):
		case test.Kills+len(kills[i]) == 0:
			test.Finding = schema.NeverFails
		case test.Added && test.NewKills == 0 && test.Kills > 0:
			test.Finding = schema.NothingNew
		}
	}
	if complete {
		markRedundant(tests, kills)
	}
}

// killsOf returns the mutants that each test kills, by their places in the list.
func killsOf(tests []schema.TestWorth, mutants *schema.Mutants) [][]int {
	places := map[schema.TestName]int{}
	for i, test := range tests {
		places[nameOf(test)] = i
	}
	kills := make([][]int, len(tests))
	for number, mutant := range mutants.List {
		for _, killer := range mutant.KilledBy {
			if place, known := places[mutants.Tests[killer]]; known {
				kills[place] = append(kills[place], number)
			}
		}
	}
	return kills
}

// markRedundant takes tests away, the weakest and latest first, for as long as each mutant keeps
// a killer. So all that it marks can go together.
func markRedundant(tests []schema.TestWorth, kills [][]int) {
	killers := map[int]int{}
	for i, mutants := range kills {
		for _, mutant := range mutants {
			killers[mutant] += lo.Ternary(tests[i].Unsure, 0, 1)
		}
	}
	order := lo.Range(len(tests))
	slices.Reverse(order)
	// Those that have a finding go first, so that no test is spared on their account.
	strength := func(i int) int { return lo.Ternary(tests[i].Finding == "", len(kills[i]), 0) }
	slices.SortStableFunc(order, func(a, b int) int { return strength(a) - strength(b) })
	for _, i := range order {
		if tests[i].Unsure || len(kills[i]) == 0 || slices.ContainsFunc(kills[i], func(mutant int) bool { return killers[mutant] == 1 }) {
			continue
		}
		tests[i].Finding = cmp.Or(tests[i].Finding, schema.Redundant)
		for _, mutant := range kills[i] {
			killers[mutant]--
		}
	}
}
