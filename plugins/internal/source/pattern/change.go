package pattern

import (
	"strings"

	"github.com/cupel/cupel/engine"
)

// A Change replaces one expression or statement.
type Change struct {
	// Text takes the place of Node, with any parentheses and spaces that it needs there.
	Node *Node
	Text string

	Mutator engine.Mutator
	// Rule and Captures are set for a change that a rule made. Names have no "$".
	Rule     engine.Rule
	Captures map[string][]*Node
}

// Capture returns the node that $NAME stood for, or nil.
func (c Change) Capture(name string) *Node {
	if nodes := c.Captures[name]; len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}

// Edit returns the smallest edit of whole tokens that makes the change.
func (c Change) Edit() (start, end int, replacement string) {
	n, old := c.Node, c.Node.Text
	shorter := min(len(old), len(c.Text))
	head, tail := 0, 0
	for head < shorter && old[head] == c.Text[head] {
		head++
	}
	for tail < shorter-head && old[len(old)-1-tail] == c.Text[len(c.Text)-1-tail] {
		tail++
	}

	// The edit grows to the nearest edges of tokens, and an insertion takes in a neighbour.
	from, to := n.Start+head, n.End-tail
	if from == to && from > n.Start {
		from--
	} else if from == to {
		to++
	}
	start, end = n.Start, n.End
	n.Walk(func(below *Node) bool {
		for _, edge := range [...]int{below.Start, below.End} {
			if edge <= from {
				start = max(start, edge)
			}
			if edge >= to {
				end = min(end, edge)
			}
		}
		return below.Start < to && below.End > from
	})
	between := func(start, end int) string { return c.Text[start-n.Start : len(c.Text)-(n.End-end)] }
	if balanced(n.Slice(start, end)) && balanced(between(start, end)) {
		return start, end, between(start, end)
	}
	whole := n
	n.Walk(func(below *Node) bool {
		around := below.Start <= start && end <= below.End
		if around && balanced(below.Text) && balanced(between(below.Start, below.End)) {
			whole = below
		}
		return around
	})
	return whole.Start, whole.End, between(whole.Start, whole.End)
}

// balanced keeps an edit readable: half a pair of brackets is not.
func balanced(text string) bool {
	for _, pair := range [...]string{"()", "[]", "{}"} {
		if strings.Count(text, pair[:1]) != strings.Count(text, pair[1:]) {
			return false
		}
	}
	return true
}

// Replace is for mutators that are code. It puts a replacement in a node's place
// as a rule would, with $A, $B and so on standing for the given nodes. An empty
// replacement removes a statement. It returns no change where the replacement
// does not parse, does not fit or is the same code.
func (d *Dialect) Replace(n *Node, replacement string, captures ...*Node) []Change {
	m := &matching{Dialect: d, template: &template{}, captures: map[string][]*Node{}}
	for i, capture := range captures {
		m.captures[string(rune('A'+i))] = []*Node{capture}
	}
	var replace *template
	if replacement != "" {
		var err error
		if replace, err = d.template(replacement); err != nil {
			return nil
		}
	}
	change, ok := m.rewrite(n, replace)
	if !ok || change.Text == change.Node.Text {
		return nil
	}
	return []Change{change}
}

// Splice returns the change of a node in which the source between two offsets
// within it is replaced by text.
func Splice(n *Node, start, end int, text string) Change {
	return Change{Node: n, Text: join(join(n.Slice(n.Start, start), text), n.Slice(end, n.End))}
}
