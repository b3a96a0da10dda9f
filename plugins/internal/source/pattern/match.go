package pattern

import "slices"

// A matching is the search for the ways in which one node fits one template.
type matching struct {
	*Dialect
	*template
	captures map[string][]*Node
	// places has the source nodes that each leaf of the template stands for.
	places map[*Node][]*Node
}

// match calls found once for each way in which a node fits a template.
func (d *Dialect) match(t *template, n *Node, found func(*matching)) {
	if t.root.Kind != n.Kind {
		return
	}
	m := &matching{Dialect: d, template: t, captures: map[string][]*Node{}, places: map[*Node][]*Node{}}
	m.node(t.root, n, func() { found(m) })
}

func (m *matching) node(want, got *Node, next func()) {
	h, isHole := m.holes[want]
	switch {
	case isHole:
		if !got.Token && (got.Kind == want.Kind || m.Expression(got)) {
			m.bind(want, h, []*Node{got}, next)
		}
	case want.Kind != got.Kind:
	case m.atomic(want):
		if m.same(want, got) {
			m.places[want] = []*Node{got}
			next()
		}
	default:
		m.list(want.parts(), got.parts(), next)
	}
}

func (m *matching) list(want, got []*Node, next func()) {
	if len(want) == 0 {
		if len(got) == 0 {
			next()
		}
		return
	}
	first := want[0]
	if h := m.holes[first]; h.list {
		for count := 0; ; count++ {
			m.bind(first, h, got[:count], func() { m.list(want[1:], got[count:], next) })
			if count == len(got) || got[count].Token || got[count].Field != first.Field {
				return
			}
		}
	}
	if len(got) > 0 && (first.Token || first.Field == got[0].Field) {
		m.node(first, got[0], func() { m.list(want[1:], got[1:], next) })
	}
}

func (m *matching) bind(leaf *Node, h hole, nodes []*Node, next func()) {
	m.places[leaf] = nodes
	if earlier, bound := m.captures[h.name]; bound {
		if slices.EqualFunc(earlier, nodes, m.same) {
			next()
		}
		return
	}
	m.captures[h.name] = nodes
	next()
	delete(m.captures, h.name)
}

// same reports whether two nodes are the same code, whatever their layout.
func (d *Dialect) same(a, b *Node) bool {
	if d.atomic(a) || d.atomic(b) {
		return a.Text == b.Text
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.parts(), b.parts(), d.same)
}
