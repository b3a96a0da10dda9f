package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A declaration is anything that an expression can name: a block, a variable or a local.
type declaration struct {
	address string
	// kind is nil for a variable or a local.
	kind *Kind
	// layers has the declaring block, then those of importing files that change it.
	layers []layer
	// local is the definition of a local.
	local *hclsyntax.Attribute
}

// A layer is what one file says about a block.
type layer struct {
	file *file
	body *hclsyntax.Body
	at   hcl.Range
	// lock is what this layer fixes for those after it.
	lock *lock
}

func (d *declaration) place() hcl.Range { return d.layers[0].at }
func (d *declaration) name() string     { return d.address[strings.LastIndex(d.address, ".")+1:] }

// A key finds a declaration. Only a local has a file, since it is private to it.
type key struct {
	address string
	file    *file
}

func (e *evaluator) declare(f *file) {
	types := append(slices.Collect(maps.Keys(e.kinds)), "import", "locals", "variable")
	e.checkNames(f.body, "a policy", []string{"required_version"}, types)
	for _, block := range f.body.Blocks {
		switch block.Type {
		case "import":
			e.declareSettings(f, block.Body.Attributes["variables"])
		case "locals":
			e.declareLocals(f, block)
		case "variable":
			e.declareVariable(f, block)
		default:
			e.declareBlock(f, block)
		}
	}
}

func (e *evaluator) declareLocals(f *file, block *hclsyntax.Block) {
	names := slices.Sorted(maps.Keys(block.Body.Attributes))
	e.checkLabels(block)
	e.checkNames(block.Body, "a locals block", names, nil)
	for _, name := range names {
		attribute := block.Body.Attributes[name]
		e.addLayer(key{"local." + name, f}, layer{file: f, at: attribute.NameRange}).local = attribute
	}
}

func (e *evaluator) declareBlock(f *file, block *hclsyntax.Block) {
	kinds := e.kinds[block.Type]
	kind, labels := kinds[""], []string{"NAME"}
	if kind == nil {
		labels = []string{"KIND", "NAME"}
	}
	if kinds == nil || !e.checkLabels(block, labels...) {
		return
	}
	address := block.Type + "." + strings.Join(block.Labels, ".")
	if kind == nil {
		if kind = kinds[block.Labels[0]]; kind == nil {
			e.fail(block.LabelRanges[0], "Unknown kind of "+block.Type, "There is no %s %q. %s", block.Type, block.Labels[0], suggest(block.Labels[0], slices.Collect(maps.Keys(kinds))))
			e.broken[address] = true
			return
		}
	}
	e.checkBody(block.Body, kind)
	e.addLayer(key{address: address}, layer{f, block.Body, block.DefRange(), e.readLock(f, block.Body, kind.names())}).kind = kind
}

// addLayer declares an address, or adds to what an imported file declared.
func (e *evaluator) addLayer(at key, added layer) *declaration {
	d := e.byKey[at]
	if d == nil {
		d = &declaration{address: at.address}
		e.byKey[at], e.declared = d, append(e.declared, d)
	} else if last := d.layers[len(d.layers)-1]; !added.file.imported[last.file] {
		e.fail(added.at, "Duplicate "+at.address, "It is also declared at %s. Rename or remove one of them.", Place(last.at))
		return d
	}
	d.layers = append(d.layers, added)
	return d
}
