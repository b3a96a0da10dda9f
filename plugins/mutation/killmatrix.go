package mutation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

// findKillers returns every killer of the detected mutants, by their IDs, and notes what each test kills.
func (b *block) findKillers(ctx context.Context, found search, tested []*mutate.Mutant, result *schema.Mutation) (_ map[string][]schema.TestName, err error) {
	const needs = "The kill matrix needs the fast path of a runner that tells tests apart, so there is none."
	if b.Engine != native || b.call.Reference {
		result.Notes = append(result.Notes, needs)
		return nil, nil
	}
	// An added test may reach any file.
	request := found.Request
	request.Address, request.Only = request.Address+" (kill matrix)", nil
	analysis, err := mutate.Find(ctx, request)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, analysis.Close()) }()

	detected := lo.Associate(tested, func(mutant *mutate.Mutant) (string, bool) { return mutant.ID, mutant.Status.Detected() })
	mutants := lo.Filter(analysis.Mutants, func(mutant *mutate.Mutant, _ int) bool {
		if found.changes == nil || b.call.Narrowed() || found.changes.Touches(mutant.File, mutant.Line, mutant.EndLine) {
			return lo.HasKey(detected, mutant.ID)
		}
		return b.ownsSpare(mutant.File)
	})
	// A pull request adds tests, also where the policy tests all of the code.
	changes := found.changes
	if base := b.call.Run.BaseRef; changes == nil && base != "" {
		if changes, err = found.World.Snapshot.SinceRef(ctx, base); err != nil {
			return nil, err
		}
	}
	matrix, err := analysis.KillMatrix(ctx, mutants, mutate.Method{SkipFailing: b.SkipFailing}, mutate.MatrixRequest{
		Rows:  func(mutant *mutate.Mutant) bool { return detected[mutant.ID] },
		Added: addsTest(changes),
	})
	if err != nil {
		return nil, err
	}
	if len(matrix.Tests) == 0 && result.Since == "" {
		result.Notes = append(result.Notes, needs)
	}
	result.KillMatrix = &schema.KillMatrix{Tests: append([]schema.TestWorth{}, matrix.Tests...)}
	return matrix.Killers, nil
}

// addsTest tells whether the change has the line that declares a test, or its whole file where that is unknown.
func addsTest(changes *world.Changes) func(file string, line int) bool {
	var mutex sync.Mutex
	return func(file string, line int) bool {
		mutex.Lock()
		defer mutex.Unlock()
		return changes != nil && file != "" && lo.Ternary(line > 0, changes.Touches(file, line, line), changes.IsNew(file))
	}
}

// withKillers adds the further killers of each mutant after its first.
func withKillers(mutants *schema.Mutants, killers map[string][]schema.TestName) *schema.Mutants {
	numbers := map[schema.TestName]int32{}
	for number, name := range mutants.Tests {
		numbers[name] = int32(number)
	}
	for i := range mutants.List {
		mutant := &mutants.List[i]
		for _, name := range killers[mutant.ID] {
			if !lo.HasKey(numbers, name) {
				numbers[name], mutants.Tests = int32(len(mutants.Tests)), append(mutants.Tests, name)
			}
			mutant.KilledBy = append(mutant.KilledBy, numbers[name])
		}
		if len(mutant.KilledBy) > 1 {
			mutant.KilledBy = lo.Uniq(mutant.KilledBy)
		}
	}
	return mutants
}

func nameOf(test schema.TestWorth) schema.TestName {
	return schema.TestName{File: test.File, Name: test.Name}
}

// joinMatrices adds up what two parts found. Either may be nil.
func joinMatrices(sum, part *schema.KillMatrix) *schema.KillMatrix {
	if sum == nil || part == nil {
		return cmp.Or(sum, part)
	}
	joined := &schema.KillMatrix{Tests: []schema.TestWorth{}}
	for _, same := range lo.PartitionBy(slices.Concat(sum.Tests, part.Tests), nameOf) {
		test := same[0]
		for _, other := range same[1:] {
			test.Reaches, test.Kills, test.NewKills = test.Reaches+other.Reaches, test.Kills+other.Kills, test.NewKills+other.NewKills
			test.Unsure = test.Unsure || other.Unsure
		}
		joined.Tests = append(joined.Tests, test)
	}
	return joined
}
