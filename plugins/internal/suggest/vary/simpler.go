package vary

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// Simpler returns the cases that are one simplification away from another.
func (v *Varier) Simpler(steps witness.Case) (cases []witness.Case) {
	for dropped := range steps {
		if len(steps) > 1 {
			cases = append(cases,
				tree.Keep(steps, func(step int) bool { return step != dropped }),
				tree.Keep(steps, func(step int) bool { return step == dropped }))
		}
	}
	for i, at := range tree.Places(steps) {
		for _, simple := range v.simplerThan(at) {
			next := tree.CloneAll(steps)
			*tree.Places(next)[i].Value = simple
			cases = append(cases, next)
		}
	}
	return cases
}

func (v *Varier) simplerThan(at tree.Place) (values []witness.Value) {
	old := *at.Value
	if seen := v.bySlot[at.Slot]; v.isStray(at) && len(seen) > 0 {
		values = append(values, tree.CloneAll(seen[:min(len(seen), 3)])...)
		values = append(values, witness.Value{Kind: seen[0].Kind, Type: seen[0].Type, Text: seen[0].Text, Loose: seen[0].Loose})
	}
	switch {
	case tree.IsNumber(old):
		for _, number := range rounder(old) {
			values = append(values, WithNumber(old, number))
		}
		if !v.typed && old.Kind == witness.Float {
			values = append(values, WithNumber(witness.Value{Kind: witness.Int}, Number(old)))
		}
	case tree.IsText(old):
		for _, text := range shorter(old.Text) {
			old.Text = text
			values = append(values, old)
		}
	case old.Kind == witness.Form || old.Kind == witness.Pointer || old.Kind == witness.Setting:
	case tree.IsCall(old):
		// Only an argument that is named, or last, can go without moving another.
		for i := range old.Items {
			if _, named := old.Key(i); (named || i == len(old.Items)-1) && len(v.optional[tree.Callee(old)].Items) > 0 && (i > 0 || old.Kind != witness.Method) {
				values = append(values, without(old, i, i+1))
			}
		}
	default:
		for _, span := range spans(len(old.Items)) {
			values = append(values, without(old, span[0], span[1]))
		}
	}
	return values
}

func without(v witness.Value, from, to int) witness.Value {
	v = tree.Clone(v)
	for range to - from {
		tree.Remove(&v, from)
	}
	return v
}

// spans divides a length into one part, two, four and so on, up to some dozens.
func spans(length int) (all [][2]int) {
	for size := length; size > 0 && length/size <= 40; size /= 2 {
		for from := 0; from < length; from += size {
			all = append(all, [2]int{from, min(from+size, length)})
		}
	}
	return all
}

func rounder(v witness.Value) []*big.Rat {
	old := Number(v)
	numbers := []*big.Rat{whole(0), whole(1), whole(2), whole(3), whole(-1), whole(10), new(big.Rat).Abs(old), new(big.Rat).Quo(old, whole(10))}
	float, _ := old.Float64()
	for precision := range 15 {
		rounded, _ := new(big.Rat).SetString(strconv.FormatFloat(float, 'e', precision, 64))
		if rounded == nil || rounded.Cmp(old) == 0 {
			break
		}
		numbers = append(numbers, rounded)
	}
	if _, fraction := math.Modf(float); fraction != 0 {
		short, _ := new(big.Rat).SetString(strconv.FormatFloat(fraction, 'f', 10, 64))
		numbers = append(numbers, short)
	}
	return numbers
}

func shorter(old string) []string {
	chars, texts := []rune(old), []string{"a"}
	for _, span := range spans(len(chars)) {
		texts = append(texts, string(slices.Concat(chars[:span[0]], chars[span[1]:])))
	}
	parts := tokens.FindAllString(old, 40)
	rest := old[len(strings.Join(parts, "")):]
	for i, part := range parts {
		before := strings.Join(parts[:i], "")
		for gone := 1; gone <= 4 && i+gone <= len(parts); gone++ {
			texts = append(texts, before+strings.Join(parts[i+gone:], "")+rest)
		}
		if tree.Size(witness.Value{Kind: witness.String, Text: part}) > 3 {
			after := strings.Join(parts[i+1:], "") + rest
			texts = append(texts, before+"a"+after, before+"1"+after, before+" "+after)
		}
	}
	return texts
}
