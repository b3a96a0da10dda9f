package pattern

import (
	"slices"
	"strings"
	"sync"
)

// A Dialect describes one language. It is safe for concurrent use.
type Dialect struct {
	// Parse returns the tree of one expression or, failing that, one statement,
	// without a Parent. Holes reach it as identifiers.
	Parse func(code string) (*Node, error)
	// Sigil starts a variable: "$" in PHP.
	Sigil string
	// Reserved are names that look like holes and are not, such as "$GLOBALS".
	Reserved []string
	// Verbatim are the kinds that match by their text, such as strings.
	Verbatim []string

	// Expression reports whether $NAME may stand for a node. A hole in the place of
	// a name, as in "a.$NAME", also stands for any node of that name's kind.
	Expression func(*Node) bool
	// Statement reports whether a node is a statement.
	Statement func(*Node) bool
	// Removed returns what takes the place of a removed statement, such as "pass".
	// It is nil where that is nothing.
	Removed func(statement *Node) string

	// Levels are those of the operators, loosest first. Calls, indexing and member
	// access come last. What is not listed never needs parentheses.
	Levels []Level
	// Parenthesize asks for parentheses that Levels can't express, when node takes
	// the place of slot. Either may belong to a pattern, and slot.Parent may be nil.
	// It may be nil.
	Parenthesize func(slot, node *Node) bool
	// LineBound says that a line break outside brackets ends a statement.
	LineBound bool

	ranks     map[string]int
	rankOnce  sync.Once
	templates sync.Map
}

// A Level is a set of operators that bind equally tightly.
type Level struct {
	Side Side
	// Of has kinds, or a kind and its Operator with a space between.
	Of []string
}

// A Side is where an operand of the same level may stand without parentheses.
type Side int

const (
	// Left is for "a - b - c" and for postfix operators.
	Left Side = iota
	// Right is for "a = b = c" and for prefix operators.
	Right
	// Neither is for operators that don't chain, or that mean something else when they do.
	Neither
	// Bare is for what needs parentheses even as an argument, such as "a, b".
	Bare
)

// rank returns the index of a node's level, or len(Levels).
func (d *Dialect) rank(n *Node) int {
	d.rankOnce.Do(func() {
		d.ranks = map[string]int{}
		for i, level := range d.Levels {
			for _, key := range level.Of {
				d.ranks[key] = i
			}
		}
	})
	if rank, ok := d.ranks[n.Kind+" "+n.Operator()]; ok {
		return rank
	}
	if rank, ok := d.ranks[n.Kind]; ok {
		return rank
	}
	return len(d.Levels)
}

// Level returns the index and the side of a node's level, if it has one.
func (d *Dialect) Level(n *Node) (rank int, side Side, listed bool) {
	if rank = d.rank(n); rank == len(d.Levels) {
		return rank, Neither, false
	}
	return rank, d.Levels[rank].Side, true
}

// NeedsParentheses reports whether node would lose its meaning, or change that
// of its surroundings, if it took the place of slot as it is.
func (d *Dialect) NeedsParentheses(slot, node *Node) bool {
	if d.Parenthesize != nil && d.Parenthesize(slot, node) {
		return true
	}
	inner, parent := d.rank(node), slot.Parent
	if inner == len(d.Levels) || parent == nil || inner >= d.rank(slot) {
		return false
	}
	outer := d.rank(parent)
	if outer == len(d.Levels) || bracketed(slot) {
		alone := len(parent.Children) == 3 && parent.Operator() == "(" && d.Expression(parent)
		return d.Levels[inner].Side == Bare && !alone
	}
	if inner != outer {
		return inner < outer
	}
	side := d.Levels[outer].Side
	chains := side == Left && slot.Start == parent.Start || side == Right && slot.End == parent.End
	return !chains
}

// bracketed reports whether a node stands between brackets of its parent's.
func bracketed(n *Node) bool {
	depth := 0
	for _, sibling := range n.Parent.Children[:slices.Index(n.Parent.Children, n)] {
		depth += nesting(sibling)
	}
	return depth > 0
}

// nesting is 1 for an opening bracket and -1 for a closing one.
func nesting(n *Node) int {
	switch {
	case !n.Token:
		return 0
	case n.Is("(", "[", "{", "${"):
		return 1
	case n.Is(")", "]", "}"):
		return -1
	}
	return 0
}

// breaksLine reports whether a node goes on past a line's end outside its own brackets.
func (d *Dialect) breaksLine(n *Node) bool {
	if !strings.Contains(n.Text, "\n") {
		return false
	}
	breaks, depth, end := false, 0, n.Start
	n.Walk(func(below *Node) bool {
		if !d.atomic(below) {
			return true
		}
		if gap := n.Slice(end, below.Start); depth == 0 && strings.Contains(gap, "\n") && !strings.Contains(gap, `\`) {
			breaks = true
		}
		depth, end = depth+nesting(below), below.End
		return false
	})
	return breaks
}

func (d *Dialect) atomic(n *Node) bool {
	return len(n.Children) == 0 || n.Is(d.Verbatim...)
}

// StatementOf returns the statement that a node is, or that holds nothing but
// the node. Otherwise it returns nil.
func (d *Dialect) StatementOf(n *Node) *Node {
	switch {
	case d.Statement(n):
		return n
	case n.Parent != nil && d.Statement(n.Parent) && len(n.Parent.parts()) == 1:
		return n.Parent
	}
	return nil
}
