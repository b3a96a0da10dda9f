package php

import (
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

var catalogue = []engine.Mutator{
	pattern.Builtin(name, pattern.Arithmetic, pattern.Operators("+", "-", "-", "+", "*", "/", "/", "*", "%", "*", "**", "*")...),
	pattern.Builtin(name, pattern.Bitwise, pattern.Operators("&", "|", "|", "&", "^", "&", "<<", ">>", ">>", "<<")...),
	pattern.Builtin(name, pattern.Assignment, pattern.Operators(
		"+=", "-=", "-=", "+=", "*=", "/=", "/=", "*=", "%=", "*=", "**=", "*=", ".=", "=",
		"&=", "|=", "|=", "&=", "^=", "&=", "<<=", ">>=", ">>=", "<<=",
	)...),
	pattern.Builtin(name, pattern.Increment, pattern.Pairs("$A++", "$A--", "$A--", "$A++", "++$A", "--$A", "--$A", "++$A")...),
	pattern.Builtin(name, pattern.Comparison, slices.Concat(
		pattern.Operators("===", "!==", "!==", "===", "==", "!=", "!=", "==", "<>", "==", "<", ">=", "<=", ">", ">", "<=", ">=", "<"),
		pattern.Pairs("$A <=> $B", "$B <=> $A", "$A instanceof $B", "!($A instanceof $B)"),
	)...),
	pattern.Builtin(name, pattern.Boundary, pattern.Operators("<", "<=", "<=", "<", ">", ">=", ">=", ">")...),
	pattern.Builtin(name, pattern.Logical, pattern.Operators("&&", "||", "||", "&&", "and", "or", "or", "and", "xor", "or")...),
	pattern.Builtin(name, pattern.Negation, pattern.Pairs("!$A", "$A", "-$A", "$A", "~$A", "$A")...),
	pattern.Coded(name, pattern.Condition, "if ($open)", "if (true)"),
	pattern.Coded(name, pattern.Boolean, "true", "false"),
	pattern.Coded(name, pattern.Number, "10", "11"),
	pattern.Coded(name, pattern.ReturnValue, "return $total;", "return 0;"),
	pattern.Coded(name, pattern.RemoveStatement, "$cart->save();", ""),
	pattern.Builtin(name, pattern.LoopControl, pattern.Pairs("break;", "continue;", "continue;", "break;")...),
	pattern.Builtin(name, pattern.ErrorCheck, pattern.Pairs("throw $ERROR", "")...),
	pattern.Builtin(name, pattern.SwapCall, swaps(
		"min", "max", "floor", "ceil", "strtolower", "strtoupper", "mb_strtolower", "mb_strtoupper", "ucfirst", "lcfirst",
		"ltrim", "rtrim", "strpos", "strrpos", "str_starts_with", "str_ends_with", "array_shift", "array_pop",
		"array_unshift", "array_push", "array_key_first", "array_key_last", "reset", "end",
		"sort", "rsort", "asort", "arsort", "ksort", "krsort", "array_any", "array_all",
	)...),
	pattern.Builtin(name, pattern.UnwrapCall, slices.Concat(
		calls("%s($A, $$$REST)", "$A",
			"trim", "ltrim", "rtrim", "strtolower", "strtoupper", "mb_strtolower", "mb_strtoupper", "ucfirst", "lcfirst", "ucwords",
			"strrev", "substr", "mb_substr", "str_pad", "htmlspecialchars", "preg_quote", "abs", "round", "floor", "ceil",
			"array_values", "array_unique", "array_filter", "array_reverse", "array_slice", "array_merge", "array_diff", "array_intersect"),
		calls("%s($FROM, $TO, $A)", "$A", "str_replace", "str_ireplace", "preg_replace"),
		calls("%s($FUNCTION, $A)", "$A", "array_map"),
		pattern.Pairs("(int) $A", "$A", "(float) $A", "$A", "(string) $A", "$A", "(bool) $A", "$A", "(array) $A", "$A", "clone $A", "$A"),
	)...),
	pattern.Coded(name, pattern.Collection, "[1, 2]", "[]"),
	pattern.Builtin(name, pattern.Fallback, pattern.Pairs(
		"$A ?? $B", "$A", "$A ?? $B", "$B", "$A ?: $B", "$A", "$A ??= $B", "$A = $B",
		"$A?->$NAME", "$A->$NAME", "$A?->$NAME($$$ARGS)", "$A->$NAME($$$ARGS)",
	)...),
	pattern.Coded(name, pattern.NullArgument, "send($to, $body)", "send(null, $body)"),
	pattern.Coded(name, pattern.DropArgument, "round($price, 2)", "round($price)"),
	pattern.Coded(name, pattern.String, "'paid'", "''"),
}

// calls returns a rule for each function, called with and without a leading backslash.
func calls(match, replace string, functions ...string) []engine.Rule {
	var rules []engine.Rule
	for _, function := range functions {
		rules = append(rules, pattern.Pairs(fmt.Sprintf(match, function), replace, `\`+fmt.Sprintf(match, function), replace)...)
	}
	return rules
}

// swaps returns rules that call each function of a pair in the other's place.
func swaps(pairs ...string) []engine.Rule {
	var rules []engine.Rule
	for _, prefix := range []string{"", `\`} {
		for i, function := range pairs {
			rules = append(rules, engine.Rule{Match: prefix + function + "($$$ARGS)", Replace: prefix + pairs[i^1] + "($$$ARGS)"})
		}
	}
	return rules
}
