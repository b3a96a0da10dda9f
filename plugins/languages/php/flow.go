package php

import (
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// tested returns the condition of a statement or a ternary, inside any parentheses.
func tested(n *pattern.Node) *pattern.Node {
	test := n.Child("condition")
	if test.Is("parenthesized_expression") && len(test.Named()) == 1 {
		return test.Named()[0]
	}
	return test
}

func condition(n *pattern.Node) []pattern.Change {
	// In "a ?: b" the condition is a value too.
	if !n.Is("if_statement", "else_if_clause", "conditional_expression") || n.Child("body") == nil {
		return nil
	}
	if test := tested(n); test != nil && !test.Is("boolean") {
		return append(dialect.Replace(test, "true"), dialect.Replace(test, "false")...)
	}
	return nil
}

// emptyLoop makes a loop end before it would.
func emptyLoop(n *pattern.Node) []pattern.Change {
	if !n.Is(phpweave.Loops...) {
		return nil
	}
	if parts := n.Named(); n.Is("foreach_statement") && len(parts) > 0 {
		return dialect.Replace(parts[0], "[]")
	}
	if test := tested(n); test != nil && !test.Is("boolean", "sequence_expression") {
		return dialect.Replace(test, "false")
	}
	return nil
}

func removeStatement(n *pattern.Node) []pattern.Change {
	if !phpweave.IsStatement(n) || !matters(n) {
		return nil
	}
	return dialect.Replace(n, "")
}

// matters reports whether removing a statement is a bug that a person could write.
func matters(statement *pattern.Node) bool {
	block := statement.Parent
	outermost := block.Is("program") || block.Parent.Is(phpweave.Functions...)
	switch statement.Kind {
	case "echo_statement", "unset_statement", "exit_statement":
		return true
	case "return_statement":
		// A return that no condition guards is return_value's.
		endsSwitch := block.Is("case_statement", "default_statement") && isLast(block)
		return !outermost && !endsSwitch
	case "break_statement":
		return block.Is("case_statement", "default_statement") && !isLast(block)
	case "expression_statement":
		expression := statement.Children[0]
		if expression.Is("assignment_expression") {
			// Without its first assignment a variable is merely undefined.
			return !expression.Child("left").Is("variable_name", "list_literal") || !outermost
		}
		return expression.Is(callKinds...) ||
			expression.Is("augmented_assignment_expression", "update_expression", "yield_expression", "print_intrinsic", "error_suppression_expression")
	}
	return false
}

func isLast(n *pattern.Node) bool {
	siblings := n.Parent.Named()
	return siblings[len(siblings)-1] == n
}

// arguments returns those of a call. isset and its like only look like calls.
func arguments(n *pattern.Node) []*pattern.Node {
	if !n.Is("arguments") || calledName(n.Parent, "isset", "empty", "eval", "exit", "die") {
		return nil
	}
	return n.Named()
}

func nullArgument(n *pattern.Node) []pattern.Change {
	var changes []pattern.Change
	for _, argument := range arguments(n) {
		if !argument.Is("argument") {
			continue
		}
		if value := argument.Children[len(argument.Children)-1]; isExpression(value) && !value.Is("null") {
			changes = append(changes, dialect.Replace(value, "null")...)
		}
	}
	return changes
}

// dropArgument drops the last argument, the one that may have a default.
func dropArgument(n *pattern.Node) []pattern.Change {
	all := arguments(n)
	if len(all) < 2 {
		return nil
	}
	call := n.Parent
	if call.Is("anonymous_class") {
		call = call.Parent
	}
	return []pattern.Change{pattern.Splice(call, all[len(all)-2].End, all[len(all)-1].End, "")}
}
