package java

import (
	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

var loggingCalls = flow.LoggingCalls("**.{log,logger}.{severe,config,fine,finer,finest,entering,exiting}", "**.printStackTrace")

// control has only what tells logging from other code.
var control = &flow.Language{
	Dialect:   dialect,
	Functions: javasyntax.Functions,
	Blocks:    []string{"block"},
	Exits:     []string{"return_statement", "throw_statement"},
	Jumps:     []string{"break_statement", "continue_statement", "yield_statement"},
	Choice: func(statement *node) *flow.Choice {
		if !statement.Is("if_statement") {
			return nil
		}
		return flow.If(statement.Child("condition"), statement.Child("consequence"), statement.Child("alternative"))
	},
	Operations: []string{"binary_expression", "unary_expression"},
	Unwrap:     func(*node) *node { return nil },
	Calls:      []string{"method_invocation"},
	Arguments:  []string{"argument_list"},
	Effects:    []string{"assignment_expression", "update_expression", "throw_statement", "return_statement"},
	Value:      flow.Literals(nil),
}
