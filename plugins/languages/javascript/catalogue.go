package javascript

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

var catalogue = []engine.Mutator{
	builtin(pattern.Arithmetic, pattern.Operators("+", "-", "-", "+", "*", "/", "/", "*", "%", "*", "**", "*")),
	builtin(pattern.Bitwise, pattern.Operators("&", "|", "|", "&", "^", "&", "<<", ">>", ">>", "<<", ">>>", "<<"), pattern.Pairs("~$A", "$A")),
	builtin(pattern.Assignment, pattern.Operators(
		"+=", "-=", "+=", "=", "-=", "+=", "*=", "/=", "/=", "*=", "%=", "*=", "**=", "*=", "<<=", ">>=", ">>=", "<<=", ">>>=", "<<=",
		"&=", "|=", "|=", "&=", "^=", "&=", "&&=", "||=", "||=", "&&=", "??=", "&&=")),
	builtin(pattern.Increment, pattern.Pairs("$A++", "$A--", "$A--", "$A++", "++$A", "--$A", "--$A", "++$A")),
	builtin(pattern.Comparison, pattern.Operators("===", "!==", "!==", "===", "==", "!=", "!=", "==", "<", ">=", "<=", ">", ">", "<=", ">=", "<")),
	builtin(pattern.Boundary, pattern.Operators("<", "<=", "<=", "<", ">", ">=", ">=", ">")),
	builtin(pattern.Logical, pattern.Operators("&&", "||", "||", "&&"),
		pattern.Pairs("$A && $B", "$A", "$A && $B", "$B", "$A || $B", "$A", "$A || $B", "$B")),
	builtin(pattern.Negation, pattern.Pairs("!$A", "$A", "-$A", "$A", "+$A", "-$A")),
	pattern.Coded(nodejs.Language, pattern.Condition, "if (ready) start()", "if (true) start()"),
	builtin(pattern.Boolean, pattern.Pairs("true", "false", "false", "true")),
	pattern.Coded(nodejs.Language, pattern.Number, "10", "11"),
	pattern.Coded(nodejs.Language, pattern.ReturnValue, "return total", "return undefined"),
	pattern.Coded(nodejs.Language, pattern.RemoveStatement, "cart.clear();", ""),
	builtin(pattern.LoopControl, pattern.Pairs("break", "continue", "continue", "break")),
	builtin(pattern.ErrorCheck, pattern.Pairs("throw $E", "", "$P.catch($F)", "$P", "Promise.reject($$$A)", "Promise.resolve($$$A)")),
	builtin(pattern.SwapCall, swapped(
		"Math.min", "Math.max", "Math.floor", "Math.ceil",
		"$X.startsWith", "$X.endsWith", "$X.toUpperCase", "$X.toLowerCase", "$X.toLocaleUpperCase", "$X.toLocaleLowerCase",
		"$X.trimStart", "$X.trimEnd", "$X.padStart", "$X.padEnd", "$X.some", "$X.every", "$X.indexOf", "$X.lastIndexOf",
		"$X.pop", "$X.shift", "$X.setFullYear", "$X.setMonth", "$X.setHours", "$X.setMinutes", "$X.setSeconds", "$X.setMilliseconds",
		"$X.setDate", "$X.setTime", "$X.setUTCFullYear", "$X.setUTCMonth", "$X.setUTCHours", "$X.setUTCMinutes",
		"$X.setUTCSeconds", "$X.setUTCMilliseconds",
	), pattern.Pairs(
		"Math.round($A)", "Math.floor($A)", "$X.find($F)", "$X.findLast($F)", "$X.findLast($F)", "$X.find($F)",
		"$X.replaceAll($A, $B)", "$X.replace($A, $B)", "Promise.all($A)", "Promise.race($A)",
	)),
	builtin(pattern.UnwrapCall,
		unwrapped("charAt", "filter", "reverse", "slice", "sort", "substr", "substring", "trim", "toSorted", "toReversed", "flat", "replace", "concat"),
		pattern.Pairs("Math.abs($A)", "$A", "Math.trunc($A)", "$A", "encodeURIComponent($A)", "$A", "decodeURIComponent($A)", "$A", "structuredClone($A)", "$A")),
	builtin(pattern.Collection, pattern.Pairs(
		"[$$$A]", "[]", "[]", "[null]", "{$$$A}", "{}", "new Array($$$A)", "new Array()",
		"[$$$A, ...$X, $$$B]", "[$$$A, $$$B]", "{$$$A, ...$X, $$$B}", "{$$$A, $$$B}")),
	builtin(pattern.Fallback, pattern.Pairs(
		"$A ?? $B", "$A", "$A ?? $B", "$B", "$A?.$B", "$A.$B", "$A?.[$B]", "$A[$B]", "$A?.($$$B)", "$A($$$B)")),
	pattern.Coded(nodejs.Language, pattern.Regex, `/^\d+$/`, `/^\d$/`),
	pattern.Coded(nodejs.Language, pattern.NullArgument, "send(to, text)", "send(null, text)"),
	builtin(pattern.DropArgument, pattern.Pairs("$F($$$A, $X, $Y)", "$F($$$A, $X)", "new $F($$$A, $X, $Y)", "new $F($$$A, $X)")),
	pattern.Coded(nodejs.Language, pattern.String, `"paid"`, `""`),
}

func builtin(name pattern.Name, rules ...[]engine.Rule) engine.Mutator {
	return pattern.Builtin(nodejs.Language, name, slices.Concat(rules...)...)
}

// swapped makes each of a pair of functions call the other.
func swapped(pairs ...string) []engine.Rule {
	var rules []engine.Rule
	for pair := range slices.Chunk(pairs, 2) {
		one, other := pair[0]+"($$$A)", pair[1]+"($$$A)"
		rules = append(rules, pattern.Pairs(one, other, other, one)...)
	}
	return rules
}

func unwrapped(methods ...string) []engine.Rule {
	var rules []engine.Rule
	for _, method := range methods {
		rules = append(rules, engine.Rule{Match: "$X." + method + "($$$A)", Replace: "$X"})
	}
	return rules
}
