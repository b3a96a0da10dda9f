package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

type node = pattern.Node

var dialect, parserFor = newDialect()

func newDialect() (*pattern.Dialect, func(path string) *syntax.Parser) {
	d := &pattern.Dialect{
		Verbatim:     []string{"string", "regex"},
		Expression:   isExpression,
		Statement:    isStatement,
		Removed:      removed,
		Parenthesize: parenthesize,
		Levels: []pattern.Level{
			{Side: pattern.Bare, Of: []string{"sequence_expression"}},
			{Side: pattern.Right, Of: []string{"assignment_expression", "augmented_assignment_expression", "arrow_function", "yield_expression", "spread_element"}},
			{Side: pattern.Right, Of: []string{"ternary_expression"}},
			binary(pattern.Left, "||", "??"),
			binary(pattern.Left, "&&"),
			binary(pattern.Left, "|"),
			binary(pattern.Left, "^"),
			binary(pattern.Left, "&"),
			binary(pattern.Left, "==", "!=", "===", "!=="),
			{Side: pattern.Left, Of: append(binary(pattern.Left, "<", "<=", ">", ">=", "in", "instanceof").Of, "as_expression", "satisfies_expression")},
			binary(pattern.Left, "<<", ">>", ">>>"),
			binary(pattern.Left, "+", "-"),
			binary(pattern.Left, "*", "/", "%"),
			binary(pattern.Right, "**"),
			{Side: pattern.Right, Of: []string{"unary_expression", "await_expression", "type_assertion"}},
			{Side: pattern.Neither, Of: []string{"update_expression"}},
			{Side: pattern.Left, Of: []string{"call_expression", "new_expression", "member_expression", "subscript_expression", "non_null_expression"}},
		},
	}
	parsers := newParsers(d)
	d.Parse = func(code string) (*node, error) {
		// Braces start a block where a statement may stand, so an expression is tried first.
		contexts := []string{"(%s\n)", "%s\n"}
		if statementKeyword.MatchString(code) {
			contexts = contexts[1:]
		}
		return parsers("pattern.tsx").Snippet(d, code, contexts...)
	}
	return d, parsers
}

// statementKeyword matches those that the parser takes for a name where only an expression may stand.
var statementKeyword = regexp.MustCompile(`^(break|const|continue|debugger|for|if|let|return|switch|throw|var|while|with)($|[^\pL\pN_$])`)

func binary(side pattern.Side, operators ...string) pattern.Level {
	level := pattern.Level{Side: side}
	for _, operator := range operators {
		level.Of = append(level.Of, "binary_expression "+operator)
	}
	return level
}

func isExpression(n *node) bool {
	return !n.Token && (strings.HasSuffix(n.Kind, "_expression") && !n.Is("jsx_expression") || isLiteral(n) || n.Is(
		"identifier", "this", "array", "object", "arrow_function", "generator_function", "class", "meta_property",
		"type_assertion", "jsx_element", "jsx_self_closing_element"))
}

func isLiteral(n *node) bool {
	return !n.Token && n.Is("number", "string", "template_string", "regex", "true", "false", "null", "undefined")
}

func isStatement(n *node) bool {
	return strings.HasSuffix(n.Kind, "_statement") || strings.HasSuffix(n.Kind, "_declaration")
}

var functions = []string{"function_declaration", "generator_function_declaration", "function_expression", "generator_function", "arrow_function", "method_definition"}

func isFunction(n *node) bool { return n.Is(functions...) }

func isLoop(n *node) bool {
	return n.Is("for_statement", "for_in_statement", "while_statement", "do_statement")
}

// removed leaves a semicolon unless the statements around it stay apart without one.
func removed(statement *node) string {
	list := statement.Parent
	if !list.Is("program", "statement_block", "switch_case", "switch_default") {
		return ";"
	}
	after := slices.Index(list.Children, statement) + 1
	if after < len(list.Children) && continues(list.Children[after].Text) && endsOpen(previous(statement)) {
		return ";"
	}
	return ""
}

// continues reports whether code could be read as the rest of an expression before it.
func continues(code string) bool {
	return code != "" && strings.Contains("([`+-/<", code[:1])
}

// previous returns the sibling before a node, or nil.
func previous(n *node) *node {
	if at := slices.Index(n.Parent.Children, n); at > 0 {
		return n.Parent.Children[at-1]
	}
	return nil
}

// lastToken returns where a node's code ends. One that lacks its semicolon takes in a comment after that.
func lastToken(n *node) *node {
	for len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	return n
}

// endsOpen reports whether a statement relies on a semicolon being inserted, so
// that a bracket or an operator after it would continue it.
func endsOpen(statement *node) bool {
	if statement == nil || statement.Token || lastToken(statement).Is(";") {
		return false
	}
	switch {
	case statement.Is("statement_block", "switch_statement", "try_statement", "function_declaration", "class_declaration"):
		return false
	case statement.Is("if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement", "labeled_statement"):
		return endsOpen(statement.Children[len(statement.Children)-1])
	}
	return isStatement(statement)
}

// parenthesize knows the rules that are not precedence.
func parenthesize(slot, n *node) bool {
	parent := slot.Parent
	switch {
	case parent == nil:
		return false
	case parent.Is("binary_expression") && n.Is("binary_expression") && isShortCircuit(parent) && isShortCircuit(n):
		return (parent.Operator() == "??") != (n.Operator() == "??")
	case parent.Is("binary_expression") && parent.Operator() == "**" && slot.Field == "left":
		return n.Is("unary_expression", "await_expression")
	case slot.Field == "constructor":
		return n.Is("call_expression")
	case parent.Is("member_expression") && n.Is("number"):
		return true
	}
	if !n.Is("object", "function_expression", "class") {
		return false
	}
	// These would be read as a block or a declaration.
	for slot.Parent != nil && slot.Start == slot.Parent.Start && !slot.Is("expression_statement") {
		slot = slot.Parent
	}
	return slot.Is("expression_statement") || slot.Field == "body" && n.Is("object")
}

func isShortCircuit(n *node) bool {
	operator := n.Operator()
	return n.Is("binary_expression") && (operator == "&&" || operator == "||" || operator == "??")
}

// bare returns what is inside any parentheses.
func bare(n *node) *node {
	for n.Is("parenthesized_expression") && len(n.Named()) > 0 {
		n = n.Named()[0]
	}
	return n
}

// wrapped returns the outermost of the parentheses and type assertions around a node.
func wrapped(n *node) *node {
	for n.Parent.Is("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression", "type_assertion") {
		n = n.Parent
	}
	return n
}
