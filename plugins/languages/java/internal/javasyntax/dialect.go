// Package javasyntax reads Java: its trees, its declarations, and which files are tests.
package javasyntax

import (
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

type node = pattern.Node

// Parser also reads what the grammar lacks of Java 21 to 25.
var Parser = &syntax.Parser{
	Language: sitter.NewLanguage(java.Language()),
	StandIns: []syntax.StandIn{
		{Find: syntax.Matches(`\bimport\s+(module)\s+[\w.]+\s*;`)},
		// The qualifier of a record pattern, a final pattern, and an annotation on varargs.
		{Find: syntax.Matches(`\b(?:case|instanceof)\s+((?:\w+\.)+)\w+\s*\(`)},
		{Find: syntax.Matches(`\bcase\s+(final)\s`)},
		{Find: syntax.Matches(`(@[\w.]+)\s*\.\.\.`)},
		// A statement may come before this() or super().
		{Find: syntax.Matches(`[;}]\s*(t)his\s*\(`), With: "_"},
		{Find: syntax.Matches(`[;}]\s*(s)uper\s*\(`), With: "_"},
	},
}

// Kinds of node.
var (
	Integers  = []string{"decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal"}
	Literals  = append([]string{"decimal_floating_point_literal", "hex_floating_point_literal", "true", "false", "character_literal", "string_literal", "null_literal"}, Integers...)
	Loops     = []string{"for_statement", "enhanced_for_statement", "while_statement", "do_statement"}
	Functions = []string{"method_declaration", "constructor_declaration", "compact_constructor_declaration", "lambda_expression", "static_initializer"}
	Types     = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration"}
	// Blocks hold a list of statements.
	Blocks = []string{"block", "constructor_body", "switch_block_statement_group"}
)

// Dialect describes Java to the patterns.
var Dialect = newDialect()

func newDialect() *pattern.Dialect {
	d := &pattern.Dialect{
		Verbatim:   []string{"string_literal", "character_literal"},
		Expression: IsExpression,
		Statement: func(n *node) bool {
			return strings.HasSuffix(n.Kind, "_statement") || n.Is("local_variable_declaration")
		},
		Removed: func(statement *node) string {
			if statement.Parent.Is(Blocks...) {
				return ""
			}
			return "{}"
		},
		Levels: []pattern.Level{
			{Side: pattern.Right, Of: []string{"lambda_expression", "assignment_expression"}},
			{Side: pattern.Right, Of: []string{"ternary_expression"}},
			binary("||"), binary("&&"), binary("|"), binary("^"), binary("&"), binary("==", "!="),
			{Side: pattern.Left, Of: append(binary("<", "<=", ">", ">=").Of, "instanceof_expression")},
			binary("<<", ">>", ">>>"), binary("+", "-"), binary("*", "/", "%"),
			{Side: pattern.Right, Of: []string{"unary_expression", "cast_expression", "switch_expression"}},
			{Side: pattern.Left, Of: []string{"update_expression"}},
			{Side: pattern.Left, Of: []string{"method_invocation", "field_access", "array_access", "method_reference"}},
		},
		// After a cast to a class, a sign would be read as an operator.
		Parenthesize: func(slot, n *node) bool {
			return slot.Parent.Is("cast_expression") && strings.ContainsAny(n.Text[:1], "+-") && !slot.Parent.Child("type").Is("integral_type", "floating_point_type")
		},
	}
	d.Parse = func(code string) (*node, error) {
		return Parser.Snippet(d, code, "class C { Object f = %s; }", "class C { void f() { %s; } }")
	}
	return d
}

func binary(operators ...string) pattern.Level {
	level := pattern.Level{Side: pattern.Left}
	for _, operator := range operators {
		level.Of = append(level.Of, "binary_expression "+operator)
	}
	return level
}

// IsExpression reports whether a node is of a kind that can be one.
func IsExpression(n *node) bool {
	return !n.Token && (strings.HasSuffix(n.Kind, "_expression") || n.Is(Literals...) ||
		n.Is("identifier", "this", "class_literal", "field_access", "array_access", "method_invocation", "method_reference"))
}

// Declares names what a node declares.
func Declares(n *node) (string, syntax.Declaration) {
	switch name := n.Child("name"); {
	case n.Is("static_initializer"):
		return "<static>", syntax.Function
	case name == nil:
	case n.Is(Functions...):
		return name.Text, syntax.Function
	case n.Is(Types...):
		return name.Text, syntax.Type
	case n.Is("variable_declarator", "enum_constant"):
		return name.Text, syntax.Value
	}
	return "", syntax.None
}

// Annotations returns the simple names of those on a declaration.
func Annotations(declaration *node) (names []string) {
	if len(declaration.Children) > 0 && declaration.Children[0].Is("modifiers") {
		for _, annotation := range declaration.Children[0].Named() {
			if name := annotation.Child("name"); name != nil {
				names = append(names, name.Text[strings.LastIndexByte(name.Text, '.')+1:])
			}
		}
	}
	return names
}

// ClassOf returns the binary name of the class around a node, such as "shop.Cart$Line".
func ClassOf(n *node) string {
	var name string
	for ; n.Parent != nil; n = n.Parent {
		if n.Is(Types...) && n.Child("name") != nil {
			name = strings.TrimSuffix(n.Child("name").Text+"$"+name, "$")
		}
	}
	for _, declaration := range n.Children {
		if parts := declaration.Named(); declaration.Is("package_declaration") && len(parts) > 0 {
			return parts[len(parts)-1].Text + "." + name
		}
	}
	return name
}
