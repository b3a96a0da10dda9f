package python

import (
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

var dialect, parser = newDialect()

func newDialect() (*pattern.Dialect, *syntax.Parser) {
	d := &pattern.Dialect{
		Verbatim:     []string{"string"},
		LineBound:    true,
		Expression:   isExpression,
		Statement:    isStatement,
		Removed:      func(*pattern.Node) string { return "pass" },
		Parenthesize: parenthesize,
		Levels: []pattern.Level{
			{Side: pattern.Bare, Of: []string{"expression_list", "yield", "named_expression"}},
			{Side: pattern.Right, Of: []string{"lambda"}},
			{Side: pattern.Right, Of: []string{"conditional_expression"}},
			{Side: pattern.Left, Of: []string{"boolean_operator or"}},
			{Side: pattern.Left, Of: []string{"boolean_operator and"}},
			{Side: pattern.Right, Of: []string{"not_operator"}},
			{Side: pattern.Neither, Of: []string{"comparison_operator"}},
			{Side: pattern.Left, Of: binary("|")},
			{Side: pattern.Left, Of: binary("^")},
			{Side: pattern.Left, Of: binary("&")},
			{Side: pattern.Left, Of: binary("<<", ">>")},
			{Side: pattern.Left, Of: binary("+", "-")},
			{Side: pattern.Left, Of: binary("*", "@", "/", "//", "%")},
			{Side: pattern.Right, Of: []string{"unary_operator"}},
			{Side: pattern.Right, Of: binary("**")},
			{Side: pattern.Neither, Of: []string{"await"}},
			{Side: pattern.Left, Of: []string{"call", "attribute", "subscript"}},
		},
	}
	p := newParser(d)
	d.Parse = func(code string) (*pattern.Node, error) { return p.Snippet(d, code, "%s\n") }
	return d, p
}

func binary(operators ...string) []string {
	for i, operator := range operators {
		operators[i] = "binary_operator " + operator
	}
	return operators
}

func isExpression(n *pattern.Node) bool {
	return !n.Token && (strings.HasSuffix(n.Kind, "_operator") || strings.HasSuffix(n.Kind, "_comprehension") || n.Is(
		"identifier", "integer", "float", "string", "concatenated_string", "true", "false", "none", "ellipsis",
		"call", "attribute", "subscript", "await", "lambda", "yield", "list", "tuple", "set", "dictionary",
		"conditional_expression", "named_expression", "parenthesized_expression", "generator_expression", "expression_list",
	))
}

func isStatement(n *pattern.Node) bool {
	return strings.HasSuffix(n.Kind, "_statement") || strings.HasSuffix(n.Kind, "_definition")
}

// parenthesize knows the places outside operators that take less than any expression.
func parenthesize(slot, node *pattern.Node) bool {
	switch parent := slot.Parent; {
	case parent.Is("for_in_clause", "if_clause", "interpolation"):
		return node.Is("lambda", "conditional_expression")
	case parent.Is("list_splat", "dictionary_splat"):
		return node.Is("lambda", "conditional_expression", "boolean_operator", "not_operator", "comparison_operator")
	}
	return false
}
