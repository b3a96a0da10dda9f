package rust

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// tested returns the condition of a node of some kinds, unless it binds a name or is fixed.
func tested(n *node, kinds ...string) *node {
	if test := n.Child("condition"); n.Is(kinds...) && !test.Is("let_condition", "let_chain", "boolean_literal") {
		return test
	}
	return nil
}

func condition(n *node) []pattern.Change {
	if test := tested(n, "if_expression", "match_pattern"); test != nil && !skip(test) {
		return append(dialect.Replace(test, "true"), dialect.Replace(test, "false")...)
	}
	return nil
}

// emptyLoop makes a loop end before it starts.
func emptyLoop(n *node) []pattern.Change {
	if test := tested(n, "while_expression"); test != nil {
		return dialect.Replace(test, "false")
	}
	return nil
}

// remove takes out a statement, or an arm that a later `_` stands in for.
func remove(n *node) []pattern.Change {
	switch {
	case n.Is("match_arm") && n.Child("pattern").Child("condition") == nil:
		later := n.Parent.Children[rustsyntax.Index(n)+1:]
		if slices.ContainsFunc(later, func(arm *node) bool { return arm.Is("match_arm") && arm.Child("pattern").Text == "_" }) {
			return replaced(n, "")
		}
	// Its attributes would pass to the next.
	case n.Is("expression_statement") && strings.HasSuffix(n.Text, ";") && n.Parent.Is("block") && rustsyntax.Lead(n) == n && matters(n.Children[0]):
		return replaced(n, "")
	}
	return nil
}

// matters reports whether leaving out an expression is a bug that a person could write.
func matters(n *node) bool {
	switch n.Kind {
	case "macro_invocation":
		return slices.Contains(rustsyntax.Effects, rustsyntax.MacroName(n))
	case "return_expression":
		// One that no condition guards is return_value's.
		return !n.Parent.Parent.Parent.Is("function_item")
	}
	return !skip(n) && n.Is("call_expression", "assignment_expression", "compound_assignment_expr", "try_expression", "await_expression",
		"break_expression", "continue_expression", "unsafe_block")
}
