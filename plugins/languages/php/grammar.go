package php

import (
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

var (
	dialect, parser = newDialect()
	grammar         = &syntax.Grammar{
		Dialect:  dialect,
		Parser:   func(string) *syntax.Parser { return parser },
		Coded:    coded,
		Skip:     skip,
		Allow:    allow,
		Flow:     control,
		Declares: phpproject.Declares,
	}

	stringKinds = []string{"string", "encapsed_string", "heredoc", "nowdoc"}
	callKinds   = []string{
		"function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression",
	}
)

func newDialect() (*pattern.Dialect, *syntax.Parser) {
	d := &pattern.Dialect{
		Sigil:      "$",
		Reserved:   []string{"$GLOBALS"},
		Verbatim:   append([]string{"shell_command_expression"}, stringKinds...),
		Expression: isExpression,
		Statement:  phpweave.IsStatement,
		Removed: func(statement *pattern.Node) string {
			if phpweave.InBlock(statement) {
				return ""
			}
			return "{}"
		},
		Levels: []pattern.Level{
			{Side: pattern.Right, Of: []string{"throw_expression", "arrow_function", "include_expression", "require_expression"}},
			binary(pattern.Left, "or"),
			binary(pattern.Left, "xor"),
			binary(pattern.Left, "and"),
			{Side: pattern.Right, Of: []string{"print_intrinsic", "yield_expression"}},
			{Side: pattern.Right, Of: []string{"assignment_expression", "augmented_assignment_expression", "reference_assignment_expression"}},
			{Side: pattern.Neither, Of: []string{"conditional_expression"}},
			binary(pattern.Right, "??"),
			binary(pattern.Left, "||"),
			binary(pattern.Left, "&&"),
			binary(pattern.Left, "|"),
			binary(pattern.Left, "^"),
			binary(pattern.Left, "&"),
			binary(pattern.Neither, "==", "!=", "===", "!==", "<>", "<=>"),
			binary(pattern.Neither, "<", "<=", ">", ">="),
			binary(pattern.Left, "|>"),
			binary(pattern.Left, "."),
			binary(pattern.Left, "<<", ">>"),
			binary(pattern.Left, "+", "-"),
			binary(pattern.Left, "*", "/", "%"),
			{Side: pattern.Right, Of: []string{"unary_op_expression !"}},
			binary(pattern.Left, "instanceof"),
			{Side: pattern.Right, Of: []string{"unary_op_expression", "cast_expression", "error_suppression_expression"}},
			binary(pattern.Right, "**"),
			{Side: pattern.Right, Of: []string{"clone_expression", "object_creation_expression", "update_expression", "anonymous_function"}},
			{Side: pattern.Left, Of: append([]string{
				"member_access_expression", "nullsafe_member_access_expression", "subscript_expression",
				"scoped_property_access_expression", "class_constant_access_expression",
			}, callKinds...)},
		},
		// PHP allows these without parentheses, and people forget that it does.
		Parenthesize: func(slot, node *pattern.Node) bool {
			return slot.Parent.Is("unary_op_expression") && node.Is("binary_expression")
		},
	}
	p := newParser(d)
	d.Parse = func(code string) (*pattern.Node, error) {
		return p.Snippet(d, code, "<?php %s;")
	}
	return d, p
}

func binary(side pattern.Side, operators ...string) pattern.Level {
	level := pattern.Level{Side: side}
	for _, operator := range operators {
		level.Of = append(level.Of, "binary_expression "+operator)
	}
	return level
}

func isExpression(n *pattern.Node) bool {
	if strings.HasSuffix(n.Kind, "_expression") {
		return !n.Is("sequence_expression", "match_conditional_expression", "match_default_expression")
	}
	return !n.Token && (n.Is(stringKinds...) || n.Is(
		"variable_name", "dynamic_variable_name", "name", "qualified_name", "relative_scope", "integer", "float",
		"boolean", "null", "anonymous_function", "arrow_function", "print_intrinsic",
	))
}
