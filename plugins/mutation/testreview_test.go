package mutation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

func randomMatrix(random *rand.Rand) ([]schema.TestWorth, *schema.Mutants) {
	tests, mutants := make([]schema.TestWorth, 6), &schema.Mutants{List: make([]schema.Mutant, 8)}
	for i := range tests {
		tests[i] = schema.TestWorth{Name: fmt.Sprint(i), Reaches: 8, Unsure: random.IntN(6) == 0}
		mutants.Tests = append(mutants.Tests, nameOf(tests[i]))
		for j := range mutants.List {
			if random.IntN(4) == 0 {
				mutants.List[j].KilledBy = append(mutants.List[j].KilledBy, int32(i))
				tests[i].Kills++
			}
		}
	}
	return tests, mutants
}

func TestTheTestsWithAFindingCanAllGoTogetherAndNoOtherCan(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		tests, mutants := randomMatrix(random)
		reviewTests(tests, mutants, true, false)
		needed := map[int32]bool{}
		for _, mutant := range mutants.List {
			sure := lo.Filter(mutant.KilledBy, func(i int32, _ int) bool { return !tests[i].Unsure })
			kept := lo.Filter(sure, func(i int32, _ int) bool { return tests[i].Finding == "" })
			if len(sure) > 0 && len(kept) == 0 {
				t.Fatalf("the mutant of %v loses its killers: %+v", mutant.KilledBy, tests)
			}
			if len(kept) == 1 {
				needed[kept[0]] = true
			}
		}
		for i, test := range tests {
			if (test.Finding == "") != (test.Unsure || needed[int32(i)]) || (test.Finding == schema.NeverFails) != (test.Kills == 0 && !test.Unsure) {
				t.Fatalf("test %d of %+v", i, tests)
			}
		}
	}
}

func TestARunOfSomeMutantsJudgesNoTest(t *testing.T) {
	t.Parallel()
	tests, mutants := randomMatrix(rand.New(rand.NewPCG(1, 2)))
	tests = append(tests, schema.TestWorth{Name: "idle", Reaches: 1, Added: true})
	if reviewTests(tests, mutants, false, false); slices.ContainsFunc(tests, func(test schema.TestWorth) bool { return test.Finding != "" }) {
		t.Errorf("%+v", tests)
	}
}
