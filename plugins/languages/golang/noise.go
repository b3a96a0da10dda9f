package golang

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// isNoise reports whether a built-in change is plainly equivalent to the code,
// repeats another mutant, or is of a sort that no test should have to notice.
func isNoise(n node, change pattern.Change) bool {
	if isIncidental(n) {
		return true
	}
	right := n.with(change.Capture("B"))
	switch pattern.Name(change.Mutator.Name) {
	case pattern.Arithmetic, pattern.Bitwise:
		return n.has(types.IsString) || right.Node != nil && isNeutral(n.Operator(), right)
	case pattern.Assignment:
		return change.Rule.Replace != "$A = $B" && (right.has(types.IsString) || isNeutral(strings.TrimSuffix(n.Operator(), "="), right))
	case pattern.Boundary:
		// A length is never below zero, so the comparison is as good as true or false.
		return n.Field == "Cond" && n.Parent.Is("IfStmt") && isNeverNegative(n.child("X")) && right.equals("0") && n.Operator() == ">"
	case pattern.Logical:
		// Of a chain such as a && b && c, one operand goes at a time.
		return change.Rule.Replace == "$B" && n.Child("X").Is("BinaryExpr") && n.Child("X").Operator() == n.Operator()
	case pattern.Boolean:
		return !n.isConstant()
	case pattern.LoopControl:
		// In a switch or select, break and continue often come to the same.
		return (n.Text == "break" || n.Text == "continue") && !n.Inside("ForStmt", "RangeStmt", "CaseClause", "CommClause").Is("ForStmt", "RangeStmt")
	case pattern.NullArgument:
		argument := n.with(change.Capture("X"))
		return !isFunctionCall(n) || !isNilable(argument.typed().Type) || isVariadic(n, argument)
	case pattern.DropArgument:
		argument := n.with(change.Capture("X"))
		return !isVariadic(n, argument) || !isFunctionCall(n) && len(n.children("Args")) < 3
	}
	return false
}

// isNeutral reports whether an operator and its counterpart both leave the left side as it is.
func isNeutral(operator string, right node) bool {
	switch operator {
	case "+", "-", "<<", ">>":
		return right.equals("0")
	case "*", "/":
		return right.equals("1")
	}
	return false
}

func isNeverNegative(n node) bool {
	return n.callee() == "len" || n.callee() == "cap" || n.has(types.IsUnsigned)
}

// isFunctionCall is false for conversions and built-in functions.
func isFunctionCall(call node) bool {
	return call.child("Fun").typed().IsValue()
}

// isVariadic reports whether an argument is one that a call can do without.
func isVariadic(call, argument node) bool {
	signature, ok := call.child("Fun").underlying().(*types.Signature)
	return ok && !call.child("Fun").typed().IsType() && signature.Variadic() && argument.cursor().ParentEdgeIndex() >= signature.Params().Len()-1
}

// hints has the position of an argument that changes speed, or one of whose
// neighbours means the same, by function.
var hints = map[string]int{
	"(*strings.Builder).Grow": 0, "(*bytes.Buffer).Grow": 0, "slices.Grow": 1, "strconv.ParseFloat": 1,
}

// isIncidental reports whether a node lies in a capacity, in a constant key of a
// literal, or in the empty value that is returned beside an error.
func isIncidental(n node) bool {
	for at := n; at.Parent != nil && !dialect.Statement(at.Node); at = at.parent() {
		switch parent := at.parent(); {
		case at.Field == "Key" && parent.Is("KeyValueExpr"):
			return at.isConstant()
		case at.Field == "Args":
			index, callee := at.cursor().ParentEdgeIndex(), parent.callee()
			_, makesMap := parent.underlying().(*types.Map)
			if hint, ok := hints[callee]; ok && hint == index || callee == "make" && (index == 2 || makesMap) {
				return true
			}
		case at.Field == "Results":
			results := parent.children("Results")
			return (at.equals("0") || at.equals(`""`) || at.equals("false")) && isErrorResult(results[len(results)-1])
		}
	}
	return false
}

// repeatsOtherMutant reports whether adding or subtracting one from a number
// does what the boundary mutant of its comparison does, or nothing at all.
func repeatsOtherMutant(n node, change token.Token) bool {
	parent := n.parent()
	if parent.Is("UnaryExpr") && parent.Field == "Args" && parent.equals("-1") {
		// As an argument, -1 says "no limit", and so does -2.
		return change == token.ADD
	}
	if !parent.Is("BinaryExpr") || !parent.has(types.IsBoolean) || !n.has(types.IsInteger) {
		return false
	}
	if n.equals("0") && change == token.SUB && isNeverNegative(parent.child("X")) {
		return true
	}
	boundary, ok := map[string]token.Token{">": token.SUB, "<=": token.SUB, ">=": token.ADD, "<": token.ADD}[parent.Operator()]
	return ok && (boundary == change) == (n.Field == "Y")
}
