package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/cupel/cupel/schema"
)

// A Block is a block of the policy with the fields that have a value.
type Block struct {
	Address string  `json:"address"`
	Origin  string  `json:"origin"`
	Locked  bool    `json:"locked,omitempty"`
	Values  []Value `json:"values"`
}

// A Value is a field or a variable, and where it came from.
type Value struct {
	Name string `json:"name"`
	// Value is nil when it is Late or Hidden.
	Value *ctyjson.SimpleJSONValue `json:"value,omitempty"`
	// Late is the source text of a value that depends on results.
	Late string `json:"late,omitempty"`
	// Hidden says that it was read from the environment, which may hold secrets.
	Hidden bool `json:"hidden,omitempty"`
	// Origin is a file and line, "default" or "--var".
	Origin string   `json:"origin"`
	Inputs []string `json:"inputs,omitempty"`
}

func newValue(name string, value cty.Value, origin string, inputs []string) Value {
	shown := Value{Name: name, Origin: origin, Inputs: inputs, Hidden: slices.Contains(inputs, schema.EnvInput)}
	if !shown.Hidden && value.IsWhollyKnown() {
		shown.Value = &ctyjson.SimpleJSONValue{Value: value}
	}
	return shown
}

func variables(policy *schema.Policy) []Value {
	values := []Value{}
	for _, variable := range policy.Variables {
		origin := schema.Place(variable.Range)
		if variable.Given {
			origin = "--var"
		}
		values = append(values, newValue(variable.Name, variable.Value, origin, variable.Inputs))
	}
	return values
}

func blocks(policy *schema.Policy) []Block {
	all := []Block{}
	for _, block := range policy.Blocks {
		all = append(all, Block{block.Address, schema.Place(block.Range), block.Locked, fields(policy, block, "", block.Values)})
	}
	return all
}

func fields(policy *schema.Policy, block *schema.Block, prefix string, values map[string]cty.Value) []Value {
	shown := []Value{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		path, value := prefix+name, values[name]
		inputs, isSet := block.Inputs[path]
		at := block.Ranges[path]
		switch {
		case isSet:
			field := newValue(path, value, schema.Place(at), inputs)
			if !value.IsWhollyKnown() {
				field.Late, field.Hidden = string(at.SliceBytes(policy.Files[at.Filename].Bytes)), false
			}
			shown = append(shown, field)
		case value.IsNull() || path == "when":
		case value.Type().IsObjectType():
			shown = append(shown, fields(policy, block, path+".", value.AsValueMap())...)
		case !value.CanIterateElements() || value.LengthInt() > 0:
			shown = append(shown, newValue(path, value, "default", nil))
		}
	}
	return shown
}

// text writes a value on one line.
func (v Value) text() string {
	switch {
	case v.Hidden:
		return "(from the environment)"
	case v.Value == nil:
		return "(after the run) " + strings.Join(strings.Fields(v.Late), " ")
	}
	return oneLine(v.Value.Value)
}

func oneLine(value cty.Value) string {
	if value.IsNull() || !value.CanIterateElements() {
		return schema.Literal(value)
	}
	var items []string
	keyed := value.Type().IsMapType() || value.Type().IsObjectType()
	for key, item := range value.Elements() {
		if keyed {
			items = append(items, strconv.Quote(key.AsString())+" = "+oneLine(item))
		} else {
			items = append(items, oneLine(item))
		}
	}
	if keyed {
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "[" + strings.Join(items, ", ") + "]"
}
