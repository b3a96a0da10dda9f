package rust

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

func replaced(n *node, texts ...string) (changes []pattern.Change) {
	for _, text := range texts {
		changes = append(changes, pattern.Change{Node: n, Text: text})
	}
	return changes
}

func boolean(n *node) []pattern.Change {
	if !n.Is("boolean_literal") {
		return nil
	}
	return replaced(n, strconv.FormatBool(n.Text != "true"))
}

var (
	integer = regexp.MustCompile(`^(?:(0x)([[:xdigit:]_]+)|(0[bo])?([\d_]+))(\w*)$`)
	float   = regexp.MustCompile(`^(.*?)(f32|f64)?$`)
	bases   = map[string]int{"": 10, "0x": 16, "0o": 8, "0b": 2}
)

// number keeps the base and the type. Most integers have no sign, so none goes below zero.
func number(n *node) (changes []pattern.Change) {
	switch n.Kind {
	case "integer_literal":
		parts := integer.FindStringSubmatch(n.Text)
		if parts == nil {
			return nil
		}
		prefix := parts[1] + parts[3]
		value, ok := new(big.Int).SetString(strings.ReplaceAll(parts[2]+parts[4], "_", ""), bases[prefix])
		if !ok {
			return nil
		}
		for _, by := range []int64{1, -1} {
			if next := new(big.Int).Add(value, big.NewInt(by)); next.Sign() >= 0 && next.BitLen() <= 128 {
				changes = append(changes, replaced(n, prefix+next.Text(bases[prefix])+parts[5])...)
			}
		}
	case "float_literal":
		parts := float.FindStringSubmatch(n.Text)
		value, err := strconv.ParseFloat(strings.ReplaceAll(parts[1], "_", ""), 64)
		if next, ok := pattern.WriteFloat(value + 1); ok && err == nil {
			return replaced(n, next+parts[2])
		}
	}
	return changes
}

// text leaves bytes alone, whose length is part of their type. A format must keep its arguments.
func text(n *node) []pattern.Change {
	if !n.Is("string_literal", "raw_string_literal") || n.Text[0] == 'b' || n.Text[0] == 'c' {
		return nil
	}
	content := strings.IndexByte(n.Text, '"') + 1
	if n.Text[content] == '"' && content == strings.LastIndexByte(n.Text, '"') || n.Parent.Is("macro_arguments") && strings.Contains(n.Text, "{") {
		return replaced(n, n.Text[:content]+"XX"+n.Text[content:])
	}
	return replaced(n, `""`)
}

func collection(n *node) []pattern.Change {
	elements := rustsyntax.MacroArguments(n)
	if rustsyntax.MacroName(n) != "vec" || len(elements.Named()) == 0 {
		return nil
	}
	return []pattern.Change{pattern.Splice(n, elements.Start+1, elements.End-1, "")}
}

func nullArgument(n *node) []pattern.Change {
	if callee := n.Child("function"); !n.Parent.Is("arguments") || callee == nil || callee.Text != "Some" || isConstructor(n.Parent.Parent) {
		return nil
	}
	return replaced(n, "None")
}

func isConstructor(call *node) bool {
	return slices.Contains([]string{"Ok", "Err", "Some"}, call.Child("function").Text)
}

// dropField leaves a field to the base of a struct's literal.
func dropField(n *node) (changes []pattern.Change) {
	fields := n.Child("body").Named()
	if !n.Is("struct_expression") || len(fields) == 0 || !fields[len(fields)-1].Is("base_field_initializer") {
		return nil
	}
	for i, field := range fields[:len(fields)-1] {
		changes = append(changes, pattern.Splice(n, field.Start, fields[i+1].Start, ""))
	}
	return changes
}
