package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxLists bounds the ways in which one node can match.
const maxLists = 4

var holeSyntax = regexp.MustCompile(`(\$\$)?\$([A-Z][A-Z0-9_]*)\b`)

// A template is a parsed pattern.
type template struct {
	root  *Node
	holes map[*Node]hole
	// leaves are its tokens, names, literals and holes, in order.
	leaves []*Node
}

type hole struct {
	name string
	list bool
}

func (h hole) String() string {
	if h.list {
		return "$$$" + h.name
	}
	return "$" + h.name
}

func (d *Dialect) template(code string) (*template, error) {
	if known, ok := d.templates.Load(code); ok {
		return known.(*template), nil
	}
	trimmed := strings.TrimSpace(code)
	if trimmed == "" {
		return nil, errors.New("the pattern is empty")
	}
	spans := slices.DeleteFunc(holeSyntax.FindAllStringSubmatchIndex(trimmed, -1), func(span []int) bool {
		return slices.Contains(d.Reserved, trimmed[span[0]:span[1]])
	})
	// What looks like a hole inside a string or a longer name is text, so the
	// pattern is parsed again with that left as it was written.
	for {
		parsed, real, err := d.parseWithHoles(trimmed, spans)
		if err != nil {
			return nil, fmt.Errorf("%q does not parse: %w", code, err)
		}
		if len(real) == len(spans) {
			d.templates.Store(code, parsed)
			return parsed, nil
		}
		spans = real
	}
}

// parseWithHoles also returns those of the spans that turned out to be holes.
func (d *Dialect) parseWithHoles(code string, spans [][]int) (*template, [][]int, error) {
	holes := make([]hole, len(spans))
	standIns := map[string]int{}
	var text strings.Builder
	end := 0
	for i, span := range spans {
		holes[i] = hole{name: code[span[4]:span[5]], list: span[2] >= 0}
		standIn := fmt.Sprintf("%scupel_hole_%d_", d.Sigil, i)
		standIns[standIn] = i
		text.WriteString(code[end:span[0]] + standIn)
		end = span[1]
	}
	root, err := d.Parse(text.String() + code[end:])
	if err != nil {
		return nil, nil, err
	}

	parsed := &template{root: root, holes: map[*Node]hole{}}
	var real [][]int
	var visit func(*Node)
	visit = func(n *Node) {
		i, standsIn := standIns[strings.TrimSuffix(n.Text, ";")]
		// A list takes in the node that wraps each element; $NAME is the expression inside it.
		wrapper := len(n.parts()) == 1 && !d.atomic(n)
		switch {
		case standsIn && (holes[i].list || !wrapper):
			parsed.holes[n] = holes[i]
			real = append(real, spans[i])
			parsed.leaves = append(parsed.leaves, n)
		case d.atomic(n):
			parsed.leaves = append(parsed.leaves, n)
		default:
			for _, part := range n.parts() {
				visit(part)
			}
		}
	}
	visit(root)
	return parsed, real, nil
}

// binds returns the holes of a pattern to match, by name.
func (t *template) binds() (map[string]hole, error) {
	if _, bare := t.holes[t.root]; bare {
		return nil, errors.New("a pattern that is only a name would match everything")
	}
	bound, lists := map[string]hole{}, 0
	for _, leaf := range t.leaves {
		h, ok := t.holes[leaf]
		if !ok {
			continue
		}
		if earlier, ok := bound[h.name]; ok && earlier != h {
			return nil, fmt.Errorf("%s and %s can't share a name", earlier, h)
		}
		bound[h.name] = h
		if h.list {
			lists++
		}
	}
	if lists > maxLists {
		return nil, fmt.Errorf("a pattern may have at most %d of $$$NAME", maxLists)
	}
	return bound, nil
}
