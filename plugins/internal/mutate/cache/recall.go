package cache

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate/impact"
)

const (
	recordKind = "record"
	// maxRecords bounds the earlier runs that are searched for results.
	maxRecords = 12
)

// Recall returns an earlier run's result, if it still holds and the caller finds it usable.
func (r *Results) Recall(key string, mark int, usable func(Result) bool) (Result, bool) {
	if r == nil {
		return Result{}, false
	}
	kept, found := r.earlier[key]
	if !found || kept.Coverage != r.coverageOf(mark, kept) || !usable(kept.Result) {
		return Result{}, false
	}
	r.entries[key] = kept
	return kept.Result, true
}

// LastKiller returns the ID of the test that killed a mutant in an earlier run, whatever has changed since.
func (r *Results) LastKiller(key string) string {
	if r == nil {
		return ""
	}
	return r.lastKillers[key]
}

// load takes up the entries that still hold for some mutants, from the latest records first.
func (r *Results) load(ctx context.Context, keys []string) {
	wanted, store := lo.Keyify(keys), r.run.Store
	paths := store.latest(store.name(recordKind, ""), store.name(recordKind, r.run.Key))
	for _, path := range paths[:min(len(paths), maxRecords)] {
		var found record
		if len(wanted) == 0 || !loadFile(path, &found) {
			continue
		}
		maps.DeleteFunc(found.Entries, func(key string, _ entry) bool { return !lo.HasKey(wanted, key) })
		if len(found.Entries) > 0 {
			r.takeFrom(ctx, found)
			maps.DeleteFunc(wanted, func(key string, _ struct{}) bool { return lo.HasKey(r.earlier, key) })
		}
	}
}

func (r *Results) takeFrom(ctx context.Context, found record) {
	for key, kept := range found.Entries {
		if r.lastKillers[key] == "" {
			r.lastKillers[key] = kept.Result.KillerID
		}
	}
	old := found.Inputs
	changed := r.run.Impact.Since(ctx, old, func(string) bool { return true })
	if len(changed.Shared) > 0 {
		return
	}
	changedGroups := map[string]bool{}
	for _, test := range old.Tests {
		changedGroups[test.Group] = changedGroups[test.Group] || changed.Tests[test.ID]
	}
	edited, renumber := bodyBits(old, changed.Bodies), renumbering(old, r.inputs)
	for key, kept := range found.Entries {
		switch {
		case kept.AllTests && len(changed.Tests) > 0, kept.AllBodies && len(changed.Bodies) > 0:
		case kept.Result.Unchecked && !r.run.Parallel:
		case new(big.Int).And(edited, orZero(kept.Ran)).Sign() != 0:
		case slices.ContainsFunc(kept.Groups, func(group string) bool { return changedGroups[group] }):
		case slices.ContainsFunc(kept.Tests, func(place int32) bool { return changed.Tests[old.Tests[place].ID] }):
		default:
			for i, place := range kept.Tests {
				kept.Tests[i] = r.testPlaces[old.Tests[place].ID]
			}
			kept.Ran = renumber(orZero(kept.Ran))
			r.earlier[key] = kept
		}
	}
	r.inputs.Opened = bothOpened(r.inputs.Opened, old.Opened)
}

// orZero makes up for gob, which drops a pointer to zero.
func orZero(bits *big.Int) *big.Int {
	if bits == nil {
		return new(big.Int)
	}
	return bits
}

// firstBits returns the bit of each file's first body.
func firstBits(in *impact.Inputs) map[string]int {
	first, next := map[string]int{}, 0
	for _, file := range slices.Sorted(maps.Keys(in.Files)) {
		if count := len(in.Files[file].Bodies); count > 0 {
			first[file], next = next, next+count
		}
	}
	return first
}

func bodyBits(in *impact.Inputs, bodies map[string][]int) *big.Int {
	bits, first := new(big.Int), firstBits(in)
	for file, places := range bodies {
		for _, place := range places {
			bits.SetBit(bits, first[file]+place, 1)
		}
	}
	return bits
}

// renumbering turns one run's bits into another's, which may have woven other files.
// Of a file whose bodies the earlier run did not follow, any may have run.
func renumbering(old, now *impact.Inputs) func(*big.Int) *big.Int {
	from, to := firstBits(old), firstBits(now)
	sameSplit := func(file string) bool {
		return old.Files[file].Outline == now.Files[file].Outline && len(old.Files[file].Bodies) > 0
	}
	if maps.Equal(from, to) && lo.EveryBy(lo.Keys(to), sameSplit) {
		return func(ran *big.Int) *big.Int { return ran }
	}
	unknown, moves := new(big.Int), map[int]int{}
	for file, first := range to {
		for place := range now.Files[file].Bodies {
			if sameSplit(file) {
				moves[from[file]+place] = first + place
			} else {
				unknown.SetBit(unknown, first+place, 1)
			}
		}
	}
	return func(ran *big.Int) *big.Int {
		bits := new(big.Int).Set(unknown)
		for bit := range ran.BitLen() {
			if ran.Bit(bit) == 0 {
				continue
			}
			if moved, known := moves[bit]; known {
				bits.SetBit(bits, moved, 1)
			}
		}
		return bits
	}
}
