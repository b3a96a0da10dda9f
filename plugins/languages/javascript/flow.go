package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

var loggingCalls = flow.LoggingCalls(
	"console.{log,debug,info,warn,error,trace,dir,table,count,group*,time*}", "{log,debug,process.stderr.write}", "performance.{mark,measure}",
)

// scopes has classes too, whose fields get their values later.
var scopes = append([]string{"class_body"}, functions...)

var control = &flow.Language{
	Dialect:   dialect,
	Functions: scopes,
	Loops:     []string{"for_statement", "for_in_statement", "while_statement", "do_statement"},
	Blocks:    []string{"statement_block"},
	Clauses:   []string{"else_clause", "switch_body", "switch_case", "switch_default"},
	Handlers:  []string{"try_statement"},
	Exits:     []string{"return_statement", "throw_statement"},
	Jumps:     []string{"break_statement", "continue_statement"},
	Blanks:    []string{"empty_statement"},
	Choice:    choice,
	Opaque:    regexp.MustCompile(`\b(eval|with)\s*\(|\barguments\b|\busing\s`),

	Operations: []string{"binary_expression", "unary_expression"},
	Unwrap:     unwrap,
	Calls:      []string{"call_expression", "new_expression"},
	Arguments:  []string{"arguments"},
	Effects:    []string{"await_expression", "yield_expression", "delete"},
	Value: flow.Literals(map[string]flow.Sort{
		"number": flow.Real, "string": flow.Text, "true": flow.Truth, "false": flow.Truth, "null": flow.Unknown, "undefined": flow.Unknown,
	}),
	Coerces: true,

	Names: []string{"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"},
	Targets: []string{
		"assignment_expression left", "augmented_assignment_expression left", "update_expression", "variable_declarator name",
		"for_in_statement left", "catch_clause parameter", "class_declaration name",
	},
	Stores: map[string][2]string{
		"assignment_expression": {"left", "right"}, "augmented_assignment_expression": {"left", "right"},
		"variable_declarator": {"name", "value"}, "update_expression": {"argument"},
	},
	Declares: declaresLocal,
	Judge: func(_ *flow.Analysis, c pattern.Change) flow.Verdict {
		return flow.Verdict{Equivalent: c.Text == "undefined" && c.Node.Text == "void 0"}
	},
}

func choice(n *node) *flow.Choice {
	switch n.Kind {
	case "ternary_expression":
		return flow.If(n.Child("condition"), n.Child("consequence"), n.Child("alternative"))
	case "if_statement":
		var otherwise *node
		if clause := n.Child("alternative"); clause != nil {
			otherwise = clause.Named()[0]
		}
		return flow.If(n.Child("condition"), n.Child("consequence"), otherwise)
	case "switch_statement":
		found := &flow.Choice{Switch: true, Head: flow.Fields(n, "value")}
		for _, clause := range n.Child("body").Named() {
			found.Arms = append(found.Arms, flow.Arm{Tests: flow.Fields(clause, "value"), Body: flow.Fields(clause, "body")})
		}
		return found
	}
	return nil
}

func unwrap(n *node) *node {
	switch parts := n.Named(); {
	case len(parts) == 0:
	case n.Is("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"):
		return parts[0]
	case n.Is("type_assertion"):
		return parts[len(parts)-1]
	}
	return nil
}

var annotations = map[string]flow.Sort{"number": flow.Real, "string": flow.Text, "boolean": flow.Truth}

func declaresLocal(mention *node) (*node, flow.Sort) {
	holder, scope := mention.Parent, mention.Inside(scopes...)
	switch {
	case holder.Is("variable_declarator") && mention.Field == "name":
		if holder.Parent.Is("lexical_declaration") {
			scope = holder.Parent.Parent
		}
		if holder.Child("value") == nil {
			return scope, flow.Unknown
		}
	case holder.Is("required_parameter", "optional_parameter") && mention.Field == "pattern" && holder.Parent.Parent == scope:
		// A constructor's parameter with a modifier is a field too.
		if holder.Is("optional_parameter") || holder.Children[0] != mention {
			return scope, flow.Unknown
		}
	case holder == scope && mention.Field == "parameter", holder.Is("formal_parameters") && holder.Parent == scope,
		holder.Is("assignment_pattern") && mention.Field == "left" && slices.Contains(scope.Children, holder.Parent):
	default:
		return nil, flow.Unknown
	}
	if annotation := holder.Child("type"); annotation != nil {
		return scope, annotations[strings.Trim(annotation.Text, ": ")]
	}
	return scope, flow.Unknown
}
