package javascript

import (
	"slices"
	"strings"
)

// siteOf returns the smallest expression or statement around a change that
// means the same behind a switch, or nil if there is none.
func siteOf(c change) *node {
	optional := strings.Contains(c.Node.Text, "?.") || strings.Contains(c.Text, "?.")
	for n := c.Node; n != nil; n = n.Parent {
		switch {
		case callsSuper(n), placesRune(n):
			return nil
		case isExpression(n) && isValue(n, optional):
			return n
		case isStatement(n) && canBranch(n):
			return n
		}
	}
	return nil
}

// isValue reports whether all that is taken from an expression is its value.
func isValue(n *node, optional bool) bool {
	outer := wrapped(n)
	switch parent := outer.Parent; {
	case n.Is("parenthesized_expression") && isStatement(n.Parent):
		return false
	// A callee gives its call a `this`, and a template's parts belong to its tag.
	case outer.Field == "function", outer.Field == "constructor", outer.Field == "arguments", isTarget(outer):
		return false
	// A chain that meets nothing skips the rest of it.
	case outer.Field == "object" && optional:
		return false
	case parent.Is("unary_expression"):
		return parent.Operator() != "delete" && (parent.Operator() != "typeof" || !bare(n).Is("identifier"))
	// A function or class without a name takes that of what holds it.
	case (isFunction(bare(n)) || bare(n).Is("class")) && bare(n).Child("name") == nil:
		return parent.Is("arguments", "return_statement", "arrow_function", "array", "ternary_expression", "binary_expression", "jsx_expression")
	// In an attribute, entities count and escapes don't.
	case parent.Is("jsx_attribute"):
		return n.Is("string") && !strings.ContainsAny(n.Text, "&\\\n")
	default:
		// The name of an element may have dots.
		for parent.Is("member_expression") {
			parent = parent.Parent
		}
		return parent.Is("jsx_expression") || !strings.HasPrefix(parent.Kind, "jsx_")
	}
}

// canBranch reports whether a statement means the same inside a block.
func canBranch(n *node) bool {
	return !strings.HasSuffix(n.Kind, "_declaration") && !n.Is("import_statement", "export_statement") &&
		!n.Parent.Is("labeled_statement") && n.Field != "initializer" && n.Field != "condition"
}

// contextual are the kinds that are an error in the wrong place, or that reach beyond it.
var contextual = []string{
	"await_expression", "yield_expression", "break_statement", "continue_statement", "return_statement", "super", "meta_property",
	"private_property_identifier", "regex", "optional_chain", "variable_declaration", "lexical_declaration", "function_declaration", "class_declaration",
}

// isContained reports whether a policy's own change can't harm the rest of a woven
// file: it adds nothing that may be an error there, and removes no hoisted variable.
func isContained(c change, before, after *node) bool {
	if !c.Mutator.Custom() {
		return true
	}
	counts := map[string]int{}
	for n := range after.All() {
		counts[n.Kind]++
	}
	for n := range before.All() {
		counts[n.Kind]--
	}
	return counts["variable_declaration"] == 0 && !slices.ContainsFunc(contextual, func(kind string) bool { return counts[kind] > 0 })
}
