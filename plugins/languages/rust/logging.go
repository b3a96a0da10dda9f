package rust

import (
	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// A function named error is seldom a logger's.
var loggingCalls = flow.LoggingCalls("{trace,debug,info,warn}", "tracing.{trace,debug,info,warn,error}", "error!($$$ARGS)")

// control has only what tells logging from other code. Rust's operators may do anything, so no mutant is called equivalent.
var control = &flow.Language{
	Dialect:   dialect,
	Functions: []string{"function_item", "closure_expression"},
	Blocks:    []string{"block"},
	Exits:     []string{"return_expression"},
	Jumps:     []string{"break_expression", "continue_expression"},
	Choice: func(statement *node) *flow.Choice {
		if !statement.Is("expression_statement") || !statement.Children[0].Is("if_expression") || statement.Children[0].Child("alternative") != nil {
			return nil
		}
		return flow.If(statement.Children[0].Child("condition"), statement.Children[0].Child("consequence"), nil)
	},
	Operations: []string{"binary_expression", "unary_expression"},
	Unwrap:     func(*node) *node { return nil },
	Calls:      []string{"call_expression", "macro_invocation"},
	Arguments:  []string{"arguments", "macro_arguments", "token_tree"},
	Effects:    append([]string{"compound_assignment_expr", "try_expression", "await_expression", "return_expression"}, rustsyntax.Loops...),
	Value:      flow.Literals(nil),
}
