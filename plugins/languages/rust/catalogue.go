package rust

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// The operators' rules take in all of cargo-mutants'.
var catalogue = []engine.Mutator{
	pattern.Builtin(name, pattern.Arithmetic, pattern.Operators(
		"+", "-", "+", "*", "-", "+", "-", "/", "*", "/", "*", "+", "/", "*", "/", "%", "%", "/", "%", "+",
	)...),
	pattern.Builtin(name, pattern.Bitwise, pattern.Operators("&", "|", "&", "^", "|", "&", "|", "^", "^", "&", "^", "|", "<<", ">>", ">>", "<<")...),
	pattern.Builtin(name, pattern.Assignment, pattern.Operators(
		"+=", "-=", "+=", "*=", "-=", "+=", "-=", "/=", "*=", "/=", "*=", "+=", "/=", "*=", "/=", "%=", "%=", "/=", "%=", "+=",
		"&=", "|=", "&=", "^=", "|=", "&=", "|=", "^=", "^=", "&=", "^=", "|=", "<<=", ">>=", ">>=", "<<=",
	)...),
	pattern.Builtin(name, pattern.Comparison, pattern.Operators("==", "!=", "!=", "==", "<", ">", "<", "==", ">", "<", ">", "==", "<=", ">", ">=", "<")...),
	pattern.Builtin(name, pattern.Boundary, slices.Concat(
		pattern.Operators("<", "<=", "<=", "<", ">", ">=", ">=", ">"), pattern.Pairs("$A..$B", "$A..=$B", "$A..=$B", "$A..$B"),
	)...),
	pattern.Builtin(name, pattern.Logical, pattern.Operators("&&", "||", "||", "&&")...),
	pattern.Builtin(name, pattern.Negation, pattern.Pairs("!$A", "$A", "-$A", "$A")...),
	pattern.Coded(name, pattern.Condition, "if open {}", "if true {}"),
	pattern.Coded(name, pattern.Boolean, "true", "false"),
	pattern.Coded(name, pattern.Number, "10", "11"),
	pattern.Coded(name, pattern.ReturnValue, "fn total(&self) -> u32 { self.sum }", "fn total(&self) -> u32 { 0 }"),
	pattern.Coded(name, pattern.RemoveStatement, "cart.save();", ""),
	pattern.Builtin(name, pattern.LoopControl, pattern.Pairs("break", "continue", "continue", "break")...),
	pattern.Builtin(name, pattern.ErrorCheck, pattern.Pairs("$A?", "let _ = $A;")...),
	pattern.Builtin(name, pattern.SwapCall, pattern.SwappedMethods(
		"min", "max", "floor", "ceil", "any", "all", "first", "last", "is_some", "is_none", "is_ok", "is_err",
		"starts_with", "ends_with", "strip_prefix", "strip_suffix", "trim_start", "trim_end",
		"to_lowercase", "to_uppercase", "to_ascii_lowercase", "to_ascii_uppercase", "push_back", "push_front", "pop_back", "pop_front",
		"checked_add", "checked_sub", "saturating_add", "saturating_sub", "wrapping_add", "wrapping_sub",
	)...),
	pattern.Builtin(name, pattern.UnwrapCall, pattern.UnwrappedMethods(
		"trim()", "trim_start()", "trim_end()", "to_lowercase()", "to_uppercase()", "to_ascii_lowercase()", "to_ascii_uppercase()",
		"abs()", "round()", "floor()", "ceil()", "min($B)", "max($B)", "clamp($B, $C)", "rev()", "filter($B)", "skip($B)", "take($B)",
	)...),
	pattern.Coded(name, pattern.Collection, "vec![1, 2]", "vec![]"),
	pattern.Builtin(name, pattern.Fallback, pattern.Pairs(
		"$A.unwrap_or($B)", "$A.unwrap()", "$A.unwrap_or_else($B)", "$A.unwrap()", "$A.unwrap_or_default()", "$A.unwrap()",
		"$A.or($B)", "$A", "$A.or_else($B)", "$A",
	)...),
	pattern.Coded(name, pattern.NullArgument, "send(to, Some(body))", "send(to, None)"),
	pattern.Coded(name, pattern.DropArgument, "Order { tip, ..base }", "Order { ..base }"),
	pattern.Coded(name, pattern.String, `"paid"`, `""`),
}

type node = pattern.Node

// coded has the mutators that no pattern can say, and the part of loop_control that none can.
func coded(errorValues []string) map[pattern.Name]func(*node) []pattern.Change {
	return map[pattern.Name]func(*node) []pattern.Change{
		pattern.Boolean:         boolean,
		pattern.Number:          number,
		pattern.String:          text,
		pattern.Collection:      collection,
		pattern.ReturnValue:     results{errorValues}.replaceBody,
		pattern.Condition:       condition,
		pattern.LoopControl:     emptyLoop,
		pattern.RemoveStatement: remove,
		pattern.NullArgument:    nullArgument,
		pattern.DropArgument:    dropField,
	}
}
