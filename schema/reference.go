package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A referent is what the first steps of a reference name.
type referent struct {
	path []string
	result
}

func (e *evaluator) lookUp(traversal hcl.Traversal, in scope) (referent, bool) {
	root, at := traversal.RootName(), traversal.SourceRange()
	found := referent{path: []string{root}}
	if global, ok := e.globals[root]; ok {
		found.value = global
		if name, ok := stepName(traversal, 1); ok && root == "run" {
			found.inputs = []string{"run." + name}
		}
		return found, true
	}
	steps, form := 2, root+".NAME"
	switch kinds := e.kinds[root]; {
	case root == "each" && in.each == nil:
		e.fail(at, "No each here", "each.key and each.value exist only in the fields of a block with for_each.")
		return found, false
	case root == "each":
		found.result = *in.each
		return found, true
	case root == "var" || root == "local":
	case kinds == nil:
		roots := slices.Concat(slices.Collect(maps.Keys(e.kinds)), slices.Collect(maps.Keys(e.globals)), []string{"var", "local", "each"})
		e.fail(at, "Unknown name", "There is no %q. If it is text, put it in quotes. %s", root, suggest(root, roots))
		return found, false
	case kinds[""] == nil:
		steps, form = 3, root+".KIND.NAME"
	}
	for i := 1; i < steps; i++ {
		name, ok := stepName(traversal, i)
		if !ok {
			e.fail(at, "Incomplete reference", "Write %s. %s", form, suggest("", e.addressesUnder(root, in.file)))
			return found, false
		}
		found.path = append(found.path, name)
	}

	wanted := key{address: strings.Join(found.path, ".")}
	if root == "local" {
		wanted.file = in.file
	}
	d := e.byKey[wanted]
	if d == nil {
		if !e.broken[wanted.address] {
			e.fail(at, "Unknown reference", "%s is not declared. %s", wanted.address, suggest(wanted.address, e.addressesUnder(root, in.file)))
		}
		return found, false
	}
	found.result = e.evaluate(d, at)
	if name, _ := stepName(traversal, steps); d.kind != nil && d.kind.hasOutput(name) {
		// An output is unknown whether or not its block has errors.
		found.failed = found.value.Type() == cty.DynamicPseudoType
	}
	return found, true
}

func (e *evaluator) addressesUnder(root string, from *file) (addresses []string) {
	for at := range e.byKey {
		if strings.HasPrefix(at.address, root+".") && (at.file == nil || at.file == from) {
			addresses = append(addresses, at.address)
		}
	}
	return addresses
}

// stepName reads one step of a reference, written .name or ["name"].
func stepName(traversal hcl.Traversal, i int) (string, bool) {
	if i < len(traversal) {
		switch step := traversal[i].(type) {
		case hcl.TraverseAttr:
			return step.Name, true
		case hcl.TraverseIndex:
			return knownText(step.Key)
		}
	}
	return "", false
}

// A namespace holds the values that one expression refers to. Each member is a
// cty.Value or a namespace.
type namespace map[string]any

func (n namespace) set(path []string, value cty.Value) {
	if len(path) == 1 {
		n[path[0]] = value
		return
	}
	inner, ok := n[path[0]].(namespace)
	if !ok {
		inner = namespace{}
		n[path[0]] = inner
	}
	inner.set(path[1:], value)
}

func (n namespace) values() map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, member := range n {
		switch member := member.(type) {
		case namespace:
			values[name] = cty.ObjectVal(member.values())
		case cty.Value:
			values[name] = member
		}
	}
	return values
}
