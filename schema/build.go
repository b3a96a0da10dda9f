package schema

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A builder evaluates the fields and sections of one instance.
type builder struct {
	*evaluator
	*instance
}

func (e *evaluator) build(d *declaration, key string, each *result) *instance {
	suffix := ""
	if each != nil {
		suffix = keySuffix(key)
	}
	b := builder{e, &instance{of: d, key: key, each: each, Block: &Block{
		Address: d.address + suffix, Type: d.kind.Type, Kind: d.kind.Name, Name: d.name() + suffix, Role: d.kind.Role,
		Range: d.place(), Ranges: map[string]hcl.Range{}, Inputs: map[string][]string{},
		Locked: slices.ContainsFunc(d.layers, func(l layer) bool { return l.lock != nil }),
	}}}
	if b.Locked {
		b.Unlocked = slices.DeleteFunc(d.kind.names(), func(name string) bool { return lockOn(name, d.layers) != nil })
	}
	b.Values = b.fields(d.kind.allFields(), d.layers, "")
	for _, section := range d.kind.Sections {
		b.Values[section.Name] = b.section(section)
	}
	if d.kind.Check != nil && !b.failed && cty.ObjectVal(b.Values).IsWhollyKnown() {
		b.report(d.kind.Check(b.Block))
	}
	return b.instance
}

func (b builder) section(section Section) cty.Value {
	// Every layer of the block stays in an entry's list, since it may hold a lock.
	entries := map[string][]layer{}
	for i, outer := range b.of.layers {
		for _, block := range outer.body.Blocks {
			if block.Type != section.Name {
				continue
			}
			label := strings.Join(block.Labels, " ")
			if entries[label] == nil {
				if held := lockOn(section.Name, b.of.layers[:i]); held != nil {
					b.failLocked(block.DefRange(), held, b.of.address+"."+section.Name, "can't be added")
					continue
				}
				for _, outer := range b.of.layers {
					entries[label] = append(entries[label], layer{at: block.DefRange(), lock: outer.lock})
				}
			}
			entries[label][i].file, entries[label][i].body = outer.file, block.Body
		}
	}
	objects := map[string]cty.Value{}
	for label, layers := range entries {
		path := strings.TrimSuffix(section.Name+"."+label, ".")
		b.Ranges[path] = layers[0].at
		objects[label] = cty.ObjectVal(b.fields(section.Fields, layers, path+"."))
	}
	if section.Label != "" {
		return cty.ObjectVal(objects)
	}
	if object, ok := objects[""]; ok {
		return object
	}
	types := map[string]cty.Type{}
	for _, field := range section.Fields {
		types[field.Name] = field.Type
	}
	return cty.NullVal(cty.Object(types))
}

func (b builder) fields(fields []Field, layers []layer, prefix string) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, field := range fields {
		values[field.Name] = b.field(field, layers, prefix+field.Name)
	}
	return values
}

// field takes the value of the last layer that sets it, as far as locks allow.
func (b builder) field(field Field, layers []layer, path string) cty.Value {
	current := result{value: field.fallback()}
	lockName, _, _ := strings.Cut(path, ".")
	for i, layer := range layers {
		if layer.body == nil || layer.body.Attributes[field.Name] == nil {
			continue
		}
		attribute := layer.body.Attributes[field.Name]
		next := b.fieldValue(field, attribute.Expr, scope{file: layer.file, each: b.each})
		b.failed = b.failed || next.failed
		if held := lockOn(lockName, layers[:i]); held != nil && !b.resolving && !current.failed && !next.failed && !field.allows(current.value, next.value) {
			b.failLocked(attribute.Expr.Range(), held, b.of.address+"."+path, field.leeway(current))
			continue
		}
		current, b.Ranges[path], b.Inputs[path] = next, attribute.Expr.Range(), next.inputs
	}
	if field.Required && current.value.IsNull() {
		b.fail(cmp.Or(b.Ranges[path], layers[0].at), "Missing "+strconv.Quote(field.Name), "%s needs a value for %s. %s", b.of.address, path, field.Doc)
		b.failed = true
	}
	b.Needs = union(b.Needs, current.needs)
	return current.value
}

// report shows the errors of a Kind's Check, each at its field if it names one.
func (b builder) report(err error) {
	var inField *FieldError
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			b.report(err)
		}
	} else if errors.As(err, &inField) {
		b.fail(cmp.Or(b.Ranges[inField.Field], b.Range), "Invalid "+inField.Field, "%s %s", sentence(inField.Problem), sentence(inField.Hint))
	} else if err != nil {
		b.fail(b.Range, "Invalid "+b.Address, "%s", sentence(err.Error()))
	}
}
