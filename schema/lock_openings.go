package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Openings has a sentence for each way in which the policy's language lets a repository
// change what a locked block does.
func (p *Policy) Openings() (open []string) {
	add := func(format string, args ...any) {
		if sentence := fmt.Sprintf(format, args...); !slices.Contains(open, sentence) {
			open = append(open, sentence)
		}
	}
	for _, block := range p.Blocks {
		d := p.planned.instances[block.Address].of
		index := slices.IndexFunc(d.layers, func(l layer) bool { return l.lock != nil })
		if index < 0 {
			continue
		}
		held := d.layers[index].lock
		if free := slices.DeleteFunc(slices.Clone(held.except), func(name string) bool { return lockOn(name, d.layers) != nil }); len(free) > 0 {
			add("%s leaves %s to the repository.", d.address, strings.Join(free, ", "))
		}
		needed := p.planned.mentionedBy(d, held.file, held.except)
		if block.Role != RoleReport {
			needed = p.planned.dependencies(d, held, held.file)
		}
		for _, other := range needed {
			named := other.kind != nil && (held.file.knows(other.layers[0].file) || slices.Contains(p.planned.mentionedBy(d, held.file, held.except), other))
			if named && !other.isLockedFor(held.file) {
				add("%s depends on %s, which is not locked.", d.address, other.address)
			}
		}
		for _, other := range p.planned.mentionedBy(d, held.file, held.except) {
			if other.kind == nil && !other.isLockedFor(held.file) && !other.isBoundedFor(held.file) {
				add("%s reads %s, which has no min, max, validation or lock.", d.address, other.address)
			}
		}
		p.planned.walk(d, held.file, held.except, func(node hclsyntax.Node, _ *declaration) {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "env" {
				add("%s reads env(), which a repository can set.", d.address)
			}
		})
		for _, field := range slices.Sorted(maps.Keys(block.Inputs)) {
			for _, input := range block.Inputs[field] {
				if slices.Contains([]string{"run.labels", "run.title", "run.branch"}, input) {
					add("%s.%s reads %s, which a repository can set.", d.address, field, input)
				}
			}
		}
	}
	slices.Sort(open)
	return open
}

func (d *declaration) isLockedFor(shared *file) bool {
	return slices.ContainsFunc(d.layers, func(l layer) bool { return l.lock != nil && shared.knows(l.file) })
}

func (d *declaration) isBoundedFor(shared *file) bool {
	return slices.ContainsFunc(d.layers, func(l layer) bool {
		return shared.knows(l.file) && (l.body.Attributes["min"] != nil || l.body.Attributes["max"] != nil || len(l.body.Blocks) > 0)
	})
}

// Attributes returns the names that follow a dot in a block and in the locals that it
// uses, such as the outputs that a verdict reads. A message is left out, since it decides nothing.
func (p *Policy) Attributes(block *Block) (names []string) {
	p.planned.walk(p.planned.instances[block.Address].of, p.files[len(p.files)-1], []string{"message"}, func(node hclsyntax.Node, _ *declaration) {
		var steps hcl.Traversal
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			steps = node.Traversal
		case *hclsyntax.RelativeTraversalExpr:
			steps = node.Traversal
		}
		for i := range steps {
			if name, ok := stepName(steps, i); ok {
				names = append(names, name)
			}
		}
	})
	return names
}

// Locals returns the text of each local that a block uses, by its address.
func (p *Policy) Locals(block *Block) map[string]string {
	texts := map[string]string{}
	p.planned.walk(p.planned.instances[block.Address].of, p.files[len(p.files)-1], nil, func(_ hclsyntax.Node, named *declaration) {
		if named != nil && named.local != nil {
			at := named.local.Expr.Range()
			texts[named.address] = string(at.SliceBytes(p.Files[at.Filename].Bytes))
		}
	})
	return texts
}
