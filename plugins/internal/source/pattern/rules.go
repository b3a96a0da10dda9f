package pattern

import (
	"fmt"
	"maps"
	"strings"

	"github.com/cupel/cupel/engine"
)

// Rules are the compiled rules of some mutators, and the calls to spare.
type Rules struct {
	dialect *Dialect
	byKind  map[string][]rule
	spared  []*template
}

type rule struct {
	mutator engine.Mutator
	source  engine.Rule
	// replace is nil for a removal.
	match, replace *template
}

// Check rejects a rule that does not parse, or whose replacement uses a name
// that its match does not bind. It serves as a Language's CheckRule.
func (d *Dialect) Check(source engine.Rule) error {
	_, err := d.rule(source)
	return err
}

func (d *Dialect) rule(source engine.Rule) (rule, error) {
	match, err := d.template(source.Match)
	if err != nil {
		return rule{}, err
	}
	bound, err := match.binds()
	if err != nil || strings.TrimSpace(source.Replace) == "" {
		return rule{source: source, match: match}, err
	}
	replace, err := d.template(source.Replace)
	if err != nil {
		return rule{}, err
	}
	for _, leaf := range replace.leaves {
		if h, ok := replace.holes[leaf]; ok && bound[h.name] != h {
			return rule{}, fmt.Errorf("the replacement uses %s, which %q does not bind", h, source.Match)
		}
	}
	if h := replace.holes[replace.root]; h.list && !d.Statement(match.root) {
		return rule{}, fmt.Errorf("%s alone can't take the place of one expression", h)
	}
	return rule{source: source, match: match, replace: replace}, nil
}

// Compile compiles the rules of a search.
func (d *Dialect) Compile(mutators []engine.Mutator, spareCalls []string) (*Rules, error) {
	rules := &Rules{dialect: d, byKind: map[string][]rule{}}
	for _, mutator := range mutators {
		for _, source := range mutator.Rules {
			compiled, err := d.rule(source)
			if err != nil {
				return nil, fmt.Errorf("mutator %s: %w", mutator.Name, err)
			}
			compiled.mutator = mutator
			kind := compiled.match.root.Kind
			rules.byKind[kind] = append(rules.byKind[kind], compiled)
		}
	}
	for _, call := range spareCalls {
		compiled, err := d.rule(engine.Rule{Match: call})
		if err != nil {
			return nil, fmt.Errorf("spare_calls: %w", err)
		}
		rules.spared = append(rules.spared, compiled.match)
	}
	return rules, nil
}

// At returns the changes that the rules make of one node, in the rules' order.
// A rule with $$$NAME may match in several ways, and each is a change.
func (r *Rules) At(n *Node) []Change {
	var changes []Change
	for _, rule := range r.byKind[n.Kind] {
		r.dialect.match(rule.match, n, func(m *matching) {
			change, ok := m.rewrite(n, rule.replace)
			if ok && change.Text != change.Node.Text {
				change.Mutator, change.Rule, change.Captures = rule.mutator, rule.source, maps.Clone(m.captures)
				changes = append(changes, change)
			}
		})
	}
	return changes
}

// Spares reports whether a node is a call to spare, or a statement that only
// makes one. Nothing at or below such a node is to be mutated.
func (r *Rules) Spares(n *Node) bool {
	spared := false
	for _, call := range r.spared {
		r.dialect.match(call, n, func(*matching) { spared = true })
	}
	if spared || len(r.spared) == 0 {
		return spared
	}
	switch parts := n.parts(); {
	case len(parts) == 1 && r.dialect.Statement(n):
		return r.Spares(parts[0])
	case len(parts) == 2 && parts[0].Is("await", "defer", "go"):
		return r.Spares(parts[1])
	}
	return false
}
