package property

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

const stageType = "property"

// Stage returns the property stage for these engines.
func Stage(engines ...*Engine) *engine.Stage {
	return &engine.Stage{
		Kind: kind(engines),
		Plan: func(_ context.Context, call *engine.Call) (*engine.Work, error) {
			b := &block{call: call}
			if err := call.Block.Decode(&b.settings); err != nil {
				return nil, err
			}
			b.engines = slices.DeleteFunc(slices.Clone(engines), func(tool *Engine) bool {
				return b.Engine != "" && tool.Name != b.Engine
			})
			return &engine.Work{Finish: b.run}, nil
		},
		Markdown: markdownSummary,
		Console:  consoleSummary,
		Findings: findings,
		Cases:    cases,
	}
}

// settings are the fields of a property block.
type settings struct {
	World    string `json:"world"`
	Test     string `json:"test"`
	Engine   string `json:"engine"`
	Examples int    `json:"examples"`
}

func kind(engines []*Engine) schema.Kind {
	return schema.Kind{
		Type: stageType,
		Doc:  "Runs the project's property tests on new random inputs, and fails when one does not hold.",
		Fields: []schema.Field{
			{Name: "world", Type: cty.String, RefersTo: []string{"world"},
				Doc: "The state of the project to test. The default is the working tree."},
			{Name: "test", Type: cty.String, RefersTo: []string{"test"},
				Doc: "The suite that has the property tests. The default is the policy's test blocks, and what is detected beside them."},
			{Name: "engine", Type: cty.String, OneOf: namesOf(engines),
				Doc: "The library. The default is every one that the project uses."},
			{Name: "examples", Type: cty.Number, Check: schema.IsCount, Tighter: schema.More,
				Doc: "The least number of examples for each property. A test that asks for more keeps its number."},
		},
		Outputs: map[string]cty.Type{
			"passed": cty.Bool, "complete": cty.Bool, "seed": cty.String, "examples": cty.Number, "seconds": cty.Number,
			"failures": cty.List(cty.Object(map[string]cty.Type{"test": cty.String, "example": cty.String, "error": cty.String})),
		},
	}
}

func namesOf(engines []*Engine) []string {
	var names []string
	for _, tool := range engines {
		names = append(names, tool.Name)
	}
	return names
}
