package suggest

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
)

// mostSeeds bounds the cases that a search starts from.
const mostSeeds = 4000

// seedsOf turns recorded calls into cases that stand alone. Each call comes with those that made
// its objects, and a second time with those that have used them since, which may have changed them.
func seedsOf(calls []witness.Recorded) []witness.Case {
	byID, users := map[int]witness.Value{}, map[int][]int{}
	byCallee := map[string][]witness.Case{}
	for _, next := range calls {
		byID[next.ID] = next.Call
		for _, history := range []map[int][]int{nil, users} {
			if steps := standAlone(next.ID, byID, history); steps != nil {
				byCallee[tree.Callee(next.Call)] = append(byCallee[tree.Callee(next.Call)], steps)
			}
			if len(refsOf(next.Call)) == 0 {
				break
			}
		}
		for _, used := range refsOf(next.Call) {
			users[used] = append(users[used], next.ID)
		}
	}
	// Each function gets its turn before any gets a second.
	var lists [][]witness.Case
	for _, callee := range slices.Sorted(maps.Keys(byCallee)) {
		lists = append(lists, byCallee[callee])
	}
	return lo.Slice(lo.Interleave(lists...), 0, mostSeeds)
}

func refsOf(call witness.Value) (ids []int) {
	tree.Walk([]witness.Value{call}, func(v *witness.Value) {
		if v.Kind == witness.Ref {
			ids = append(ids, v.Step)
		}
	})
	return ids
}

// standAlone returns nil for a call that needs something that can't be written down.
func standAlone(id int, byID map[int]witness.Value, users map[int][]int) witness.Case {
	var needed []int
	var need func(id int) bool
	need = func(id int) bool {
		call, known := byID[id]
		if slices.Contains(needed, id) {
			return true
		}
		if !known || tree.Has([]witness.Value{call}, witness.Opaque) || len(needed) == vary.MostSteps {
			return false
		}
		needed = append(needed, id)
		return lo.EveryBy(refsOf(call), need)
	}
	if !need(id) {
		return nil
	}
	for i := 0; i < len(needed); i++ {
		for _, user := range slices.Backward(lo.Subset(users[needed[i]], -vary.MostSteps, vary.MostSteps)) {
			if before := len(needed); !need(user) {
				needed = needed[:before]
			}
		}
	}
	slices.Sort(needed)
	steps := witness.Case(lo.Map(needed, func(id, _ int) witness.Value { return tree.Clone(byID[id]) }))
	tree.Renumber(steps, func(id int) int { return slices.Index(needed, id) })
	return steps
}

// neighbours knows which test files call what.
type neighbours struct {
	calls map[string]map[string]int
	// files are all that could take a test, the likeliest first.
	files []string
	suits func(file string, steps witness.Case) bool
}

func newNeighbours(driver *witness.Driver, files []string) *neighbours {
	n := &neighbours{calls: map[string]map[string]int{}, files: files, suits: driver.Suits}
	for _, call := range driver.Calls {
		if n.calls[call.File] == nil {
			n.calls[call.File] = map[string]int{}
		}
		n.calls[call.File][tree.Callee(call.Call)]++
		n.calls[call.File][""]++
	}
	return n
}

// home returns the test file for a case: the one that has most to do with its last call, else with its others.
func (n *neighbours) home(steps witness.Case) string {
	weigh := func(file string) (weights []int) {
		for _, step := range slices.Backward(steps) {
			weights = append(weights, n.calls[file][tree.Callee(step)])
		}
		return append(weights, n.calls[file][""])
	}
	files := lo.Filter(n.files, func(file string, _ int) bool { return n.suits == nil || n.suits(file, steps) })
	return lo.MaxBy(files, func(a, b string) bool { return slices.Compare(weigh(a), weigh(b)) > 0 })
}
