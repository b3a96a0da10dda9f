package pattern

import (
	"fmt"
	"iter"
	"slices"
)

// A Node is a piece of syntax. Trees have no comments. They have every other
// token as a leaf, though commas may be left out.
type Node struct {
	// Kind is the parser's name for it. A token's kind is its text.
	Kind string
	// Field is its role in its parent, such as "left". It may be empty.
	Field string
	// Start and End are byte offsets, and Text is the source between them.
	Start, End int
	Text       string
	// Token marks a keyword, an operator or punctuation.
	Token    bool
	Parent   *Node
	Children []*Node
}

// maxDepth bounds the nesting of a file, in which each term of `a + b + c` counts.
// A mutant may repeat all that lies below it, so the work grows with the square of that.
const maxDepth = 1000

// CheckDepth refuses a tree that is nested too deeply to be mutated.
func (n *Node) CheckDepth() error {
	if n.exceeds(maxDepth) {
		return fmt.Errorf("it is nested more than %d levels deep, and has no mutants", maxDepth)
	}
	return nil
}

func (n *Node) exceeds(depth int) bool {
	return depth == 0 || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.exceeds(depth - 1) })
}

// Add appends a child.
func (n *Node) Add(child *Node) {
	child.Parent = n
	n.Children = append(n.Children, child)
}

// Is reports whether the node, which may be nil, is of one of the kinds.
func (n *Node) Is(kinds ...string) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}

// Child returns the first child with a field name, or nil. The node may be nil.
func (n *Node) Child(field string) *Node {
	if n != nil {
		for _, child := range n.Children {
			if child.Field == field {
				return child
			}
		}
	}
	return nil
}

// Named returns the children that are not tokens. The node may be nil.
func (n *Node) Named() []*Node {
	var named []*Node
	if n != nil {
		for _, child := range n.Children {
			if !child.Token {
				named = append(named, child)
			}
		}
	}
	return named
}

// Operator returns the kind of the first token among the children, or "".
func (n *Node) Operator() string {
	for _, child := range n.Children {
		if child.Token {
			return child.Kind
		}
	}
	return ""
}

// Inside returns the nearest ancestor of one of the kinds, or nil.
func (n *Node) Inside(kinds ...string) *Node {
	for above := n.Parent; above != nil; above = above.Parent {
		if above.Is(kinds...) {
			return above
		}
	}
	return nil
}

// Walk visits the node and, where visit returns true, its children in turn.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// All yields the node and all below it, in the order of the source.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		going := true
		n.Walk(func(below *Node) bool {
			going = going && yield(below)
			return going
		})
	}
}

// Slice returns the source between two offsets, which lie within the node.
func (n *Node) Slice(start, end int) string {
	return n.Text[start-n.Start : end-n.Start]
}

func (n *Node) root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// parts returns the children that a match looks at.
func (n *Node) parts() []*Node {
	children := n.Children
	if n.terminated() {
		children = children[:len(children)-1]
	}
	for i, child := range children {
		if child.Kind != "," {
			continue
		}
		parts := append(make([]*Node, 0, len(children)), children[:i]...)
		for _, later := range children[i:] {
			if later.Kind != "," {
				parts = append(parts, later)
			}
		}
		return parts
	}
	return children
}

func (n *Node) terminated() bool {
	return len(n.Children) > 1 && n.Children[len(n.Children)-1].Kind == ";"
}
