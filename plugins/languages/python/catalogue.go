package python

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

var mutators = []engine.Mutator{
	builtin(pattern.Arithmetic, pattern.Operators("+", "-", "-", "+", "*", "/", "/", "*", "//", "/", "%", "//", "**", "*")),
	builtin(pattern.Bitwise, pattern.Operators("&", "|", "|", "&", "^", "&", "<<", ">>", ">>", "<<")),
	builtin(pattern.Assignment, pattern.Operators(
		"+=", "-=", "-=", "+=", "*=", "/=", "/=", "*=", "//=", "/=", "%=", "//=", "**=", "*=",
		"&=", "|=", "|=", "&=", "^=", "&=", "<<=", ">>=", ">>=", "<<=",
		"+=", "=", "-=", "=", "*=", "=", "/=", "=", "//=", "=", "%=", "=", "&=", "=", "|=", "=", "^=", "=",
	), pattern.Pairs("$A = $B", "$A = None")),
	builtin(pattern.Comparison, pattern.Operators(opposites...)),
	builtin(pattern.Boundary, pattern.Operators(boundaries...)),
	builtin(pattern.Logical, pattern.Operators("and", "or", "or", "and"),
		pattern.Pairs("$A and $B", "$A", "$A and $B", "$B", "$A or $B", "$A", "$A or $B", "$B")),
	builtin(pattern.Negation, pattern.Pairs("not $A", "$A", "-$A", "$A", "~$A", "$A")),
	pattern.Coded(name, pattern.Condition, "if ready:", "if False:"),
	builtin(pattern.Boolean, pattern.Pairs("True", "False", "False", "True")),
	pattern.Coded(name, pattern.Number, "18", "19"),
	builtin(pattern.ReturnValue, pattern.Pairs("return $A", "return None", "yield $A", "yield None")),
	pattern.Coded(name, pattern.RemoveStatement, "cache.clear()", "pass"),
	builtin(pattern.LoopControl, pattern.Pairs("break", "continue", "continue", "break")),
	builtin(pattern.ErrorCheck, pattern.Pairs("raise $E", "", "raise $E from $CAUSE", "", "raise", "")),
	builtin(pattern.SwapCall,
		swaps("", "min", "max", "any", "all"),
		swaps("math.", "floor", "ceil"),
		swaps("$S.", "lower", "upper", "lstrip", "rstrip", "ljust", "rjust", "startswith", "endswith",
			"removeprefix", "removesuffix", "partition", "rpartition"),
		pattern.Pairs(
			"$S.find($$$A)", "$S.rfind($$$A)", "$S.rfind($$$A)", "$S.find($$$A)", "$S.rindex($$$A)", "$S.index($$$A)",
			"$S.split($A, $N)", "$S.rsplit($A, $N)", "$S.rsplit($A, $N)", "$S.split($A, $N)",
			"$S.split($$$A, maxsplit=$N)", "$S.rsplit($$$A, maxsplit=$N)", "$S.rsplit($$$A, maxsplit=$N)", "$S.split($$$A, maxsplit=$N)",
			"copy.deepcopy($A)", "copy.copy($A)",
		)),
	builtin(pattern.UnwrapCall, pattern.Pairs(
		"abs($A)", "$A", "round($A, $$$B)", "$A", "sorted($A, $$$B)", "$A", "reversed($A)", "$A", "int($A)", "$A",
		"deepcopy($A)", "$A", "$A.copy()", "$A", "$A.strip($$$B)", "$A", "$A.casefold()", "$A",
	)),
	builtin(pattern.Collection, pattern.Pairs("[$A, $$$B]", "[]", "{$A, $$$B}", "set()")),
	builtin(pattern.Fallback, pattern.Pairs(
		"$A.get($KEY, $DEFAULT)", "$A.get($KEY)", "getattr($A, $NAME, $DEFAULT)", "getattr($A, $NAME)", "next($A, $DEFAULT)", "next($A)",
	)),
	builtin(pattern.NullArgument, pattern.Pairs(
		"$F($$$A, $X, $$$B)", "$F($$$A, None, $$$B)", "$F($$$A, $KEY=$X, $$$B)", "$F($$$A, $KEY=None, $$$B)",
	)),
	builtin(pattern.DropArgument, pattern.Pairs(
		"$F($$$A, $KEY=$X, $$$B)", "$F($$$A, $$$B)", "$F($$$A, $LAST)", "$F($$$A)",
		"$F($$$A, *$X, $$$B)", "$F($$$A, $$$B)", "$F($$$A, **$X, $$$B)", "$F($$$A, $$$B)",
	)),
	pattern.Coded(name, pattern.String, `"total"`, `""`),
}

// These are pairs of an operator and what it becomes.
var (
	opposites = []string{
		"==", "!=", "!=", "==", "<", ">=", "<=", ">", ">", "<=", ">=", "<",
		"is", "is not", "is not", "is", "in", "not in", "not in", "in",
	}
	boundaries = []string{"<", "<=", "<=", "<", ">", ">=", ">=", ">"}
)

func builtin(kind pattern.Name, rules ...[]engine.Rule) engine.Mutator {
	return pattern.Builtin(name, kind, slices.Concat(rules...)...)
}

// swaps returns the rules that turn each function of a pair into the other.
func swaps(owner string, pairs ...string) []engine.Rule {
	var rules []engine.Rule
	for pair := range slices.Chunk(pairs, 2) {
		one, other := owner+pair[0]+"($$$A)", owner+pair[1]+"($$$A)"
		rules = append(rules, pattern.Pairs(one, other, other, one)...)
	}
	return rules
}
