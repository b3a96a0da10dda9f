// Package tree walks, copies and rearranges the values and cases of package witness.
package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine/witness"
)

// Clone returns a value that shares nothing with another.
func Clone(v witness.Value) witness.Value {
	v.Items, v.Keys = CloneAll(v.Items), CloneAll(v.Keys)
	return v
}

// CloneAll clones each value, as of a case.
func CloneAll[Values ~[]witness.Value](values Values) Values {
	values = slices.Clone(values)
	for i := range values {
		values[i] = Clone(values[i])
	}
	return values
}

// Walk visits some values and all the items below them, each after its own items.
func Walk(values []witness.Value, visit func(*witness.Value)) {
	for i := range values {
		Walk(values[i].Items, visit)
		visit(&values[i])
	}
}

// Has reports whether there is a value of a kind among some, or below them.
func Has(values []witness.Value, kind witness.Kind) bool {
	return slices.ContainsFunc(values, func(v witness.Value) bool { return v.Kind == kind || Has(v.Items, kind) || Has(v.Keys, kind) })
}

// IsCall reports whether a value runs code.
func IsCall(v witness.Value) bool {
	return v.Kind == witness.Call || v.Kind == witness.New || v.Kind == witness.Method || v.Kind == witness.Form
}

// IsNumber reports whether a value is an Int or a Float.
func IsNumber(v witness.Value) bool { return v.Kind == witness.Int || v.Kind == witness.Float }

// IsText reports whether a value is a String or Bytes.
func IsText(v witness.Value) bool { return v.Kind == witness.String || v.Kind == witness.Bytes }

// IsSequence reports whether a value has any number of items, and no keys.
func IsSequence(v witness.Value) bool {
	return v.Kind == witness.List || v.Kind == witness.Tuple || v.Kind == witness.Set
}

// Callee identifies what a call calls. Methods of one name count as one.
func Callee(v witness.Value) string { return v.Module + " " + v.Text }

// Class is the same for values that can take each other's place.
func Class(v witness.Value) string {
	switch {
	case v.Type != "":
		return v.Type
	case IsNumber(v):
		return "number"
	case IsCall(v):
		return Callee(v)
	}
	return string(v.Kind)
}

// A Place is a value within a case.
type Place struct {
	*witness.Value
	// Slot is the same for values that have the same role in any case, such as one function's second argument.
	Slot string
	// Step is the one that it is part of, and Whole says that it is all of that.
	Step  int
	Whole bool
}

// Places lists those of a case, in the same order for every case of the same shape.
func Places(steps witness.Case) (places []Place) {
	var add func(v *witness.Value, slot string, step int)
	add = func(v *witness.Value, slot string, step int) {
		places = append(places, Place{v, slot, step, v == &steps[step]})
		for i := range v.Items {
			add(&v.Items[i], Slot(*v, slot, i), step)
		}
		for i := range v.Keys {
			if v.Kind == witness.Map {
				add(&v.Keys[i], slot+"/key", step)
			}
		}
	}
	for step := range steps {
		add(&steps[step], Class(steps[step]), step)
	}
	return places
}

// Slot returns that of an item of a value, which has its own.
func Slot(parent witness.Value, own string, item int) string {
	if IsCall(parent) {
		own = Callee(parent)
	}
	if key, named := parent.Key(item); named {
		return own + "/" + key.Text
	}
	if IsCall(parent) || parent.Kind == witness.Tuple {
		return own + "/" + strconv.Itoa(item)
	}
	return own + "/*"
}

// Remove takes an item from a value, with its key.
func Remove(v *witness.Value, item int) {
	if at := item - len(v.Items) + len(v.Keys); at >= 0 {
		v.Keys = slices.Delete(v.Keys, at, at+1)
	}
	v.Items = slices.Delete(v.Items, item, item+1)
}

// Uses counts, for each step, the references to it.
func Uses(steps witness.Case) []int {
	uses := make([]int, len(steps))
	Walk(steps, func(v *witness.Value) {
		if v.Kind == witness.Ref {
			uses[v.Step]++
		}
	})
	return uses
}

// Keep returns a copy of the steps that are wanted, and of those that they refer to.
func Keep(steps witness.Case, wanted func(step int) bool) witness.Case {
	needed := make([]bool, len(steps))
	for i := range slices.Backward(steps) {
		if needed[i] = needed[i] || wanted(i); needed[i] {
			Walk(steps[i:i+1], func(v *witness.Value) {
				if v.Kind == witness.Ref {
					needed[v.Step] = true
				}
			})
		}
	}
	var kept witness.Case
	moved := make([]int, len(steps))
	for i, step := range steps {
		if needed[i] {
			moved[i], kept = len(kept), append(kept, Clone(step))
		}
	}
	Renumber(kept, func(step int) int { return moved[step] })
	return kept
}

// Renumber changes the steps that some values refer to.
func Renumber(values []witness.Value, to func(step int) int) {
	Walk(values, func(v *witness.Value) {
		if v.Kind == witness.Ref {
			v.Step = to(v.Step)
		}
	})
}

// Size says how much there is to read in some values. Odd characters and digits other than zero weigh more.
func Size(values ...witness.Value) (size int) {
	for _, v := range values {
		size += 2 + Size(v.Items...) + Size(v.Keys...)
		switch {
		case IsNumber(v):
			size += 2*len(v.Text) - strings.Count(v.Text, "0")
		case IsText(v) && v.Text == "":
			// A reader takes an empty text for a point of the test, so it should only stay if it is one.
			size += 2
		case IsText(v):
			for _, r := range v.Text {
				if size++; r < ' ' || r > '~' {
					size += 5
				}
			}
		case IsCall(v), v.Kind == witness.Name:
			size += 4 + len(v.Text)/4
		}
	}
	return size
}
