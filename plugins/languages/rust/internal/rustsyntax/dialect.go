// Package rustsyntax reads Rust: its trees, the arguments of its common macros, its modules, and
// which of its code serves only tests.
package rustsyntax

import (
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

type node = pattern.Node

var language = sitter.NewLanguage(rust.Language())

// Parser gives trees in which the arguments of the common macros are expressions.
var Parser = &syntax.Parser{Language: language, Mend: openMacro}

// Kinds of node.
var (
	Literals = []string{"integer_literal", "float_literal", "boolean_literal", "char_literal", "string_literal", "raw_string_literal"}
	Loops    = []string{"for_expression", "while_expression", "loop_expression"}
	// BlockLike are the expressions that end a statement or an arm without a semicolon or a comma.
	BlockLike = append([]string{"block", "unsafe_block", "async_block", "const_block", "if_expression", "match_expression"}, Loops...)
	// Comparisons are operators.
	Comparisons = []string{"==", "!=", "<", "<=", ">", ">="}
)

// Dialect describes Rust to the patterns.
var Dialect = newDialect()

func newDialect() *pattern.Dialect {
	d := &pattern.Dialect{
		Verbatim:   []string{"string_literal", "raw_string_literal"},
		Expression: IsExpression,
		Statement:  func(n *node) bool { return n.Is("expression_statement", "let_declaration") },
		Levels: []pattern.Level{
			{Side: pattern.Right, Of: []string{"closure_expression", "return_expression", "break_expression"}},
			{Side: pattern.Right, Of: []string{"assignment_expression", "compound_assignment_expr"}},
			{Side: pattern.Neither, Of: []string{"range_expression"}},
			binary(pattern.Left, "||"),
			binary(pattern.Left, "&&"),
			binary(pattern.Neither, Comparisons...),
			binary(pattern.Left, "|"),
			binary(pattern.Left, "^"),
			binary(pattern.Left, "&"),
			binary(pattern.Left, "<<", ">>"),
			binary(pattern.Left, "+", "-"),
			binary(pattern.Left, "*", "/", "%"),
			{Side: pattern.Left, Of: []string{"type_cast_expression"}},
			{Side: pattern.Right, Of: []string{"unary_expression", "reference_expression"}},
			{Side: pattern.Left, Of: []string{"call_expression", "field_expression", "index_expression", "try_expression", "await_expression"}},
		},
		// After a type, `<` would start its arguments.
		Parenthesize: func(slot, n *node) bool {
			for n.Is("binary_expression") {
				n = n.Child("right")
			}
			return n.Is("type_cast_expression") && slot.Field == "left" && slot.Parent.Child("operator").Is("<", "<<")
		},
	}
	d.Parse = func(code string) (*node, error) { return Parser.Snippet(d, code, "fn f() { %s; }") }
	return d
}

func binary(side pattern.Side, operators ...string) pattern.Level {
	level := pattern.Level{Side: side}
	for _, operator := range operators {
		level.Of = append(level.Of, "binary_expression "+operator)
	}
	return level
}

// IsExpression reports whether a node is of a kind that can be one.
func IsExpression(n *node) bool {
	return !n.Token && (strings.HasSuffix(n.Kind, "_expression") || n.Is(Literals...) || n.Is(BlockLike...) ||
		n.Is("compound_assignment_expr", "identifier", "scoped_identifier", "self", "macro_invocation"))
}

// IsComparison reports whether a node, which may be nil, is one.
func IsComparison(n *node) bool {
	return n.Is("binary_expression") && slices.Contains(Comparisons, n.Operator())
}

// IsTail reports whether a child of a block gives the block its value.
func IsTail(n *node) bool {
	if !n.Parent.Is("block") {
		return false
	}
	siblings := n.Parent.Children
	return siblings[len(siblings)-2] == n && !strings.HasSuffix(n.Text, ";")
}

// Method returns the name and the receiver of the method that a node calls, if it calls one.
func Method(call *node) (name string, receiver *node) {
	callee := call.Child("function")
	if callee.Is("generic_function") {
		callee = callee.Child("function")
	}
	if !call.Is("call_expression") || !callee.Is("field_expression") {
		return "", nil
	}
	return callee.Child("field").Text, callee.Child("value")
}

// LastName returns a path's last name, without its type arguments. The node may be nil.
func LastName(n *node) string {
	switch {
	case n == nil:
		return ""
	case n.Is("generic_type", "reference_type"):
		return LastName(n.Child("type"))
	case n.Is("generic_function"):
		return LastName(n.Child("function"))
	case n.Is("field_expression"):
		return n.Child("field").Text
	case n.Is("scoped_identifier", "scoped_type_identifier"):
		return n.Child("name").Text
	}
	return n.Text
}

// Declares names what a node declares.
func Declares(n *node) (string, syntax.Declaration) {
	switch n.Kind {
	case "function_item":
		return LastName(n.Child("name")), syntax.Function
	case "impl_item":
		return LastName(n.Child("type")), syntax.Type
	case "trait_item":
		return LastName(n.Child("name")), syntax.Type
	case "const_item", "static_item":
		return LastName(n.Child("name")), syntax.Value
	}
	return "", syntax.None
}
