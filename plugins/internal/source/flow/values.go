package flow

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A function knows where its variables are mentioned.
type function struct {
	*node
	opaque   bool
	mentions map[string][]*node
}

// functionOf returns the function around a node. It is nil outside any, and for one that can't be followed.
func (a *Analysis) functionOf(n *node) *function {
	around := n.Inside(a.Functions...)
	if around == nil {
		return nil
	}
	found := a.functions[around]
	if found == nil {
		found = &function{node: around, opaque: a.Opaque.MatchString(around.Text), mentions: map[string][]*node{}}
		for below := range around.All() {
			if below.Is(a.Names...) {
				found.mentions[below.Text] = append(found.mentions[below.Text], below)
			}
		}
		a.functions[around] = found
	}
	if found.opaque {
		return nil
	}
	return found
}

// isPrivate reports whether a node is a local variable that only its function's own statements can reach, so far.
func (a *Analysis) isPrivate(n *node) bool {
	in := a.functionOf(n)
	if in == nil || !n.Is(a.Names...) {
		return false
	}
	local, inLoop := false, n.Inside(a.Loops...) != nil
	for _, mention := range in.mentions[n.Text] {
		if mention.Inside(a.Functions...) != in.node || (inLoop || mention.Start <= n.Start) && a.escapes(mention) {
			return false
		}
		scope, _ := a.Declares(mention)
		local = local || scope != nil && contains(scope, n)
	}
	return local
}

func (a *Analysis) escapes(mention *node) bool { return a.Escapes != nil && a.Escapes(mention) }

func (a *Analysis) isTarget(n *node) bool {
	return slices.Contains(a.Targets, n.Parent.Kind) || slices.Contains(a.Targets, n.Parent.Kind+" "+n.Field)
}

// isWritten reports whether a mention may change its variable.
func (a *Analysis) isWritten(mention *node) bool {
	for at := mention; at.Parent != nil && !a.Dialect.Statement(at) && !at.Is(a.Calls...) && !at.Is(a.Operations...); at = at.Parent {
		if a.isTarget(at) {
			return true
		}
	}
	return false
}

// ValueOf says what is known of an expression.
func (a *Analysis) ValueOf(n *node) Value {
	n = a.Bare(n)
	value := a.Value(n)
	switch operator, left, right := a.operation(n); {
	case a.isLength(n):
		value.Sort, value.Natural = Integer, true
	case value.Sort != Unknown || value.Safe:
	case a.isPrivate(n):
		return Value{Sort: a.declaredSort(n), Safe: true}
	case operator == "-" && left == nil && a.ValueOf(right).Sort.IsNumber():
		if value = a.ValueOf(right); value.Constant != "" {
			value.Constant = "-" + value.Constant
		}
		value.Natural = false
	case (operator == "+" || operator == "-" || operator == "*") && left != nil && a.ValueOf(right).Sort.IsNumber() && a.ValueOf(left).Sort.IsNumber():
		// PHP turns an integer that overflows into a float.
		value.Sort = Real
	}
	return value
}

// declaredSort is that of a private variable which still has the value that it was declared with.
func (a *Analysis) declaredSort(use *node) Sort {
	mentions := a.functionOf(use).mentions[use.Text]
	inLoop := use.Inside(a.Loops...) != nil
	if slices.ContainsFunc(mentions[1:], func(mention *node) bool { return (inLoop || mention.Start < use.Start) && a.isWritten(mention) }) {
		return Unknown
	}
	if scope, sort := a.Declares(mentions[0]); scope != nil && contains(scope, use) {
		return sort
	}
	return Unknown
}

// number returns a constant's value, if no type of number would round it.
func (v Value) number() (float64, bool) {
	// Languages disagree on what a leading zero means.
	if digits := strings.TrimLeft(v.Constant, "-"); !v.Sort.IsNumber() || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(v.Constant, "_", ""), 64)
	return number, err == nil && math.Abs(number) < 1<<20 && number*4 == math.Trunc(number*4)
}

