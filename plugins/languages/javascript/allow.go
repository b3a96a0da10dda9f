package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// allow vetoes a change that would not parse as meant and, among the built-in
// ones, those that change nothing or that no test could miss.
func allow(c change) bool {
	n := c.Node
	if holdsMarkup(n) || joinsLineBefore(c) || isTarget(wrapped(n)) && !n.Is("member_expression", "subscript_expression") {
		return false
	}
	if c.Mutator.Custom() {
		return true
	}
	if definesExports(n) || callsSuper(n) {
		return false
	}
	left, right := c.Capture("A"), c.Capture("B")
	switch pattern.Name(c.Mutator.Name) {
	case pattern.Arithmetic:
		return !isText(n) && !isNeutral(n.Operator(), right)
	case pattern.Assignment:
		// Text can't be subtracted, so it is overwritten instead.
		overwrites := strings.Contains(c.Rule.Replace, " = ")
		return overwrites == (n.Operator() == "+=" && isText(right)) && !isNeutral(strings.TrimSuffix(n.Operator(), "="), right)
	case pattern.Bitwise:
		return right == nil || right.Text != "0" || n.Operator() == "|"
	case pattern.Negation:
		return left.Text != "0" && !n.Parent.Is("unary_expression")
	case pattern.LoopControl:
		// A break leaves a switch, where a continue would leave the loop's round.
		return !n.Is("break_statement") || isLoop(n.Inside("switch_statement", "for_statement", "for_in_statement", "while_statement", "do_statement"))
	case pattern.SwapCall:
		return !strings.Contains(c.Rule.Match, "replaceAll") || !left.Is("regex")
	case pattern.UnwrapCall:
		return !c.Capture("X").Is("super") && !strings.HasPrefix(n.Text, "Buffer.")
	}
	return true
}

// joinsLineBefore reports whether new text at the start of a statement would
// continue the one before, which has no semicolon.
func joinsLineBefore(c change) bool {
	if !continues(c.Text) {
		return false
	}
	n := c.Node
	for !isStatement(n) && n.Parent != nil && n.Parent.Start == n.Start {
		n = n.Parent
	}
	return isStatement(n) && endsOpen(previous(n))
}

// isTarget reports whether a node is written to, not read.
func isTarget(n *node) bool {
	switch parent := n.Parent; {
	case parent.Is("assignment_expression", "augmented_assignment_expression", "for_in_statement", "assignment_pattern", "object_assignment_pattern"):
		return n.Field == "left"
	case parent.Is("pair_pattern"):
		return n.Field == "value"
	default:
		return parent.Is("update_expression", "array_pattern", "rest_pattern")
	}
}

var exported = regexp.MustCompile(`^(module\.exports|exports)(\.[\w$]+)?$`)

// definesExports reports whether a node gives a CommonJS module its names. Node
// reads these from the text, for those who import it.
func definesExports(n *node) bool {
	if n.Is("expression_statement") {
		n = n.Children[0]
	} else if n.Is("object") && n.Parent.Is("assignment_expression") {
		return n.Parent.Child("left").Text == "module.exports"
	}
	return n.Is("assignment_expression") && exported.MatchString(n.Child("left").Text)
}

// callsSuper reports whether a node calls the parent's constructor, a statement
// that compilers want to find at the top of the child's.
func callsSuper(n *node) bool {
	if n.Is("expression_statement") {
		n = n.Children[0]
	}
	return n.Is("call_expression") && n.Child("function").Is("super")
}

func isText(n *node) bool {
	n = bare(n)
	return n.Is("string", "template_string") || n.Is("binary_expression") && n.Operator() == "+" && (isText(n.Child("left")) || isText(n.Child("right")))
}

// isNeutral reports whether an operand gives the same with the operator's counterpart.
func isNeutral(operator string, operand *node) bool {
	return operand.Text == "0" && slices.Contains([]string{"+", "-"}, operator) ||
		operand.Text == "1" && slices.Contains([]string{"*", "/", "**"}, operator)
}
