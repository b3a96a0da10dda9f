// Package flow follows control and values through one function, to find the mutants that
// change nothing and those that change only logging. It knows no parser: a language
// describes its syntax in a [Language].
//
// A mutant is called equivalent only on a proof. That takes declared types at their word, and
// assumes no data race, and that testing a value's truth or comparing it with a literal has no
// effect and no surprise. What holds only for ordinary values gives the mutant a Doubt.
package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

type node = pattern.Node

// A Language describes one. Its lists of strings are kinds of node.
type Language struct {
	Dialect *pattern.Dialect

	// Functions also has what else runs apart from the code around it, such as a comprehension.
	Functions []string
	Loops     []string
	// Blocks hold statements, and Clauses are the parts of a Choice.
	Blocks, Clauses []string
	// Handlers may go on after an exception.
	Handlers []string
	// Exits leave the function, Jumps go elsewhere in it, and Blanks do nothing.
	Exits, Jumps, Blanks []string
	// Choice reads an if, a switch or a conditional expression. It returns nil for any other node.
	Choice func(*node) *Choice
	// Opaque matches the text of a function whose flow or variables can't be followed, as with goto or eval.
	Opaque *regexp.Regexp

	// Operations are the unary and binary expressions.
	Operations []string
	// Unwrap returns what is inside parentheses or an assertion of type, or nil.
	Unwrap func(*node) *node
	// Calls hold their arguments in a child of one of the kinds Arguments, or in children with one for a field.
	Calls, Arguments []string
	// Lengths name the built-in functions that count elements.
	Lengths []string
	// Effects are what changes something, other than calls and Targets.
	Effects []string
	// Value says what is known of a literal or, in a language with types, of any expression.
	Value func(*node) Value
	// Compares reports whether an operator compares two values as it would two numbers. Where
	// it is nil, that is so for two numbers and for two strings.
	Compares func(operator string, a, b Value) bool
	// Coerces says that any value can be put in order with a literal, and matched with a case.
	Coerces bool

	// Names are the mentions of a variable.
	Names []string
	// Targets are the places that are written to: a kind, or a kind and a field with a space between.
	Targets []string
	// Stores has, by kind, the fields of an assignment's target and value. An increment has no value.
	Stores map[string][2]string
	// Declares returns the scope and the sort of the local variable that a mention declares, or nil.
	Declares func(mention *node) (scope *node, sort Sort)
	// Escapes reports whether a mention lets other code reach the variable. It may be nil.
	Escapes func(mention *node) bool
	// Destructors says that a program can see when a variable lets go of an object.
	Destructors bool

	// Judge is for the language's own kinds of equivalent mutant. It may be nil.
	Judge func(*Analysis, pattern.Change) Verdict
}

// A Choice runs the first of its arms whose test holds.
type Choice struct {
	// Head is what runs before the tests.
	Head []*node
	Arms []Arm
	// Conditions says that each test is a condition, and that only its own test leads into an arm.
	Conditions bool
	// Switch says that a break leaves it.
	Switch bool
}

// An Arm without Tests is an else or a default.
type Arm struct {
	// Clause is the node around the arm, where a mutator changes that.
	Clause      *node
	Tests, Body []*node
}

// If returns the Choice of a test and two branches, of which the second may be nil.
func If(test, then, otherwise *node) *Choice {
	choice := &Choice{Conditions: true, Arms: []Arm{{Tests: []*node{test}, Body: []*node{then}}}}
	if otherwise != nil {
		choice.Arms = append(choice.Arms, Arm{Body: []*node{otherwise}})
	}
	return choice
}

// Fields returns a node's children that are held in a field.
func Fields(n *node, field string) []*node {
	return slices.DeleteFunc(n.Named(), func(child *node) bool { return child.Field != field })
}

// A Sort is a built-in type whose operators are known.
type Sort int

// The sorts. Only a Real can be NaN.
const (
	Unknown Sort = iota
	Integer
	Real
	Text
	Truth
)

// IsNumber reports whether the sort is Integer or Real.
func (s Sort) IsNumber() bool { return s == Integer || s == Real }

// A Value is what is known of an expression.
type Value struct {
	Sort Sort
	// Type tells apart the types of one sort, in a language that has several.
	Type any
	// Constant is its value as text, if that is fixed.
	Constant string
	// Natural says that it is never below zero.
	Natural bool
	// Safe says that reading it can't fail, and has no effect.
	Safe bool
}

// Literals returns a Value function for a language whose literals are of some kinds.
func Literals(sorts map[string]Sort) func(*node) Value {
	return func(n *node) Value {
		sort, isLiteral := sorts[n.Kind]
		// A string may have code in it, and a number may be imaginary or big.
		if sort == Text && strings.ContainsAny(n.Text, "{$") || sort.IsNumber() && strings.ContainsAny(n.Text, "jJn") {
			return Value{}
		}
		if !n.Token && isLiteral || n.Text == "[]" || n.Text == "{}" {
			return Value{Sort: sort, Constant: n.Text, Safe: true}
		}
		return Value{}
	}
}
