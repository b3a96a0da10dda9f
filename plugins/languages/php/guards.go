package php

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

var generated = regexp.MustCompile(`(//|#|\*).*(@generated|DO NOT EDIT)`)

// skip leaves out what is no program logic, or takes only literals.
func skip(n *pattern.Node) bool {
	switch {
	case n.Is("program"):
		return generated.MatchString(n.Text[:min(len(n.Text), 1000)])
	case n.Parent.Is("encapsed_string", "heredoc", "shell_command_expression", "break_statement", "continue_statement"):
		return true
	}
	// Whether assert() runs at all is up to php.ini.
	return calledName(n, "assert") || n.Is(
		"declare_directive", "namespace_use_declaration", "attribute_list",
		"include_expression", "include_once_expression", "require_expression", "require_once_expression",
	)
}

func calledName(call *pattern.Node, names ...string) bool {
	return call.Is("function_call_expression") &&
		slices.Contains(names, strings.ToLower(strings.TrimPrefix(call.Child("function").Text, `\`)))
}

// allow vetoes changes that can't compile, and those that plainly change nothing.
func allow(change pattern.Change) bool {
	n := change.Node
	if phpweave.IsStatement(n) && !phpweave.IsClosed(n) || losesOnlyYield(change) {
		return false
	}
	if change.Mutator.Custom() {
		return n.Field != "name" && !n.Parent.Is("variable_name", "qualified_name", "named_type")
	}
	if holder := n.Inside(phpweave.Constants...); holder != nil && !fitsDeclaration(change, holder) {
		return false
	}
	switch pattern.Name(change.Mutator.Name) {
	case pattern.Arithmetic, pattern.Assignment:
		return !isNeutral(n)
	case pattern.Negation:
		return n.Text != "-0"
	case pattern.LoopControl:
		// To a switch, continue is break. Leaving it for the loop around would need a level.
		return !n.Is("break_statement", "continue_statement") ||
			n.Inside(append([]string{"switch_statement"}, phpweave.Loops...)...).Is(phpweave.Loops...)
	case pattern.SwapCall, pattern.UnwrapCall:
		return !strings.HasSuffix(n.Text, "(...)")
	case pattern.RemoveStatement:
		return !endsFunction(n)
	}
	return true
}

// isNeutral reports whether both operators of a swap do nothing, as in "* 1" and "/ 1".
func isNeutral(n *pattern.Node) bool {
	right := n.Child("right").Text
	switch strings.TrimSuffix(n.Operator(), "=") {
	case "+", "-":
		return right == "0"
	case "*", "/", "**":
		return right == "1"
	}
	return false
}

// endsFunction reports whether a bare return is the last thing that its function could do.
func endsFunction(n *pattern.Node) bool {
	if !n.Is("return_statement") || len(n.Named()) > 0 {
		return false
	}
	for ; n.Parent != nil && !n.Is(phpweave.Functions...); n = n.Parent {
		if n.Is(phpweave.Loops...) || n.Is("case_statement", "default_statement") || phpweave.InBlock(n) && !isLast(n) {
			return false
		}
	}
	return true
}

// losesOnlyYield reports whether a change would make a generator a plain function.
func losesOnlyYield(change pattern.Change) bool {
	lost := strings.Count(change.Node.Text, "yield") - strings.Count(change.Text, "yield")
	function := change.Node.Inside(phpweave.Functions...)
	if lost <= 0 || function == nil {
		return false
	}
	own, kept := false, false
	function.Walk(func(n *pattern.Node) bool {
		if n.Is("yield_expression") {
			own, kept = true, kept || n.Start < change.Node.Start || n.Start >= change.Node.End
		}
		return n == function || !n.Is(phpweave.Functions...)
	})
	return own && !kept
}

// fitsDeclaration reports whether a changed constant or default value is sure to
// have its declared type, which PHP checks as it compiles.
func fitsDeclaration(change pattern.Change, holder *pattern.Node) bool {
	mutator := pattern.Name(change.Mutator.Name)
	if holder.Is("enum_case") {
		return mutator == pattern.String && change.Node.Parent == holder
	}
	declared := holder.Child("type")
	if holder.Is("const_element", "property_element") {
		declared = holder.Parent.Child("type")
	}
	if declared == nil || change.Node.Inside("array_creation_expression", "arguments") != nil {
		return true
	}
	switch mutator {
	case pattern.Boolean:
		return strings.Contains(strings.ToLower(declared.Text), "bool")
	case pattern.Arithmetic:
		return change.Node.Operator() != "*"
	case pattern.Number:
		// A quotient or a power may stop being whole.
		return !strings.Contains(holder.Text, "/") && !strings.Contains(holder.Text, "**")
	}
	return mutator == pattern.String || mutator == pattern.Collection || mutator == pattern.Bitwise || mutator == pattern.Negation
}
