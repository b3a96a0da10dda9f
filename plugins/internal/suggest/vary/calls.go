package vary

import (
	"maps"
	"slices"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// These bound what is remembered of one slot, class or type, and how long a case gets.
const (
	mostValues = 300
	mostMakers = 40
	MostSteps  = 10
)

// remember adds to a list. Once that is full, any of its items may give way.
func remember[T any](v *Varier, lists map[string][]T, key string, item T, most int) {
	if list := lists[key]; len(list) >= most {
		list[v.rand.IntN(len(list))] = item
	} else {
		lists[key] = append(list, item)
	}
}

// Learn takes in a case that ran to its end, with what its steps gave. A seed is one that the project's tests made.
func (v *Varier) Learn(steps witness.Case, results []witness.Result, seed bool) {
	for _, at := range tree.Places(steps) {
		if seed {
			v.usual[[2]string{at.Slot}], v.usual[[2]string{at.Slot, tree.Class(*at.Value)}] = true, true
		}
		if isPlain(*at.Value) && (seed || !v.isStray(at)) {
			remember(v, v.bySlot, at.Slot, *at.Value, mostValues)
			remember(v, v.byClass, tree.Class(*at.Value), *at.Value, mostValues)
		}
	}
	last := len(steps) - 1
	if made := results[last].Type; made != "" && len(steps) <= 3 {
		remember(v, v.makers, made, steps, mostMakers)
	}
	// What one function gives, another often reads.
	if given := results[last].Values; seed && len(given) > 0 && given[0].Kind == witness.String {
		remember(v, v.byClass, tree.Class(given[0]), given[0], mostValues)
	}
	if !seed || !tree.IsCall(steps[last]) {
		return
	}
	example := witness.Case{tree.Clone(steps[last])}
	tree.Walk(example, func(part *witness.Value) {
		if part.Kind == witness.Ref {
			*part = witness.Value{Kind: witness.Hole, Type: results[part.Step].Type}
		}
	})
	// A function that tests call often must not crowd out the others.
	on := receiverOf(example[0])
	if len(slices.DeleteFunc(slices.Clone(v.calls[on]), func(known witness.Value) bool { return tree.Callee(known) != tree.Callee(example[0]) })) < 3 {
		v.calls[on] = append(v.calls[on], example[0])
	}
}

func receiverOf(call witness.Value) string {
	if (call.Kind == witness.Method || call.Kind == witness.Form) && len(call.Items) > 0 && call.Items[0].Kind == witness.Hole {
		return call.Items[0].Type
	}
	return ""
}

func (v *Varier) isStray(at tree.Place) bool {
	return !at.Whole && v.usual[[2]string{at.Slot}] && !v.usual[[2]string{at.Slot, tree.Class(*at.Value)}]
}

// Strays counts the values of a case that are of another sort than any that the project's tests have in their place.
func (v *Varier) Strays(steps witness.Case) (count int) {
	for _, at := range tree.Places(steps) {
		if v.isStray(at) {
			count++
		}
	}
	return count
}

// Declare takes in a signature.
func (v *Varier) Declare(signature witness.Signature) {
	if signature.Call.Kind == witness.Setting {
		v.settings = append(v.settings, signature.Call)
		return
	}
	on := receiverOf(signature.Call)
	v.calls[on] = append(v.calls[on], signature.Call)
	v.optional[tree.Callee(signature.Call)] = signature.Optional
	for _, at := range tree.Places(witness.Case{signature.Call}) {
		if at.Type != "" && isPlain(*at.Value) {
			remember(v, v.byClass, at.Type, *at.Value, mostValues)
			if tree.Size(*at.Value) > tree.Size(v.examples[at.Type]) {
				v.examples[at.Type] = *at.Value
			}
		}
	}
}

// Invent returns a call to any known function or method that passes a check, with what it needs, or nil.
func (v *Varier) Invent(code []*Constants, wanted func(call witness.Value) bool) witness.Case {
	var calls []witness.Value
	for _, on := range slices.Sorted(maps.Keys(v.calls)) {
		calls = append(calls, slices.DeleteFunc(slices.Clone(v.calls[on]), func(call witness.Value) bool { return !wanted(call) })...)
	}
	if v.code = code; len(calls) == 0 {
		return nil
	}
	return v.extend(nil, nil, pick(v.rand, calls), -1)
}

// rearrange adds, drops or replaces a step.
func (v *Varier) rearrange(steps witness.Case, results []witness.Result) witness.Case {
	last, on := len(steps)-1, v.rand.IntN(len(steps))
	var next witness.Case
	switch methods := v.calls[results[on].Type]; {
	case last > 0 && v.chance(8):
		return tree.Keep(steps, func(step int) bool { return step != on || step == last })
	case results[on].Type == "" || len(methods) == 0 || v.chance(6):
		next = v.redirect(steps, results)
	case on == last || v.chance(2):
		next = v.extend(steps, results, pick(v.rand, methods), on)
	case v.chance(3):
		next = v.extend(steps[:last:last], results, pick(v.rand, methods), on)
	default:
		if next = v.extend(steps[:last:last], results, pick(v.rand, methods), on); next != nil {
			next = append(next, steps[last])
		}
	}
	if next == nil || len(next) > MostSteps {
		return steps
	}
	return next
}

// redirect gives the last step's arguments, or its result, to another function.
func (v *Varier) redirect(steps witness.Case, results []witness.Result) witness.Case {
	if len(v.calls[""]) == 0 {
		return nil
	}
	last, call := len(steps)-1, tree.Clone(pick(v.rand, v.calls[""]))
	if results[last].Type != "" && slices.ContainsFunc(call.Items, func(item witness.Value) bool { return item.Type == results[last].Type }) {
		return v.extend(steps, results, call, -1)
	}
	for i, given := range steps[last].Items {
		if i < len(call.Items) && (tree.Class(given) == tree.Class(call.Items[i]) || call.Items[i].Kind == witness.Hole && !v.typed) {
			call.Items[i] = given
		}
	}
	next := v.extend(steps[:last:last], results, call, -1)
	if len(steps) == 1 || next == nil {
		return next
	}
	return tree.Keep(next, func(step int) bool { return step == len(next)-1 })
}

// extend adds a call to some steps, after any that it needs to fill its holes. Its receiver is
// the result of one step, unless that is -1. It returns nil if no known case gives what is needed.
func (v *Varier) extend(steps witness.Case, results []witness.Result, call witness.Value, receiver int) witness.Case {
	added, given := witness.Case{tree.Clone(call)}, len(steps)
	if receiver >= 0 {
		added[0].Items[0] = witness.Value{Kind: witness.Ref, Step: receiver}
	}
	for _, at := range tree.Places(added) {
		if at.Kind != witness.Hole {
			continue
		}
		present := slices.IndexFunc(results[:given], func(result witness.Result) bool { return result.Type == at.Type })
		switch makers := v.makers[at.Type]; {
		case at.Type == "" && !v.typed && given > 0 && results[0].Type != "" && v.chance(4):
			*at.Value = witness.Value{Kind: witness.Ref}
		case at.Type == "":
			*at.Value = v.anything(at.Slot, 1)
		case present >= 0 && (len(makers) == 0 || v.chance(3)):
			*at.Value = witness.Value{Kind: witness.Ref, Step: present}
		case len(makers) > 0:
			maker := tree.CloneAll(pick(v.rand, makers))
			tree.Renumber(maker, func(step int) int { return step + len(steps) })
			steps = append(steps, maker...)
			*at.Value = witness.Value{Kind: witness.Ref, Step: len(steps) - 1}
		default:
			return nil
		}
	}
	return append(steps, added[0])
}
