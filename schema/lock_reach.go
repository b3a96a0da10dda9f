package schema

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// takenByDefault has the type of block that a stage takes where it leaves a field out.
var takenByDefault = map[string]string{"test": "test", "mutators": "mutator"}

// knows reports whether another file is this one, or one that it imports.
func (f *file) knows(other *file) bool { return f == other || f.imported[other] }

// Knows reports whether a file of the policy is another, or imports it. The names are those of Files.
func (p *Policy) Knows(name, other string) bool {
	index := slices.IndexFunc(p.files, func(f *file) bool { return f.name == name })
	return index >= 0 && slices.ContainsFunc(p.files, func(f *file) bool { return f.name == other && p.files[index].knows(f) })
}

// Admits reports whether a stage may take a block for one of its fields. Under a lock it
// takes only the shared policy's own, since a repository's could decide the result.
func (p *Policy) Admits(stage *Block, field string, block *Block) bool {
	if !stage.Locked {
		return true
	}
	if p.planned == nil || p.planned.instances[stage.Address] == nil {
		return block.Locked
	}
	held := lockOn(field, p.planned.instances[stage.Address].of.layers)
	return held == nil || held.file.knows(p.planned.instances[block.Address].of.layers[0].file)
}

// spreadLocks locks what the locked verdicts and stages depend on. It goes by the text,
// since a lock must be known before its block is evaluated.
func (e *evaluator) spreadLocks() {
	for _, d := range e.declared {
		if d.kind == nil || d.kind.Role == RoleReport || d.kind.Type == "trigger" {
			continue
		}
		for _, layer := range d.layers {
			if layer.lock != nil && layer.lock.through == "" {
				e.spread(d, layer.lock, lock{at: layer.lock.at, file: layer.file, through: d.address})
			}
		}
	}
}

func (e *evaluator) spread(from *declaration, held *lock, origin lock) {
	for _, d := range e.dependencies(from, held, origin.file) {
		last := -1
		for i, layer := range d.layers {
			if origin.file.knows(layer.file) {
				last = i
			}
		}
		// A block that says anything of its own lock, `locked = false` too, is taken at its word.
		if last < 0 || slices.ContainsFunc(d.layers[:last+1], func(l layer) bool { return l.lock != nil || l.body.Attributes["locked"] != nil }) {
			continue
		}
		implied := origin
		implied.except = d.kind.Harmless
		d.layers[last].lock = &implied
		if d.kind.Type != "trigger" {
			e.spread(d, &implied, origin)
		}
	}
}

// dependencies returns the blocks that decide the locked fields of a block, as one file
// sees them. For a stage, the triggers that run it are among them.
func (e *evaluator) dependencies(of *declaration, held *lock, seenBy *file) []*declaration {
	found, set := e.mentionedBy(of, seenBy, held.except), map[string]bool{}
	for _, layer := range of.layers {
		for name := range layer.body.Attributes {
			set[name] = set[name] || seenBy.knows(layer.file)
		}
	}
	for _, d := range e.declared {
		if d.kind == nil || of.kind.Role != RoleStage {
			continue
		}
		for _, field := range of.kind.Fields {
			if takenByDefault[field.Name] == d.kind.Type && !set[field.Name] && !slices.Contains(held.except, field.Name) {
				found = append(found, d)
			}
		}
		if d.kind.Type == "trigger" && slices.Contains(e.mentionedBy(d, seenBy, nil), of) {
			found = append(found, d)
		}
	}
	return slices.DeleteFunc(found, func(d *declaration) bool { return d.kind == nil })
}

// mentionedBy returns the blocks and variables that a block refers to, through locals too.
func (e *evaluator) mentionedBy(d *declaration, seenBy *file, except []string) (found []*declaration) {
	e.walk(d, seenBy, except, func(_ hclsyntax.Node, named *declaration) {
		if named != nil && named.local == nil && !slices.Contains(found, named) {
			found = append(found, named)
		}
	})
	return found
}

// walk visits the syntax of a block and of the locals that it uses, with what each reference names.
func (e *evaluator) walk(d *declaration, seenBy *file, except []string, visit func(hclsyntax.Node, *declaration)) {
	type place struct {
		node hclsyntax.Node
		in   *file
	}
	var queue []place
	for _, layer := range d.layers {
		if !seenBy.knows(layer.file) {
			continue
		}
		for name, attribute := range layer.body.Attributes {
			if !slices.Contains(except, name) {
				queue = append(queue, place{attribute, layer.file})
			}
		}
		for _, section := range layer.body.Blocks {
			if !slices.Contains(except, section.Type) {
				queue = append(queue, place{section, layer.file})
			}
		}
	}
	for seen := map[*declaration]bool{}; len(queue) > 0; queue = queue[1:] {
		in := queue[0].in
		_ = hclsyntax.VisitAll(queue[0].node, func(node hclsyntax.Node) hcl.Diagnostics {
			named := e.named(node, in)
			if visit(node, named); named != nil && named.local != nil && !seen[named] {
				seen[named], queue = true, append(queue, place{named.local, in})
			}
			return nil
		})
	}
}

func (e *evaluator) named(node hclsyntax.Node, in *file) *declaration {
	reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return nil
	}
	wanted := key{address: reference.Traversal.RootName()}
	if wanted.address == "local" {
		wanted.file = in
	}
	for step := 1; step <= 2; step++ {
		name, _ := stepName(reference.Traversal, step)
		if wanted.address += "." + name; e.byKey[wanted] != nil {
			return e.byKey[wanted]
		}
	}
	return nil
}
