package java

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

// tested returns the condition of a statement or a ternary, inside the statement's own parentheses. It is nil for a fixed one.
func tested(n *node) *node {
	test := n.Child("condition")
	if n.Is("guard") || test.Is("parenthesized_expression") && !n.Is("ternary_expression", "for_statement") {
		test = lo.FirstOrEmpty(lo.Ternary(n.Is("guard"), n, test).Named())
	}
	return lo.Ternary(test.Is("true", "false"), nil, test)
}

func condition(n *node) []pattern.Change {
	if test := tested(n); test != nil && n.Is("if_statement", "ternary_expression", "guard") {
		return append(dialect.Replace(test, "true"), dialect.Replace(test, "false")...)
	}
	return nil
}

// negateLoop is for a condition that has no operator to change. One that is false would not compile.
func negateLoop(n *node) []pattern.Change {
	if test := tested(n); test != nil && n.Is(javasyntax.Loops...) && !test.Is("binary_expression", "unary_expression") {
		return dialect.Replace(test, "!$A", test)
	}
	return nil
}

// remove takes out a statement, or a case that the default stands in for.
func remove(n *node) []pattern.Change {
	switch {
	case n.Is("switch_rule", "switch_block_statement_group"):
		cases := n.Parent.Named()
		if at := slices.Index(cases, n); !isDefault(n) && slices.ContainsFunc(cases, isDefault) && (n.Is("switch_rule") || len(n.Named()) > 1 && (at == 0 || leaves(cases[at-1]))) {
			return []pattern.Change{{Node: n}}
		}
	case dialect.Statement(n) && matters(n):
		return dialect.Replace(n, "")
	}
	return nil
}

func isDefault(group *node) bool {
	return slices.ContainsFunc(group.Children, func(label *node) bool { return label.Is("switch_label") && strings.HasSuffix(label.Text, "default") })
}

// leaves reports whether a case does not fall through.
func leaves(group *node) bool {
	last := lo.LastOrEmpty(group.Named())
	return last.Is("block") && leaves(last) || last.Is("break_statement", "continue_statement", "return_statement", "throw_statement", "yield_statement")
}

// matters reports whether leaving out a statement is a bug that a person could write, and that may compile.
func matters(statement *node) bool {
	switch statement.Kind {
	case "return_statement":
		return len(statement.Named()) == 0 && !isOutermost(statement)
	case "break_statement":
		group := statement.Parent
		return group.Is("switch_block_statement_group") && lo.LastOrEmpty(group.Parent.Named()) != group
	case "expression_statement":
		// The arm of a switch that gives a value looks like a statement too.
		if choice := statement.Inside("switch_expression"); statement.Parent.Is("switch_rule") && !choice.Parent.Is(javasyntax.Blocks...) {
			return false
		}
		expression := statement.Children[0]
		return expression.Is("method_invocation", "update_expression") || expression.Is("assignment_expression") && !setsFinalField(expression)
	}
	return false
}

func isOutermost(statement *node) bool { return statement.Parent.Parent.Is(javasyntax.Functions...) }

func setsFinalField(assignment *node) bool {
	owner := assignment.Inside(javasyntax.Types...)
	if owner == nil || assignment.Inside(javasyntax.Functions...).Is("method_declaration", "lambda_expression") {
		return false
	}
	target := strings.TrimPrefix(assignment.Child("left").Text, "this.")
	members := owner.Child("body").Named()
	if last := lo.LastOrEmpty(members); last.Is("enum_body_declarations") {
		members = last.Named()
	}
	return slices.ContainsFunc(members, func(field *node) bool {
		return field.Is("field_declaration") && slices.ContainsFunc(field.Children[0].Children, func(modifier *node) bool { return modifier.Is("final") }) &&
			slices.ContainsFunc(field.Named(), func(declarator *node) bool { return declarator.Is("variable_declarator") && declarator.Text == target })
	})
}

// removeThrow is for a throw that no plain condition guards. Where one does, that condition's mutant is the same.
func removeThrow(n *node) []pattern.Change {
	if !n.Is("throw_statement") || isOutermost(n) {
		return nil
	}
	if branch := lo.Ternary(n.Parent.Is("block") && len(n.Parent.Named()) == 1, n.Parent, n); branch.Field == "consequence" {
		return nil
	}
	return dialect.Replace(n, "")
}
