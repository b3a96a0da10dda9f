package pattern

import (
	"strings"
	"unicode/utf8"
)

// rewrite puts a replacement, or nothing, in the place of the matched node. It
// fails where a statement would have to stand inside an expression.
func (m *matching) rewrite(n *Node, replace *template) (Change, bool) {
	if replace == nil || m.Statement(replace.root) || m.Statement(n) {
		statement := m.StatementOf(n)
		if statement == nil {
			return Change{}, false
		}
		return Change{Node: statement, Text: m.statement(statement, replace)}, true
	}
	text, result := m.render(n, replace), replace.root
	if h, ok := replace.holes[result]; ok && len(m.captures[h.name]) == 1 {
		result = m.captures[h.name][0]
	}
	if m.NeedsParentheses(n, result) {
		text = "(" + text + ")"
	}
	return Change{Node: n, Text: apart(n, text)}, true
}

func (m *matching) statement(n *Node, replace *template) string {
	text := ""
	if replace != nil {
		text = m.render(n, replace)
	}
	switch {
	case text == "" && m.Removed != nil:
		return apart(n, m.Removed(n))
	case text == "":
		return ""
	}
	// An expression that is made a statement ends as the language's statements do.
	ends := n.terminated() || replace.root.terminated() || m.Sigil != "" && !m.Statement(replace.root)
	if ends && !strings.HasSuffix(text, ";") {
		text += ";"
	}
	return apart(n, text)
}

// A piece is a leaf of a template that has text, and the gap before it.
type piece struct {
	leaf *Node
	// key is the same for the same token or hole in two templates.
	key, gap string
}

// pieces leaves out each empty list, and one of the commas around it.
func (m *matching) pieces(t *template) []piece {
	var pieces []piece
	var carried *string
	for i, leaf := range t.leaves {
		next := piece{leaf: leaf, key: leaf.Text}
		if i > 0 {
			next.gap = t.root.Slice(t.leaves[i-1].End, leaf.Start)
		}
		if carried != nil && (strings.Contains(next.gap, ",") || !strings.Contains(*carried, ",")) {
			next.gap = *carried
		}
		carried = nil
		if h, ok := t.holes[leaf]; ok {
			if next.key = h.String(); len(m.captures[h.name]) == 0 {
				carried = &next.gap
				continue
			}
		}
		pieces = append(pieces, next)
	}
	return pieces
}

// render writes a replacement out. Where it is laid out as the match is, the
// source's own spaces, line breaks and comments are kept.
func (m *matching) render(n *Node, replace *template) string {
	before, after := m.pieces(m.template), m.pieces(replace)
	twins := align(before, after)
	text, depth := "", 0
	for i, next := range after {
		gap := next.gap
		if strings.Contains(gap, "\n") {
			gap = strings.ReplaceAll(gap, "\n", "\n"+indentation(n))
		}
		if twin := twins[i]; i > 0 && twin > 0 && twins[i-1] == twin-1 && before[twin].gap == next.gap {
			left, right := m.places[before[twin-1].leaf], m.places[before[twin].leaf]
			own := n.Slice(left[len(left)-1].End, right[0].Start)
			// A trailing comma belongs to its own kind of bracket.
			if before[twin].key == next.key || strings.Contains(own, ",") == strings.Contains(gap, ",") {
				gap = own
			}
		}
		text = join(text+gap, m.fill(n, replace, next.leaf, depth))
		depth += nesting(next.leaf)
	}
	return text
}

// fill returns the text for one leaf of a replacement, which is inside so many brackets.
func (m *matching) fill(n *Node, replace *template, leaf *Node, depth int) string {
	h, ok := replace.holes[leaf]
	if !ok {
		return leaf.Text
	}
	nodes := m.captures[h.name]
	first := nodes[0]
	if len(nodes) > 1 {
		return first.Parent.Slice(first.Start, nodes[len(nodes)-1].End)
	}
	exposed := m.LineBound && depth == 0 && m.breaksLine(first) && !m.breaksLine(n)
	if !h.list && (exposed || leaf != replace.root && m.NeedsParentheses(leaf, first)) {
		return "(" + first.Text + ")"
	}
	return first.Text
}

// align gives, for each piece after, the index of its counterpart before, or -1.
func align(before, after []piece) []int {
	twins := make([]int, len(after))
	for i := range twins {
		twins[i] = -1
	}
	head := 0
	for ; head < min(len(before), len(after)) && (len(before) == len(after) || before[head].key == after[head].key); head++ {
		twins[head] = head
	}
	for b, a := len(before)-1, len(after)-1; min(b, a) >= head && before[b].key == after[a].key; b, a = b-1, a-1 {
		twins[a] = b
	}
	return twins
}

// indentation returns that of the line on which a node starts.
func indentation(n *Node) string {
	root := n.root()
	line := root.Slice(root.Start, n.Start)
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// apart adds the spaces that keep a node's new text from merging with its neighbours.
func apart(n *Node, text string) string {
	root := n.root()
	if merges(root.Slice(root.Start, n.Start), text) {
		text = " " + text
	}
	if merges(text, root.Slice(n.End, root.End)) {
		text += " "
	}
	return text
}

func join(left, right string) string {
	if merges(left, right) {
		return left + " " + right
	}
	return left + right
}

// merges reports whether two texts, side by side, would make one token of two.
func merges(left, right string) bool {
	if left == "" || right == "" {
		return false
	}
	a, b := left[len(left)-1], right[0]
	switch string([]byte{a, b}) {
	case "++", "--", "**", "//", "/*", "&&", "&^", "<-", "<<", "..":
		return true
	}
	number := strings.TrimRight(left, "0123456789")
	endsInNumber := number != left && (number == "" || !isWord(number[len(number)-1]))
	return isWord(a) && isWord(b) || endsInNumber && b == '.' || a == '.' && '0' <= b && b <= '9'
}

func isWord(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
