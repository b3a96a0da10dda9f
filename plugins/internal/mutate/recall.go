package mutate

import (
	"context"
	"maps"
	"math/big"
	"slices"
)

// maxRecords bounds the earlier runs that are searched for results.
const maxRecords = 12

// load takes up the entries that still hold for some mutants, from the latest records first.
func (c *cache) load(ctx context.Context, mutants []*Mutant) {
	wanted := map[string]bool{}
	for _, mutant := range mutants {
		wanted[entryKey(mutant)] = true
	}
	paths := c.store().latest(c.recordPrefix("record"), c.name)
	for _, path := range paths[:min(len(paths), maxRecords)] {
		var record cacheRecord
		if len(wanted) == 0 || !loadFile(path, &record) {
			continue
		}
		maps.DeleteFunc(record.Entries, func(key string, _ entry) bool { return !wanted[key] })
		if len(record.Entries) > 0 {
			c.takeFrom(ctx, record)
			maps.DeleteFunc(wanted, func(key string, _ bool) bool { _, taken := c.earlier[key]; return taken })
		}
	}
}

func (c *cache) takeFrom(ctx context.Context, record cacheRecord) {
	for key, kept := range record.Entries {
		if c.lastKillers[key] == "" {
			c.lastKillers[key] = kept.Suspect
		}
	}
	old := record.Inputs
	changed := c.impactSince(ctx, old, nil)
	if len(changed.shared) > 0 {
		return
	}
	groups := map[string]bool{}
	for _, test := range old.Tests {
		groups[test.Group] = groups[test.Group] || changed.tests[test.ID]
	}
	edited, renumber := bodyBits(old, changed.bodies), renumbering(old, c.inputs)
	for key, kept := range record.Entries {
		stale := kept.AllTests && len(changed.tests) > 0 || kept.AllBodies && len(changed.bodies) > 0 ||
			kept.Unchecked && len(c.benches) < 2 ||
			new(big.Int).And(edited, orZero(kept.Ran)).Sign() != 0 ||
			slices.ContainsFunc(kept.Groups, func(group string) bool { return groups[group] }) ||
			slices.ContainsFunc(kept.Tests, func(place int32) bool { return changed.tests[old.Tests[place].ID] })
		if stale {
			continue
		}
		for i, place := range kept.Tests {
			kept.Tests[i] = c.testPlaces[old.Tests[place].ID]
		}
		kept.Ran = renumber(orZero(kept.Ran))
		c.earlier[key] = kept
	}
	if old.Opened == nil || c.inputs.Opened == nil {
		c.inputs.Opened = nil
	} else {
		maps.Copy(c.inputs.Opened, old.Opened)
	}
}

// orZero makes up for gob, which drops a pointer to zero.
func orZero(bits *big.Int) *big.Int {
	if bits == nil {
		return new(big.Int)
	}
	return bits
}

// firstBits returns the bit of each file's first body.
func firstBits(in *inputs) map[string]int {
	first, next := map[string]int{}, 0
	for _, file := range slices.Sorted(maps.Keys(in.Files)) {
		if count := len(in.Files[file].Bodies); count > 0 {
			first[file], next = next, next+count
		}
	}
	return first
}

func bodyBits(in *inputs, bodies map[string][]int) *big.Int {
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
func renumbering(old, now *inputs) func(*big.Int) *big.Int {
	from, to := firstBits(old), firstBits(now)
	sameSplit := func(file string) bool {
		return old.Files[file].Outline == now.Files[file].Outline && len(old.Files[file].Bodies) > 0
	}
	if maps.Equal(from, to) && !slices.ContainsFunc(slices.Collect(maps.Keys(to)), func(file string) bool { return !sameSplit(file) }) {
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

// recall settles a mutant as an earlier run did, if that still holds.
func (c *cache) recall(mutant *Mutant) bool {
	if c == nil {
		return false
	}
	kept, found := c.earlier[entryKey(mutant)]
	switch {
	case !found, kept.Coverage != c.coverage(mutant, kept):
		return false
	case c.doubts.isFlaky(kept.Suspect) && !kept.Flaky, c.disputed[mutant.ID] && !kept.FellBack:
		return false
	case !kept.Status.Detected() && !kept.FellBack && c.atlas.needsWriting(mutant):
		return false
	}
	c.settle(mutant, kept.Status, kept.Reason, nil)
	mutant.Cached, mutant.FellBack, mutant.suspect = true, kept.FellBack, kept.Suspect
	if kept.Killer != nil {
		mutant.KilledBy = []int32{c.tests.indexOf(*kept.Killer)}
	}
	if kept.Suspect != "" {
		c.doubts.credit(kept.Suspect, mutant)
	}
	if killer := c.atlas.byID[kept.Suspect]; killer != nil && kept.Unchecked {
		c.killers.add(killer, killer.group.tests)
	}
	c.entries[entryKey(mutant)] = kept
	return true
}

// lastKiller returns the test that killed a mutant in an earlier run, or nil.
func (c *cache) lastKiller(mutant *Mutant) *test {
	if c == nil {
		return nil
	}
	return c.atlas.byID[c.lastKillers[entryKey(mutant)]]
}
