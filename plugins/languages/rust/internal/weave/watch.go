package weave

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// A harm is the worst that evaluating an expression can do. Operators and lengths are taken to do what they usually do.
type harm int

const (
	harmless harm = iota
	// measures calls a method such as len, which may need what the left of `&&` has checked.
	measures
	panics
	hasEffects
)

var measuring = strings.Fields("len is_empty is_some is_none is_ok is_err")

func harmOf(n *node) (worst harm) {
	for below := range n.All() {
		name, _ := rustsyntax.Method(below)
		switch operator := below.Operator(); {
		case below.Token || below.Is(rustsyntax.Literals...) || !rustsyntax.IsExpression(below):
		case slices.Contains(measuring, name) || below.Is("unary_expression") && operator == "*":
			worst = max(worst, measures)
		case below.Is("identifier", "scoped_identifier", "self", "field_expression", "parenthesized_expression", "type_cast_expression"):
		case rustsyntax.IsComparison(below) || below.Is("binary_expression", "unary_expression") && slices.Contains([]string{"&&", "||", "!", "&", "|", "^"}, operator):
		case below.Is("binary_expression", "unary_expression", "index_expression"):
			worst = max(worst, panics)
		default:
			return hasEffects
		}
	}
	return worst
}

// watched returns the condition that a trace can evaluate both with the mutant and without, or nil.
func (m *mutant) watched() *node {
	condition, allowed := m.Node, panics
	switch m.name() {
	case pattern.Number:
		if condition = condition.Parent; !rustsyntax.IsComparison(condition) {
			return nil
		}
	case pattern.Boundary, pattern.Comparison:
		if !rustsyntax.IsComparison(condition) {
			return nil
		}
	// These also change what is evaluated.
	case pattern.Condition:
		allowed = measures
	case pattern.Logical:
		allowed = harmless
	default:
		return nil
	}
	if m.reach != nearby || harmOf(condition) > allowed {
		return nil
	}
	return condition
}

// difference says when the mutant changes its watched condition, where that is simple.
func (m *mutant) difference() string {
	condition := m.watched()
	text := func(n *node) string { return strings.Join(strings.Fields(oneLine(n.Text)), " ") }
	switch m.name() {
	case pattern.Boundary:
		return text(condition.Child("left")) + " == " + text(condition.Child("right"))
	case pattern.Condition:
		if strings.TrimSpace(m.Text) == "true" {
			return "!(" + text(condition) + ")"
		}
		return text(condition)
	case pattern.Number:
		old, oldErr := strconv.Atoi(m.Node.Text)
		now, nowErr := strconv.Atoi(strings.TrimSpace(m.Text))
		edge, ordered := map[string]int{">": max(old, now), "<=": max(old, now), "<": min(old, now), ">=": min(old, now)}[condition.Operator()]
		if oldErr == nil && nowErr == nil && ordered && m.Node.Field == "right" {
			return text(condition.Child("left")) + " == " + strconv.Itoa(edge)
		}
	}
	return ""
}
