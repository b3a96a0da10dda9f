// Package vary makes new cases from old ones, with boundaries, with constants from the code, and with
// what other cases have had in the same place. It also lists the simpler forms of a case.
package vary

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// A Varier makes cases. It gives the same ones on every run.
type Varier struct {
	rand  *rand.Rand
	typed bool
	// code has the constants in use: those nearest to the mutant, and then wider ones. tame avoids large numbers.
	code []*Constants
	tame bool

	// bySlot and byClass have the plain values that have been seen.
	bySlot, byClass map[string][]witness.Value
	// examples has, for each type that a signature shows, a value with all its parts.
	examples map[string]witness.Value
	// usual has each slot, and each with a class, that the project's own tests have filled.
	usual map[[2]string]bool

	// calls has examples and signatures, by the type of the receiver. Functions have none.
	calls    map[string][]witness.Value
	optional map[string]witness.Value
	// settings are steps that may come before any case.
	settings []witness.Value
	// makers has short cases that end in an object, by its type.
	makers map[string][]witness.Case
}

// New returns a Varier that knows nothing yet.
func New(typed bool) *Varier {
	return &Varier{
		rand: rand.New(rand.NewPCG(1, 1)), typed: typed, bySlot: map[string][]witness.Value{}, byClass: map[string][]witness.Value{},
		examples: map[string]witness.Value{}, usual: map[[2]string]bool{},
		calls: map[string][]witness.Value{}, optional: map[string]witness.Value{}, makers: map[string][]witness.Case{},
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// chance is true once in so many times.
func (v *Varier) chance(times int) bool { return v.rand.IntN(times) == 0 }

// fromCode picks a constant of some sort, most likely from near the mutant.
func fromCode[T any](v *Varier, sort func(*Constants) []T) (found T, ok bool) {
	for _, constants := range v.code {
		if all := sort(constants); len(all) > 0 {
			if found, ok = pick(v.rand, all), true; v.rand.IntN(5) < 2 {
				break
			}
		}
	}
	return found, ok
}

// Vary returns a case like another, whose steps gave some results. With tame it has no new large number.
func (v *Varier) Vary(steps witness.Case, results []witness.Result, code []*Constants, tame bool) witness.Case {
	v.code, v.tame, steps = code, tame, tree.CloneAll(steps)
	if len(v.settings) > 0 && len(steps) < MostSteps && v.chance(lo.Ternary(steps[0].Kind == witness.Setting, 40, 10)) {
		tree.Renumber(steps, func(step int) int { return step + 1 })
		setting := tree.Clone(pick(v.rand, v.settings))
		setting.Items[0] = v.another(setting.Items[0], "")
		return append(witness.Case{setting}, steps...)
	}
	if v.chance(4) {
		if steps = v.rearrange(steps, results); v.chance(2) {
			return steps
		}
	}
	for again := true; again; again = v.rand.IntN(5) < 2 {
		places := tree.Places(steps)
		// Most calls have few ways to change, so they are picked less often than data.
		at := pick(v.rand, places)
		for try := 0; try < 2 && (tree.IsCall(*at.Value) || at.Kind == witness.Ref); try++ {
			at = pick(v.rand, places)
		}
		v.change(at, places)
	}
	return steps
}

func (v *Varier) change(at tree.Place, all []tree.Place) {
	old := *at.Value
	switch alike := lo.Filter(all, func(other tree.Place, _ int) bool { return other.Value != at.Value && replaces(*other.Value, old) }); {
	case old.Kind == witness.Setting:
	case len(alike) > 0 && tree.IsNumber(old) && v.chance(10):
		// Some conditions turn on the distance between two inputs, such as times.
		*at.Value = WithNumber(old, new(big.Rat).Add(Number(*pick(v.rand, alike).Value), v.near(whole(1))))
	case tree.IsCall(old):
		v.changeArguments(at.Value)
	case at.Whole && old.Kind != witness.Pointer && len(old.Items) == 0:
	case old.Kind == witness.Ref && (v.typed || !v.chance(4)):
	case len(alike) > 0 && v.chance(8):
		// Many conditions turn on two inputs being equal.
		*at.Value = tree.Clone(*pick(v.rand, alike).Value)
	case len(v.bySlot[at.Slot]) > 0 && !at.Whole && v.chance(8):
		*at.Value = tree.Clone(pick(v.rand, v.bySlot[at.Slot]))
	case !at.Whole && (old.Loose || !v.typed) && (v.chance(12) || old.Kind == witness.Null || old.Kind == witness.Undefined):
		*at.Value = v.anything(at.Slot, 1)
	case old.Kind == witness.Bool:
		at.Text = strconv.FormatBool(old.Text != "true")
	case tree.IsNumber(old):
		*at.Value = v.number(old)
	case tree.IsText(old):
		*at.Value = v.text(old, at.Slot)
	case tree.IsSequence(old) && len(old.Items) > 0 && !v.chance(6):
		v.changeItems(at)
	case old.Kind == witness.Map, old.Kind == witness.Record:
		v.changeEntries(at)
	case tree.IsSequence(old) && !v.typed:
		at.Items = append(at.Items, v.anything(at.Slot+"/*", 0))
	case v.examples[old.Type].Kind != "" && v.chance(2):
		*at.Value = tree.Clone(v.examples[old.Type])
	case len(v.byClass[tree.Class(old)]) > 0:
		*at.Value = tree.Clone(pick(v.rand, v.byClass[tree.Class(old)]))
	}
	at.Loose = old.Loose
}

func isPlain(v witness.Value) bool {
	return !tree.IsCall(v) && v.Kind != witness.Setting && !tree.Has([]witness.Value{v}, witness.Ref) && !tree.Has([]witness.Value{v}, witness.Hole)
}

func replaces(next, old witness.Value) bool {
	return tree.Class(next) == tree.Class(old) && isPlain(next)
}

func (v *Varier) changeItems(at tree.Place) {
	items, i := at.Items, v.rand.IntN(len(at.Items))
	switch v.rand.IntN(7) {
	case 0:
		at.Items = slices.Delete(items, i, i+1)
	case 1:
		at.Items = items[:i]
	case 2:
		j := v.rand.IntN(len(items))
		items[i], items[j] = items[j], items[i]
	case 3:
		size := v.size(longestList)
		for len(at.Items) < size {
			at.Items = append(at.Items, tree.Clone(items[i]))
		}
		at.Items = at.Items[:size]
	default:
		at.Items = slices.Insert(items, v.rand.IntN(len(items)+1), v.another(items[i], at.Slot+"/*"))
	}
}

// longestList bounds a list that is made up.
const longestList = 33

// another returns a changed copy of a value.
func (v *Varier) another(like witness.Value, slot string) witness.Value {
	like = tree.Clone(like)
	v.change(tree.Place{Value: &like, Slot: slot}, nil)
	return like
}

func (v *Varier) changeEntries(at tree.Place) {
	if len(at.Items) > 0 && v.chance(3) {
		tree.Remove(at.Value, v.rand.IntN(len(at.Items)))
		return
	}
	var key, item witness.Value
	others := lo.Ternary(v.typed, v.byClass[at.Type], v.bySlot[at.Slot])
	other := pick(v.rand, append(slices.Clip(others), *at.Value))
	if example, has := v.examples[at.Type]; has && v.chance(2) {
		other = example
	}
	switch {
	case len(other.Keys) > 0 && (v.typed || v.chance(2)):
		i := v.rand.IntN(len(other.Keys))
		if key, item = tree.Clone(other.Keys[i]), tree.Clone(other.Items[i]); at.Kind == witness.Map && v.chance(2) {
			key = v.another(key, at.Slot+"/key")
		}
		if v.chance(2) {
			item = v.another(item, at.Slot+"/"+key.Text)
		}
	case v.typed:
		return
	default:
		name, _ := fromCode(v, func(c *Constants) []string { return lo.Ternary(v.chance(3), c.texts, c.words) })
		key, item = witness.Value{Kind: witness.String, Text: name}, v.anything(at.Slot+"/"+name, 1)
	}
	put(at.Value, key, item)
}

// put sets the item with a key.
func put(in *witness.Value, key, item witness.Value) {
	if at := slices.IndexFunc(in.Keys, func(known witness.Value) bool { return known.Text == key.Text }); at >= 0 {
		tree.Remove(in, len(in.Items)-len(in.Keys)+at)
	}
	in.Keys, in.Items = append(in.Keys, key), append(in.Items, item)
}

func (v *Varier) changeArguments(call *witness.Value) {
	optional := v.optional[tree.Callee(*call)]
	switch i := v.rand.IntN(len(optional.Items) + 1); {
	case call.Kind == witness.Form:
	case i < len(optional.Items):
		item := tree.Clone(optional.Items[i])
		key, named := optional.Key(i)
		if named {
			put(call, key, item)
		} else if len(call.Keys) == 0 {
			call.Items = append(call.Items, item)
		}
		if last := len(call.Items) - 1; item.Kind == witness.Hole {
			call.Items[last] = v.anything(tree.Slot(*call, "", last), 1)
		} else if last >= 0 && isPlain(call.Items[last]) {
			call.Items[last] = v.another(call.Items[last], tree.Slot(*call, "", last))
		}
	case len(call.Keys) > 0:
		tree.Remove(call, len(call.Items)-1-v.rand.IntN(len(call.Keys)))
	case len(call.Items) > 1:
		i, j := len(call.Items)-1, v.rand.IntN(len(call.Items))
		if tree.Class(call.Items[i]) == tree.Class(call.Items[j]) && i != j {
			call.Items[i], call.Items[j] = call.Items[j], call.Items[i]
		} else if len(optional.Items) > 0 {
			tree.Remove(call, i)
		}
	}
}

// basics have a value of each plain kind. Their types are for a language that needs some.
var basics = []witness.Value{
	{Kind: witness.Int, Text: "1", Type: "int"}, {Kind: witness.Float, Text: "1.5", Type: "float64"},
	{Kind: witness.String, Text: "a", Type: "string"}, {Kind: witness.Bool, Text: "true", Type: "bool"}, {Kind: witness.Null},
}

// anything returns a value for a place that takes all sorts, most likely one that has been there before.
func (v *Varier) anything(slot string, depth int) witness.Value {
	if seen := v.bySlot[slot]; len(seen) > 0 && v.chance(2) {
		return tree.Clone(pick(v.rand, seen))
	}
	if !v.typed && depth > 0 && v.chance(4) {
		made := witness.Value{Kind: pick(v.rand, []witness.Kind{witness.List, witness.Map})}
		for range v.rand.IntN(3) {
			v.change(tree.Place{Value: &made, Slot: slot, Whole: len(made.Items) > 0}, nil)
		}
		return made
	}
	made := pick(v.rand, basics)
	if made.Loose = v.typed; !v.typed {
		made.Type = ""
	}
	switch {
	case v.chance(3):
	case tree.IsNumber(made):
		made = v.number(made)
	case tree.IsText(made):
		made.Text = pick(v.rand, []string{"", v.piece(slot), v.seenText(slot)})
	case made.Kind == witness.Bool:
		made.Text = "false"
	}
	return made
}
