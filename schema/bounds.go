package schema

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// checkBounds holds a variable to the min, max and validations of every file
// that declares it. An error stands where the value was set, and names the bound.
func (e *evaluator) checkBounds(d *declaration, variable Variable) {
	for _, layer := range d.layers {
		in := scope{file: layer.file}
		for name, direction := range map[string]Direction{"min": More, "max": Less} {
			attribute := layer.body.Attributes[name]
			if attribute == nil {
				continue
			}
			rule, bound := Field{Tighter: direction, Type: variable.Value.Type()}, e.expression(attribute.Expr, in)
			value := variable.Value
			if value.Type().IsTupleType() {
				rule.Type = Strings
				value, _ = convertTo(value, Strings)
			}
			var err error
			if bound.value, err = convertTo(bound.value, rule.Type); err != nil {
				e.fail(attribute.Expr.Range(), "Invalid "+name, "%s", sentence(err.Error()))
			} else if !bound.failed && !rule.allows(bound.value, value) {
				e.fail(variable.Range, d.address+" is out of bounds", "%sIt is bounded at %s, and %s.", variable.givenAs(), Place(attribute.SrcRange), rule.leeway(bound))
			}
		}
		for _, block := range layer.body.Blocks {
			if block.Type == "validation" {
				e.validate(block, variable, in)
			}
		}
	}
}

func (e *evaluator) validate(block *hclsyntax.Block, variable Variable, in scope) {
	e.checkLabels(block)
	e.checkNames(block.Body, "validation sections", []string{"condition", "error_message"}, nil)
	condition, message := block.Body.Attributes["condition"], block.Body.Attributes["error_message"]
	if condition == nil || message == nil {
		e.fail(block.DefRange(), "Incomplete validation", "It needs a condition and an error_message.")
		return
	}
	holds := e.fieldValue(Field{Name: "condition", Type: cty.Bool}, condition.Expr, in)
	text, _ := knownText(e.fieldValue(Field{Name: "error_message", Type: cty.String}, message.Expr, in).value)
	if !holds.failed && !holds.value.RawEquals(cty.True) {
		e.fail(variable.Range, "Invalid var."+variable.Name, "%s%s The rule is at %s.", variable.givenAs(), sentence(text), Place(condition.SrcRange))
	}
}
