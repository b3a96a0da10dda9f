package schema

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// EnvInput is the entry of Inputs for a value that read the environment.
const EnvInput = "env()"

// calls holds the functions that keep track of what one expression does.
type calls struct {
	getenv    func(string) string
	inputs    []string
	loopSteps int
	textSize  int
	// library holds all other functions.
	library *hcl.EvalContext
}

func (c *calls) functions() map[string]function.Function {
	return map[string]function.Function{
		"env": function.New(&function.Spec{
			Params:   []function.Parameter{{Name: "name", Type: cty.String}},
			VarParam: &function.Parameter{Name: "default", Type: cty.String},
			Type:     function.StaticReturnType(cty.String),
			Impl:     c.env,
		}),
		countLoops: function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}},
			Type:   function.StaticReturnType(cty.DynamicPseudoType),
			Impl:   c.countLoop,
		}),
		countText: function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}},
			Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
			Impl:   c.countText,
		}),
	}
}

func (c *calls) env(args []cty.Value, _ cty.Type) (cty.Value, error) {
	if len(args) > 2 {
		return cty.NilVal, errors.New("it takes a name and at most one default")
	}
	c.inputs = []string{EnvInput}
	value := c.getenv(args[0].AsString())
	if value == "" && len(args) == 2 {
		return args[1], nil
	}
	return cty.StringVal(value), nil
}

// countLoop empties every loop once there have been too many steps. An error would not
// stop the loops around it. Those end quickly once they have no function to call.
func (c *calls) countLoop(args []cty.Value, _ cty.Type) (cty.Value, error) {
	collection := args[0]
	if collection.IsKnown() && !collection.IsNull() && collection.CanIterateElements() {
		c.loopSteps += collection.LengthInt()
	}
	if c.loopSteps > maxLoopSteps || c.textSize > maxText {
		c.library.Functions = nil
		return cty.EmptyTupleVal, nil
	}
	return collection, nil
}

// countText gives up on every value once there has been too much text.
func (c *calls) countText(args []cty.Value, kind cty.Type) (cty.Value, error) {
	if c.textSize > maxText {
		return cty.UnknownVal(kind), nil
	}
	c.textSize += weigh(args[0])
	return args[0], nil
}
