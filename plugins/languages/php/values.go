package php

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// coded has the mutators that no pattern can say, and the part of loop_control that none can.
var coded = map[pattern.Name]func(*pattern.Node) []pattern.Change{
	pattern.Boolean:         boolean,
	pattern.Number:          number,
	pattern.String:          text,
	pattern.Collection:      collection,
	pattern.ReturnValue:     returnValue,
	pattern.Condition:       condition,
	pattern.LoopControl:     emptyLoop,
	pattern.RemoveStatement: removeStatement,
	pattern.NullArgument:    nullArgument,
	pattern.DropArgument:    dropArgument,
}

func boolean(n *pattern.Node) []pattern.Change {
	if !n.Is("boolean") {
		return nil
	}
	return dialect.Replace(n, strconv.FormatBool(!strings.EqualFold(n.Text, "true")))
}

func number(n *pattern.Node) []pattern.Change {
	switch n.Kind {
	case "integer":
		if value, err := strconv.ParseInt(n.Text, 0, 64); err == nil && value < math.MaxInt64 {
			return append(dialect.Replace(n, strconv.FormatInt(value+1, 10)), dialect.Replace(n, strconv.FormatInt(value-1, 10))...)
		}
	case "float":
		value, err := strconv.ParseFloat(strings.ReplaceAll(n.Text, "_", ""), 64)
		if next, ok := pattern.WriteFloat(value + 1); ok && err == nil {
			return dialect.Replace(n, next)
		}
	}
	return nil
}

func text(n *pattern.Node) []pattern.Change {
	switch {
	case !n.Is(stringKinds...):
		return nil
	case isEmptyString(n) || n.Parent.Is("enum_case") && n.Is("string", "encapsed_string"):
		// Two cases of an enum can't both be empty.
		return []pattern.Change{{Node: n, Text: n.Text[:len(n.Text)-1] + "XX" + n.Text[len(n.Text)-1:]}}
	}
	return dialect.Replace(n, "''")
}

func isEmptyString(n *pattern.Node) bool {
	return n.Text == "''" || n.Text == `""`
}

func collection(n *pattern.Node) []pattern.Change {
	if !n.Is("array_creation_expression") || len(n.Named()) == 0 {
		return nil
	}
	return dialect.Replace(n, "[]")
}

// returnValue returns the empty values that the function's type allows.
func returnValue(n *pattern.Node) []pattern.Change {
	result, function := n.Child("body"), n
	if n.Is("return_statement") && len(n.Named()) == 1 {
		result, function = n.Named()[0], n.Inside(phpweave.Functions...)
	} else if !n.Is("arrow_function") {
		return nil
	}
	// Literals have mutators of their own.
	if function == nil || result == nil || function.Is("property_hook") || hasChild(function, "reference_modifier") ||
		result.Is("boolean", "null", "integer", "float", "array_creation_expression", "throw_expression") || result.Is(stringKinds...) {
		return nil
	}
	types := []string{"mixed"}
	if declared := function.Child("return_type"); declared != nil {
		types = strings.Split(strings.NewReplacer("?", "null|", " ", "").Replace(strings.ToLower(declared.Text)), "|")
	}
	var changes []pattern.Change
	for _, empty := range emptyValues {
		if slices.Contains(types, empty.of) {
			for _, value := range empty.values {
				changes = append(changes, dialect.Replace(result, value)...)
			}
			break
		}
	}
	return changes
}

var emptyValues = []struct {
	of     string
	values []string
}{
	{"null", []string{"null"}},
	{"mixed", []string{"null"}},
	{"bool", []string{"true", "false"}},
	{"false", []string{"false"}},
	{"int", []string{"0"}},
	{"float", []string{"0.0"}},
	{"string", []string{"''"}},
	{"array", []string{"[]"}},
}

func hasChild(n *pattern.Node, kinds ...string) bool {
	return slices.ContainsFunc(n.Children, func(child *pattern.Node) bool { return child.Is(kinds...) })
}
