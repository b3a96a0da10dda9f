package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (e *evaluator) declareVariable(f *file, block *hclsyntax.Block) {
	if !e.checkLabels(block, "NAME") {
		return
	}
	e.checkNames(block.Body, "variable blocks", []string{"default", "type", "description", "min", "max", "locked"}, []string{"validation"})
	e.addLayer(key{address: "var." + block.Labels[0]}, layer{f, block.Body, block.DefRange(), e.readLock(f, block.Body, nil)})
}

// declareSettings reads the `variables` of an import. Each acts as a variable
// block with only a default.
func (e *evaluator) declareSettings(f *file, settings *hclsyntax.Attribute) {
	if settings == nil {
		return
	}
	object, ok := settings.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		e.fail(settings.Expr.Range(), "Invalid variables", "Write variables = { NAME = VALUE }.")
		return
	}
	for _, item := range object.Items {
		value, _ := item.KeyExpr.Value(nil)
		name, _ := knownText(value)
		at := key{address: "var." + name}
		if d := e.byKey[at]; d == nil || !f.imported[d.layers[0].file] {
			e.fail(item.KeyExpr.Range(), "Unknown variable", "No import declares %q. %s", name, suggest(name, e.variableNames()))
			continue
		}
		body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{"default": {Name: "default", Expr: item.ValueExpr}}}
		e.addLayer(at, layer{file: f, body: body, at: item.KeyExpr.Range()})
	}
}

func (e *evaluator) variableNames() (names []string) {
	for _, address := range e.addressesUnder("var", nil) {
		names = append(names, address[len("var."):])
	}
	return names
}

func (e *evaluator) checkGivenVariables() {
	for _, name := range slices.Sorted(maps.Keys(e.options.Variables)) {
		if e.byKey[key{address: "var." + name}] == nil {
			e.failOutside("Unknown variable", "--var sets %q, which the policy does not declare. %s", name, suggest(name, e.variableNames()))
		}
	}
}

func (e *evaluator) sortedVariables() []Variable {
	return slices.SortedFunc(slices.Values(e.variables), func(a, b Variable) int { return cmp.Compare(a.Name, b.Name) })
}

func (e *evaluator) variableValue(d *declaration) result {
	variable := Variable{Name: d.name(), Range: d.place()}
	wanted, before := e.variableType(d), len(e.Diagnostics)
	var out result
	isSet := false
	set := func(next result, at hcl.Range, earlier []layer) {
		var err error
		if next.value, err = convertTo(next.value, wanted); err != nil {
			e.fail(at, "Invalid "+d.address, "%s%s", variable.givenAs(), sentence(err.Error()))
		} else if !next.value.IsWhollyKnown() && !next.failed {
			e.fail(at, "Invalid "+d.address, "A variable can't depend on results. Use a local.")
		} else if held := lockOn("default", earlier); held != nil && !next.value.RawEquals(out.value) {
			e.failLocked(at, held, variable.givenAs()+d.address, Field{}.leeway(out))
		}
		if wanted == cty.DynamicPseudoType && next.value.Type().IsPrimitiveType() {
			wanted = next.value.Type()
		}
		out, variable.Range, isSet = next, at, true
	}
	for i, layer := range d.layers {
		variable.Description = cmp.Or(e.literal(layer.body.Attributes["description"]), variable.Description)
		if attribute := layer.body.Attributes["default"]; attribute != nil {
			set(e.expression(attribute.Expr, scope{file: layer.file}), attribute.Expr.Range(), d.layers[:i])
		}
	}
	var text string
	if text, variable.Given = e.options.Variables[variable.Name]; variable.Given {
		set(result{value: givenValue(text, wanted, out.value)}, d.place(), d.layers)
	}
	if !isSet {
		e.fail(d.place(), "No value for "+d.address, "Give it a default, set it in the import's variables, or pass --var %s=VALUE.", variable.Name)
	}
	if out.failed || len(e.Diagnostics) > before {
		return failure
	}
	variable.Value, variable.Inputs = out.value, out.inputs
	out.inputs = union(out.inputs, []string{d.address})
	// Its own validation refers to it.
	e.done[d] = out
	e.checkBounds(d, variable)
	e.variables = append(e.variables, variable)
	return out
}

func (v Variable) givenAs() string {
	if v.Given {
		return fmt.Sprintf("--var sets %s. ", v.Name)
	}
	return ""
}

// variableType is the first type that is declared, so an importer can't change it.
func (e *evaluator) variableType(d *declaration) cty.Type {
	for _, layer := range d.layers {
		if attribute := layer.body.Attributes["type"]; attribute != nil {
			declared, diagnostics := typeexpr.TypeConstraint(attribute.Expr)
			e.add(diagnostics...)
			return declared
		}
	}
	return cty.DynamicPseudoType
}

// givenValue reads the text of --var. A list or a map is written as in a policy.
func givenValue(text string, wanted cty.Type, fallback cty.Value) cty.Value {
	if wanted.IsPrimitiveType() || wanted == cty.DynamicPseudoType && fallback.IsNull() {
		return cty.StringVal(text)
	}
	if file, diagnostics := Parse([]byte("value = "+text), "--var"); !diagnostics.HasErrors() {
		body := file.Body.(*hclsyntax.Body)
		guardLoops(body)
		if value, diagnostics := body.Attributes["value"].Expr.Value(nil); !diagnostics.HasErrors() {
			return value
		}
	}
	return cty.StringVal(text)
}
