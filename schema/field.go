package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// fallback is the value of a field that is absent or null.
func (f Field) fallback() cty.Value {
	if f.Default.IsNull() {
		return cty.NullVal(f.Type)
	}
	if converted, err := convert.Convert(f.Default, f.Type); err == nil {
		return converted
	}
	return f.Default
}

// fieldValue evaluates, converts and checks what one file says about a field.
func (e *evaluator) fieldValue(field Field, expr hclsyntax.Expression, in scope) result {
	in.forAddresses = field.RefersTo != nil
	out := e.expression(expr, in)
	var err error
	switch {
	case out.value.IsNull():
		out.value = field.fallback()
		return out
	case in.forAddresses:
		if out.value, err = e.addresses(field, out.value); err == nil && out.value.IsKnown() && !field.Late {
			out.inputs = slices.DeleteFunc(slices.Clone(out.inputs), func(input string) bool { return input == EnvInput })
			out.needs = slices.DeleteFunc(textsOf(out.value), func(address string) bool { return e.instances[address] == nil })
		}
	default:
		out.value, err = convertTo(out.value, field.Type)
	}
	switch {
	case err != nil:
	case out.value.IsWhollyKnown():
		// An error in a block that it refers to did not reach this value.
		out.failed, err = false, field.check(out.value)
	case !field.Late && !out.failed:
		err = errors.New("it is needed before anything runs, so it can't depend on results. Read results in `when`, or in a verdict")
	}
	if err != nil {
		e.fail(expr.Range(), "Invalid "+field.Name, "%s", sentence(err.Error()))
		return result{value: cty.UnknownVal(field.Type), failed: true}
	}
	return out
}

func convertTo(value cty.Value, wanted cty.Type) (cty.Value, error) {
	converted, err := convert.Convert(value, wanted)
	if err != nil {
		return cty.UnknownVal(wanted), fmt.Errorf("it takes a value of type %s: %w", typeexpr.TypeString(wanted), err)
	}
	return converted, nil
}

func (f Field) check(value cty.Value) error {
	err := cty.Walk(value, func(path cty.Path, part cty.Value) (bool, error) {
		if part.IsNull() && len(path) > 0 && !f.Type.HasDynamicTypes() {
			if _, inCollection := path[len(path)-1].(cty.IndexStep); inCollection {
				return false, errors.New("it holds a null. Leave that out; compact() does so for a list")
			}
		}
		if text, ok := knownText(part); ok && f.OneOf != nil && !slices.Contains(f.OneOf, text) {
			return false, fmt.Errorf("%q is not a choice. %s", text, suggest(text, f.OneOf))
		}
		return true, nil
	})
	if err != nil || f.Check == nil {
		return err
	}
	return f.Check(value)
}

// textsOf lists the strings in a value.
func textsOf(value cty.Value) (texts []string) {
	for _, part := range cty.DeepValues(value) {
		if text, ok := knownText(part); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
