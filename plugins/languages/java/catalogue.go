package java

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// The rules take in PIT's default mutators and its stronger set.
var catalogue = []engine.Mutator{
	pattern.Builtin(name, pattern.Arithmetic, pattern.Operators("+", "-", "-", "+", "*", "/", "/", "*", "%", "*")...),
	pattern.Builtin(name, pattern.Bitwise, slices.Concat(
		pattern.Operators("&", "|", "|", "&", "^", "&", "<<", ">>", ">>", "<<", ">>>", "<<"), pattern.Pairs("~$A", "$A"),
	)...),
	pattern.Builtin(name, pattern.Assignment, pattern.Operators(
		"+=", "-=", "-=", "+=", "*=", "/=", "/=", "*=", "%=", "*=", "&=", "|=", "|=", "&=", "^=", "&=", "<<=", ">>=", ">>=", "<<=", ">>>=", "<<=",
	)...),
	pattern.Builtin(name, pattern.Increment, pattern.Pairs("$A++", "$A--", "$A--", "$A++", "++$A", "--$A", "--$A", "++$A")...),
	pattern.Builtin(name, pattern.Comparison, pattern.Operators("==", "!=", "!=", "==", "<", ">=", "<=", ">", ">", "<=", ">=", "<")...),
	pattern.Builtin(name, pattern.Boundary, pattern.Operators("<", "<=", "<=", "<", ">", ">=", ">=", ">")...),
	pattern.Builtin(name, pattern.Logical, slices.Concat(
		pattern.Operators("&&", "||", "||", "&&"), pattern.Pairs("$A && $B", "$A", "$A && $B", "$B", "$A || $B", "$A", "$A || $B", "$B"),
	)...),
	pattern.Builtin(name, pattern.Negation, pattern.Pairs("!$A", "$A", "-$A", "$A")...),
	pattern.Coded(name, pattern.Condition, "if (open) {}", "if (true) {}"),
	pattern.Coded(name, pattern.Boolean, "true", "false"),
	pattern.Coded(name, pattern.Number, "10", "11"),
	pattern.Coded(name, pattern.ReturnValue, "return total;", "return 0;"),
	pattern.Coded(name, pattern.RemoveStatement, "cart.save();", ""),
	pattern.Builtin(name, pattern.LoopControl, pattern.Pairs("break;", "continue;", "continue;", "break;")...),
	pattern.Coded(name, pattern.ErrorCheck, "throw new Refused();", ""),
	pattern.Builtin(name, pattern.SwapCall, pattern.SwappedMethods(
		"min", "max", "floor", "ceil", "anyMatch", "allMatch", "startsWith", "endsWith", "indexOf", "lastIndexOf", "toLowerCase", "toUpperCase",
		"isBefore", "isAfter", "plus", "minus", "plusDays", "minusDays", "getFirst", "getLast", "addFirst", "addLast",
	)...),
	pattern.Builtin(name, pattern.UnwrapCall, slices.Concat(
		pattern.UnwrappedMethods("trim()", "strip()", "toLowerCase($$$B)", "toUpperCase($$$B)", "abs()", "negate()", "filter($B)", "sorted($$$B)", "distinct()", "limit($B)", "skip($B)", "reversed()"),
		pattern.Pairs("Math.abs($A)", "$A", "Math.min($A, $B)", "$A", "Math.min($A, $B)", "$B", "Math.max($A, $B)", "$A", "Math.max($A, $B)", "$B"),
	)...),
	pattern.Builtin(name, pattern.Collection, pattern.Pairs(
		"List.of($A, $$$B)", "List.of()", "Set.of($A, $$$B)", "Set.of()", "Map.of($A, $$$B)", "Map.of()", "Arrays.asList($A, $$$B)", "Arrays.asList()",
	)...),
	pattern.Builtin(name, pattern.Fallback, pattern.Pairs(
		"$A.orElse($B)", "$A.get()", "$A.orElseGet($B)", "$A.get()", "$A.getOrDefault($B, $C)", "$A.get($B)", "Objects.requireNonNullElse($A, $B)", "$A",
	)...),
	pattern.Coded(name, pattern.NullArgument, "send(to, body)", "send(to, null)"),
	pattern.Coded(name, pattern.String, `"paid"`, `""`),
}

type node = pattern.Node

// coded has the mutators that no pattern can say, and the part of loop_control that none can.
var coded = map[pattern.Name]func(*node) []pattern.Change{
	pattern.Boolean:         boolean,
	pattern.Number:          number,
	pattern.String:          text,
	pattern.ReturnValue:     emptyResult,
	pattern.Condition:       condition,
	pattern.LoopControl:     negateLoop,
	pattern.RemoveStatement: remove,
	pattern.ErrorCheck:      removeThrow,
	pattern.NullArgument:    nullArgument,
}
