package php

import (
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

func newParser(d *pattern.Dialect) *syntax.Parser {
	// The operand of a yield has a node around it, which binds as the yield does.
	yield := syntax.BindingOf(d, &pattern.Node{Kind: "yield_expression", Children: []*pattern.Node{{Token: true}, {Kind: "name"}}})
	return &syntax.Parser{
		Language: phpproject.Parser,
		StandIns: standIns,
		Mend:     moveDanglingElse,
		Binds: func(n *pattern.Node) syntax.Binding {
			binding := syntax.BindingOf(d, n)
			switch {
			// An assignment takes the variable before it, whatever stands before that.
			case n.Is("assignment_expression", "augmented_assignment_expression") && binding.Left != 0:
				binding.Left = syntax.Tightest
			case n.Is("reference_assignment_expression") && binding.Left != 0:
				return syntax.Binding{Left: syntax.Tightest, Right: syntax.Tightest}
			case n.Is("yield_expression") && len(n.Children) > 1, n.Is("array_element_initializer") && n.Parent.Is("yield_expression"):
				binding.Right = yield.Right
			case n.Is("include_once_expression", "require_once_expression"):
				binding.Right = 1
			case n.Is("binary_expression") && n.Operator() == "instanceof":
				binding.Right = 0
			case n.Is("member_access_expression", "nullsafe_member_access_expression", "subscript_expression", "scoped_property_access_expression",
				"class_constant_access_expression", "object_creation_expression", "update_expression"), n.Is(callKinds...):
				return syntax.Binding{}
			}
			return binding
		},
	}
}

// moveDanglingElse gives an else to the nearest if. The grammar may give it to one further out.
func moveDanglingElse(n *pattern.Node) {
	if !n.Is("if_statement") {
		return
	}
	for i, clause := range n.Children[1:] {
		inner := openIf(n.Children[i])
		if inner == nil || clause.Field != "alternative" || clause.Child("body").Is("colon_block") {
			continue
		}
		for _, moved := range n.Children[i+1:] {
			inner.Add(moved)
		}
		for n.Children = n.Children[:i+1]; inner != n; inner = inner.Parent {
			inner.End, inner.Text = n.End, n.Slice(inner.Start, n.End)
		}
		return
	}
}

// openIf returns the innermost if without an else with which a statement ends, or nil.
func openIf(n *pattern.Node) (open *pattern.Node) {
	for n.Is("if_statement", "else_if_clause", "else_clause", "while_statement", "for_statement", "foreach_statement") {
		last := n.Children[len(n.Children)-1]
		if n.Is("if_statement") && !last.Is("else_clause") && !n.Child("body").Is("colon_block") {
			open = n
		}
		n = last
	}
	return open
}

// opening matches what comes before an argument or a parameter.
const opening = `[(,\]](?:\s|//.*|#[^[].*|/\*(?s:.*?)\*/)*`

var standIns = []syntax.StandIn{
	// A keyword as the name of an argument or of a constant.
	{Find: syntax.Matches(opening + `(\w)\w*\s*:[^:]`), With: "_", Fits: syntax.Within("argument")},
	{Find: syntax.Matches(`(?i)\bconst\s+(?:[\w\\|?]+\s+)?(\w)\w*\s*=`), With: "_", Fits: syntax.Within("const_element")},
	// A promoted parameter with any modifiers but one visibility and then readonly.
	{
		Find: syntax.Matches(`(?i)` + opening + `((?:(?:(?:public|protected|private)(?:\(set\))?|readonly|final)\s+)+)`), With: "public",
		Fits: func(n *pattern.Node) bool {
			return n.Parent != nil && n.Parent.Parent.Is("property_promotion_parameter")
		},
	},
	// The grammar takes neither `clone($a, $changes)` nor `(void)`.
	{Find: syntax.Matches(`(?i)\b(c)lone\s*\(`), With: "_", Fits: syntax.Within("function_call_expression")},
	{Find: syntax.Matches(`(?i)\(\s*(void)\s*\)`), With: "bool", Fits: syntax.Within("cast_type")},
}
