package javascript

import "slices"

// outermostBodies returns the bodies of the functions that are in no other,
// where a mark at the start is sure to be reached before any of their code.
func outermostBodies(root *node, branches map[*node][]branch, static []*node) []*node {
	var bodies []*node
	root.Walk(func(n *node) bool {
		// A branch may hold a copy of a function, which would run unmarked.
		if slices.ContainsFunc(branches[n], func(b branch) bool { return !slices.Contains([]string{"null", "[]", "{}"}, b.text) }) {
			return false
		}
		// What a compiler expands or hoists takes effect whether its function runs or not.
		if slices.Contains(static, n) || isFunction(n) && slices.ContainsFunc(static, func(code *node) bool { return overlapping(n)(code) && !isAsset(code) }) {
			return false
		}
		// Compilers want nothing before a constructor's call of super.
		if body := n.Child("body"); isFunction(n) && body != nil && body.End > body.Start && !slices.ContainsFunc(body.Named(), callsSuper) {
			bodies = append(bodies, body)
		}
		return !isFunction(n) && !n.Is("ERROR")
	})
	return bodies
}

// afterDirectives returns the child of a block before which a statement can go
// and leave 'use strict' in force. It is nil for what is no block.
func afterDirectives(block *node) *node {
	if !block.Is("statement_block") {
		return nil
	}
	for _, child := range block.Children[1:] {
		if !child.Is("expression_statement") || !child.Children[0].Is("string") {
			return child
		}
	}
	return nil
}
