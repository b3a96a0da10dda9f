package golang

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// catalogue has the built-in mutators. Those that need types are in coded, and
// isNoise says which of their changes are not made.
var catalogue = []engine.Mutator{
	rules(pattern.Arithmetic, pattern.Operators("+", "-", "-", "+", "*", "/", "/", "*", "%", "*")),
	rules(pattern.Bitwise, pattern.Operators("&", "|", "|", "&", "^", "&", "&^", "&", "<<", ">>", ">>", "<<"), pattern.Pairs("^$A", "$A")),
	rules(pattern.Assignment,
		pattern.Operators("+=", "-=", "-=", "+=", "*=", "/=", "/=", "*=", "%=", "*="),
		pattern.Operators("&=", "|=", "|=", "&=", "^=", "&=", "&^=", "&=", "<<=", ">>=", ">>=", "<<="),
		pattern.Operators("+=", "=", "-=", "=", "*=", "=", "/=", "=", "%=", "="),
		pattern.Operators("&=", "=", "|=", "=", "^=", "=", "&^=", "=", "<<=", "=", ">>=", "=")),
	rules(pattern.Increment, bothWays("$A++", "$A--")),
	rules(pattern.Comparison, pattern.Operators("==", "!=", "!=", "==", "<", ">=", "<=", ">", ">", "<=", ">=", "<")),
	rules(pattern.Boundary, pattern.Operators("<", "<=", "<=", "<", ">", ">=", ">=", ">")),
	rules(pattern.Logical, pattern.Operators("&&", "||", "||", "&&"),
		pattern.Pairs("$A && $B", "$A", "$A && $B", "$B", "$A || $B", "$A", "$A || $B", "$B")),
	rules(pattern.Negation, pattern.Pairs("!$A", "$A", "-$A", "$A")),
	pattern.Coded(name, pattern.Condition, "if total > limit {", "if true {"),
	rules(pattern.Boolean, bothWays("true", "false")),
	pattern.Coded(name, pattern.Number, "retries := 3", "retries := 4"),
	pattern.Coded(name, pattern.ReturnValue, "return total", "return 0"),
	pattern.Coded(name, pattern.RemoveStatement, "cache.Clear()", ""),
	rules(pattern.LoopControl, bothWays("break", "continue", "break $LABEL", "continue $LABEL")),
	pattern.Coded(name, pattern.ErrorCheck, "if err != nil {", "if false {"),
	rules(pattern.SwapCall, bothWays(
		"min($$$A)", "max($$$A)",
		"math.Min($A, $B)", "math.Max($A, $B)",
		"slices.Min($A)", "slices.Max($A)",
		"math.Floor($A)", "math.Ceil($A)",
		"$P.HasPrefix($A, $B)", "$P.HasSuffix($A, $B)",
		"$P.TrimPrefix($A, $B)", "$P.TrimSuffix($A, $B)",
		"$P.TrimLeft($A, $B)", "$P.TrimRight($A, $B)",
		"$P.ToUpper($A)", "$P.ToLower($A)",
		"$P.Index($A, $B)", "$P.LastIndex($A, $B)",
		"$T.Before($A)", "$T.After($A)")),
	rules(pattern.UnwrapCall, pattern.Pairs(
		"$P.TrimSpace($A)", "$A",
		"$P.Trim($A, $B)", "$A",
		"$P.ReplaceAll($A, $B, $C)", "$A",
		"$P.Clean($A)", "$A",
		"slices.Clone($A)", "$A",
		"maps.Clone($A)", "$A",
		"math.Abs($A)", "$A",
		"math.Round($A)", "$A",
		"$T.UTC()", "$T")),
	pattern.Coded(name, pattern.Collection, `[]string{"a", "b"}`, "[]string{}"),
	rules(pattern.NullArgument, pattern.Pairs("$F($$$A, $X, $$$B)", "$F($$$A, nil, $$$B)")),
	rules(pattern.DropArgument, pattern.Pairs("$F($$$A, $X, $$$B)", "$F($$$A, $$$B)", "$F($$$A, $X...)", "$F($$$A)")),
	pattern.Coded(name, pattern.String, `"not found"`, `""`),
}

func rules(mutator pattern.Name, sets ...[]engine.Rule) engine.Mutator {
	return pattern.Builtin(name, mutator, slices.Concat(sets...)...)
}

// bothWays returns, for each pair, a rule from either one to the other.
func bothWays(pairs ...string) []engine.Rule {
	var all []engine.Rule
	for _, rule := range pattern.Pairs(pairs...) {
		all = append(all, rule, engine.Rule{Match: rule.Replace, Replace: rule.Match})
	}
	return all
}
