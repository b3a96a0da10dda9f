package syntax

import (
	"math"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A Binding says how tightly an operator holds the operands that are its first
// and its last child. Zero means that it has no such operand.
type Binding struct{ Left, Right int }

// Tightest is for an operand that can be no operation, such as an assignment's target.
const Tightest = math.MaxInt

// BindingOf returns an operator's binding by its level in a dialect. An operand is an
// expression at either end of it. The first may also be one of some prefixes.
func BindingOf(dialect *pattern.Dialect, n *pattern.Node, prefixes ...string) Binding {
	rank, side, listed := dialect.Level(n)
	if !listed || n.Token || len(n.Children) < 2 || side == pattern.Bare {
		return Binding{}
	}
	var binding Binding
	if dialect.Expression(n.Children[0]) || n.Children[0].Is(prefixes...) {
		binding.Left = 2*rank + 2
	}
	if dialect.Expression(n.Children[len(n.Children)-1]) {
		binding.Right = 2*rank + 3
		if side == pattern.Right {
			binding.Right -= 2
		}
	}
	return binding
}

// A term is an operator, or with a zero Binding an operand.
type term struct {
	node *pattern.Node
	Binding
	// first and last are the field names of an operator's operands.
	first, last string
}

// A regrouper groups operators again, by their true precedence. It moves the
// nodes that the grammar made, so a tree that was right stays as it is.
type regrouper struct {
	source string
	binds  func(*pattern.Node) Binding
}

// below regroups each operation among some of a node's children, and all below them.
func (r regrouper) below(parent *pattern.Node, children []*pattern.Node) {
	for i, child := range children {
		if r.binds(child) == (Binding{}) {
			r.below(child, child.Children)
			continue
		}
		field := child.Field
		children[i], _ = r.climb(r.flatten(child, nil), 0)
		children[i].Parent, children[i].Field = parent, field
	}
}

// flatten appends the terms of an operation, in the order of the source.
func (r regrouper) flatten(n *pattern.Node, terms []term) []term {
	own, inner := term{node: n, Binding: r.binds(n)}, n.Children
	if own.Left != 0 {
		own.first = inner[0].Field
		terms, inner = r.flatten(inner[0], terms), inner[1:]
	}
	if own.Right == 0 {
		r.below(n, inner)
		return append(terms, own)
	}
	last := inner[len(inner)-1]
	own.last = last.Field
	r.below(n, inner[:len(inner)-1])
	return r.flatten(last, append(terms, own))
}

// climb builds one operand from the first terms, up to an operator that binds
// less tightly than a limit. It returns the terms that are left.
func (r regrouper) climb(terms []term, limit int) (operand *pattern.Node, rest []term) {
	for len(terms) > 0 && (operand == nil || terms[0].Left > limit) {
		next, n := terms[0], terms[0].node
		terms = terms[1:]
		if next.Left != 0 {
			operand.Parent, operand.Field = n, next.first
			n.Children[0], n.Start = operand, operand.Start
		}
		if next.Right != 0 {
			operand, terms = r.climb(terms, next.Right)
			operand.Parent, operand.Field = n, next.last
			n.Children[len(n.Children)-1], n.End = operand, operand.End
		}
		n.Text, operand = r.source[n.Start:n.End], n
	}
	return operand, terms
}
