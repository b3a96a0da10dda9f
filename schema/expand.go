package schema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// An expansion is the blocks that one declaration stands for.
type expansion struct {
	// keyed says that it has for_each.
	keyed     bool
	instances []*instance
}

// An instance is a block with what it takes to evaluate it again.
type instance struct {
	*Block
	of     *declaration
	key    string
	each   *result
	failed bool
}

func keySuffix(key string) string { return "[" + strconv.Quote(key) + "]" }

// blockValue is what a reference to a block gives: an object, or with for_each
// one for each key.
func (e *evaluator) blockValue(d *declaration) result {
	if !e.resolving {
		e.expanded[d] = e.expand(d)
	}
	expanded := e.expanded[d]
	if expanded == nil {
		return failure
	}
	var out result
	objects := map[string]cty.Value{}
	for _, instance := range expanded.instances {
		objects[instance.key] = e.object(instance)
		out.needs, out.failed = append(out.needs, instance.Address), out.failed || instance.failed
		for _, inputs := range instance.Inputs {
			if slices.Contains(inputs, EnvInput) {
				out.inputs = []string{EnvInput}
			}
		}
	}
	if out.value = objects[""]; expanded.keyed {
		out.value = cty.ObjectVal(objects)
	}
	return out
}

func (e *evaluator) expand(d *declaration) *expansion {
	items, keyed := e.forEach(d)
	if items == nil {
		return nil
	}
	if len(e.blocks)+len(items) > maxBlocks {
		e.fail(d.place(), "Too many blocks", "A policy may have %d blocks, with every instance of for_each counted.", maxBlocks)
		return nil
	}
	expanded := &expansion{keyed: keyed}
	for _, key := range slices.Sorted(maps.Keys(items)) {
		built := e.build(d, key, items[key])
		expanded.instances = append(expanded.instances, built)
		e.instances[built.Address], e.blocks = built, append(e.blocks, built.Block)
	}
	return expanded
}

// forEach gives `each` by its key, or nil after an error. A block without
// for_each has one item, which is nil.
func (e *evaluator) forEach(d *declaration) (items map[string]*result, keyed bool) {
	items = map[string]*result{"": nil}
	for i, layer := range d.layers {
		attribute := layer.body.Attributes["for_each"]
		if attribute == nil {
			continue
		}
		if held := lockOn("for_each", d.layers[:i]); held != nil {
			e.failLocked(attribute.Expr.Range(), held, d.address+".for_each", "can't be changed")
		} else {
			items, keyed = e.items(attribute.Expr, layer.file), true
		}
	}
	return items, keyed
}

func (e *evaluator) items(expr hclsyntax.Expression, in *file) map[string]*result {
	collection := e.expression(expr, scope{file: in})
	values := itemsOf(collection.value)
	if address, _ := addressOf(collection.value); values == nil || e.instances[address] != nil {
		if !collection.failed {
			e.fail(expr.Range(), "Invalid for_each", "It takes a map, or a set or list of strings, with keys that do not depend on results.")
		}
		return nil
	}
	if len(values) > maxInstances {
		e.fail(expr.Range(), "Too many instances", "for_each may make %d blocks, and this makes %d.", maxInstances, len(values))
		return nil
	}
	items := map[string]*result{}
	for key, value := range values {
		each := collection
		each.value = cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key), "value": value})
		if address, _ := addressOf(value); e.instances[address] != nil {
			each.needs = []string{address}
		} else if value.IsWhollyKnown() {
			each.needs = nil
		}
		items[key] = &each
	}
	return items
}

// itemsOf returns nil for a value that for_each does not take.
func itemsOf(collection cty.Value) map[string]cty.Value {
	if !collection.IsKnown() || collection.IsNull() {
		return nil
	}
	items := map[string]cty.Value{}
	if collection.Type().IsMapType() || collection.Type().IsObjectType() {
		maps.Copy(items, collection.AsValueMap())
		return items
	}
	keys, err := convert.Convert(collection, Strings)
	if err != nil || !keys.IsKnown() {
		return nil
	}
	for _, key := range keys.AsValueSlice() {
		text, ok := knownText(key)
		if !ok {
			return nil
		}
		items[text] = key
	}
	return items
}

// object shows a block to those that refer to it. Its fields that depend on
// results are left out.
func (e *evaluator) object(of *instance) cty.Value {
	attributes := map[string]cty.Value{}
	for name, value := range of.Values {
		if of.failed || value.IsWhollyKnown() {
			attributes[name] = value
		}
	}
	for _, field := range of.of.kind.allFields() {
		if value, ok := attributes[field.Name]; ok && field.RefersTo != nil {
			attributes[field.Name] = asPointers(value)
		}
	}
	var outputs map[string]cty.Value
	if given := e.outputs[of.Address]; !given.IsNull() {
		outputs = given.AsValueMap()
	}
	for name, outputType := range of.of.kind.Outputs {
		if attributes[name] = outputs[name]; outputs[name].IsNull() {
			attributes[name] = e.absent(outputType)
		}
	}
	attributes["address"] = cty.StringVal(of.Address)
	return cty.ObjectVal(attributes)
}