var synonyms = map[string]string{"and": "&&", "or": "||", "not": "!", "<>": "!="}

// operation returns an operator in C's spelling, and its operands. A unary one has no left.
func (a *Analysis) operation(n *node) (operator string, left, right *node) {
	switch parts := n.Children; {
	case !n.Is(a.Operations...):
	case len(parts) == 2 && parts[0].Token:
		operator, right = parts[0].Kind, parts[1]
	case len(parts) == 3 && parts[1].Token:
		operator, left, right = parts[1].Kind, parts[0], parts[2]
	}
	if usual, found := synonyms[operator]; found {
		operator = usual
	}
	return operator, left, right
}

func isEquality(operator string) bool {
	return slices.Contains([]string{"==", "!=", "===", "!=="}, operator)
}

func isComparison(operator string) bool {
	return isEquality(operator) || slices.Contains([]string{"<", "<=", ">", ">="}, operator)
}

// AreAlike reports whether two values are both numbers, or both strings.
func AreAlike(a, b Value) bool {
	return a.Sort.IsNumber() && b.Sort.IsNumber() || a.Sort == Text && b.Sort == Text
}

// isInert reports whether an expression has no effect and can't fail, with or without a built-in mutant in it.
func (a *Analysis) isInert(n *node) bool {
	if a.ValueOf(n).Safe {
		return true
	}
	operator, left, right := a.operation(a.Bare(n))
	if operator == "" || !a.isInert(right) || left != nil && !a.isInert(left) {
		return false
	}
	y := a.ValueOf(right)
	if left == nil {
		return operator == "!" || operator == "-" && y.Sort.IsNumber()
	}
	switch x := a.ValueOf(left); {
	case slices.Contains([]string{"&&", "||", "is", "is not"}, operator):
		return true
	case isComparison(operator):
		withLiteral := x.Constant != "" || y.Constant != ""
		return AreAlike(x, y) || operator == "===" || operator == "!==" || withLiteral && (a.Coerces || isEquality(operator))
	default:
		return x.Sort.IsNumber() && canNotFail(operator, y)
	}
}

// canNotFail reports whether an operator, and those that mutants put in its place, work on any number and an operand.
func canNotFail(operator string, operand Value) bool {
	divisor, known := operand.number()
	return operand.Sort.IsNumber() && (operator == "+" || operator == "-") || known && divisor >= 2 && (operator == "*" || operator == "/")
}

// changesState reports whether a node itself, short of a call, changes something.
func (a *Analysis) changesState(n *node) bool {
	return n.Is(a.Effects...) || !n.Token && n.Parent != nil && a.isTarget(n) && a.Value(n).Constant == ""
}

// works reports whether running a node may change something.
func (a *Analysis) works(n *node) bool {
	return holds(n, func(below *node) bool { return a.changesState(below) || below.Is(a.Calls...) && !a.isLength(below) })
}

func (a *Analysis) isLength(n *node) bool {
	return n.Is(a.Calls...) && slices.Contains(a.Lengths, strings.TrimPrefix(n.Children[0].Text, `\`))
}

// A store is a statement that gives one variable a value.
type store struct {
	target, value *node
	// operator is "=" for a plain assignment, and ":=" for a declaration.
	operator string
}

func (a *Analysis) storeOf(statement *node) (found store, ok bool) {
	n := a.content(statement)
	fields, isStore := a.Stores[n.Kind]
	if !isStore || len(Fields(n, fields[0])) != 1 {
		return found, false
	}
	found.target, found.operator = n.Child(fields[0]), n.Operator()
	if fields[1] == "" {
		return found, true
	}
	if len(Fields(n, fields[1])) != 1 {
		return found, false
	}
	found.value = n.Child(fields[1])
	if found.operator = n.Children[slices.Index(n.Children, found.value)-1].Kind; n != statement && !a.Dialect.Expression(n) && n.Parent.Operator() != "" && n.Parent.Operator() != ";" {
		// A keyword such as `let` stands before it.
		found.operator = ":="
	}
	return found, true
}
