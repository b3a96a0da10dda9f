package engine_test

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

var budget = &engine.Verdict{
	Kind: schema.Kind{
		Name: "budget",
		Doc:  "Fails when the steps took too long.",
		Fields: []schema.Field{
			{Name: "limit", Type: cty.String, Required: true, Check: schema.IsDuration, Doc: "The time that all steps may take."},
		},
	},
	Judge: func(_ context.Context, call *engine.Call, results *engine.Results) (schema.Verdict, error) {
		var settings struct{ Limit schema.Duration }
		if err := call.Block.Decode(&settings); err != nil {
			return schema.Verdict{}, err
		}
		spent := 0.0
		for _, step := range results.Steps {
			spent += step.Seconds
		}
		if spent > settings.Limit.Seconds() {
			return schema.Verdict{Status: schema.Fail, Message: fmt.Sprintf("The run took %.0f seconds.", spent)}, nil
		}
		return schema.Verdict{Status: schema.Pass}, nil
	},
}

func ExampleVerdict() {
	block := &schema.Block{Values: map[string]cty.Value{"limit": cty.StringVal("1m")}}
	results := &engine.Results{Result: schema.Result{Steps: []schema.Step{{Seconds: 50}, {Seconds: 25}}}}
	verdict, _ := budget.Judge(context.Background(), &engine.Call{Block: block}, results)
	fmt.Println(verdict.Status, verdict.Message)
	// Output: fail The run took 75 seconds.
}
