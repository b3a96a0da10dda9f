package php

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

var loggingCalls = flow.LoggingCalls(
	"**.{log,*logger}.**.{alert,emergency}", "**.{span,*_span}.setAttribute", "**.progress{Start,Advance,Finish}",
	"{error_log,syslog,logger}", "fwrite(STDERR, $$$ARGS)",
)

var control = &flow.Language{
	Dialect:   dialect,
	Functions: phpweave.Functions,
	Loops:     phpweave.Loops,
	Blocks:    []string{"compound_statement", "colon_block"},
	Clauses:   []string{"else_if_clause", "else_clause", "switch_block", "case_statement", "default_statement"},
	Handlers:  []string{"try_statement"},
	Exits:     []string{"return_statement", "throw_expression"},
	Jumps:     []string{"break_statement", "continue_statement"},
	Blanks:    []string{"empty_statement"},
	Choice:    choice,
	Opaque:    regexp.MustCompile(`(?i)\b(goto|eval|extract|compact|get_defined_vars|func_get_args?|debug_backtrace|(include|require)(_once)?)\b|\$[${]|\A[^(]*&`),

	Operations: []string{"binary_expression", "unary_op_expression"},
	Unwrap: func(n *pattern.Node) *pattern.Node {
		if n.Is("parenthesized_expression") && len(n.Named()) == 1 {
			return n.Named()[0]
		}
		return nil
	},
	Calls:     append([]string{"object_creation_expression"}, callKinds...),
	Arguments: []string{"arguments"},
	Lengths:   []string{"count", "strlen"},
	Effects:   []string{"yield_expression", "print_intrinsic", "throw_expression", "clone_expression", "shell_command_expression", "echo_statement"},
	Value: flow.Literals(map[string]flow.Sort{
		"integer": flow.Integer, "float": flow.Real, "string": flow.Text, "encapsed_string": flow.Text, "boolean": flow.Truth, "null": flow.Unknown,
	}),
	// 1 is not identical to 1.0, and strings are compared as numbers where they look like some.
	Compares: func(operator string, a, b flow.Value) bool {
		return a.Sort == flow.Integer && b.Sort == flow.Integer || a.Sort.IsNumber() && b.Sort.IsNumber() && len(operator) < len("===")
	},
	Coerces: true,

	Names: []string{"variable_name"},
	Targets: []string{
		"assignment_expression left", "augmented_assignment_expression left", "reference_assignment_expression", "update_expression",
		"foreach_statement", "catch_clause name", "unset_statement",
	},
	Stores: map[string][2]string{
		"assignment_expression": {"left", "right"}, "augmented_assignment_expression": {"left", "right"}, "update_expression": {"argument"},
	},
	Declares:    declaresLocal,
	Escapes:     escapes,
	Destructors: true,
	Judge:       castsToOwnType,
}

func choice(n *pattern.Node) *flow.Choice {
	switch n.Kind {
	case "conditional_expression":
		if n.Child("body") != nil {
			return flow.If(n.Child("condition"), n.Child("body"), n.Child("alternative"))
		}
	case "if_statement":
		found := flow.If(n.Child("condition"), n.Child("body"), nil)
		for _, clause := range flow.Fields(n, "alternative") {
			found.Arms = append(found.Arms, flow.Arm{Tests: flow.Fields(clause, "condition"), Body: flow.Fields(clause, "body")})
		}
		return found
	case "switch_statement":
		found := &flow.Choice{Switch: true, Head: flow.Fields(n, "condition")}
		for _, clause := range n.Child("body").Named() {
			found.Arms = append(found.Arms, flow.Arm{Tests: flow.Fields(clause, "value"), Body: flow.Fields(clause, "")})
		}
		return found
	}
	return nil
}

var declaredTypes = map[string]flow.Sort{"int": flow.Integer, "float": flow.Real, "string": flow.Text, "bool": flow.Truth}

func declaresLocal(mention *pattern.Node) (*pattern.Node, flow.Sort) {
	function, holder := mention.Inside(phpweave.Functions...), mention.Parent
	if holder.Is("simple_parameter") && holder.Child("type") != nil && !holder.Child("default_value").Is("null") {
		return function, declaredTypes[strings.ToLower(holder.Child("type").Text)]
	}
	return function, flow.Unknown
}

var shared = regexp.MustCompile(`^\$(this|GLOBALS|_[A-Z]+)$`)

func escapes(mention *pattern.Node) bool {
	holder := mention.Parent
	for holder.Is("subscript_expression") && holder.Start == mention.Start {
		holder = holder.Parent
	}
	// Any other function may take its argument by reference, and keep that.
	if holder.Is("argument") && !calledName(holder.Parent.Parent, "count", "strlen", "abs", "min", "max", "round", "intdiv", "sprintf", "error_log") {
		return true
	}
	return shared.MatchString(mention.Text) || hasChild(holder, "reference_modifier") ||
		holder.Is("by_ref", "reference_assignment_expression", "global_declaration", "static_variable_declaration", "scoped_property_access_expression") ||
		holder.Is("foreach_statement") && slices.ContainsFunc(holder.Named()[1:], func(part *pattern.Node) bool { return part.Field != "body" && strings.Contains(part.Text, "&") })
}

// castsToOwnType finds the casts that only repeat a declared type.
func castsToOwnType(analysis *flow.Analysis, change pattern.Change) flow.Verdict {
	n := change.Node
	if !n.Is("cast_expression") || pattern.Name(change.Mutator.Name) != pattern.UnwrapCall {
		return flow.Verdict{}
	}
	sort, value := declaredTypes[strings.ToLower(n.Child("type").Text)], analysis.ValueOf(n.Child("value"))
	return flow.Verdict{Equivalent: sort != flow.Unknown && sort == value.Sort && (value.Safe || value.Natural)}
}
