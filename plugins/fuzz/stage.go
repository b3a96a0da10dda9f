package fuzz

import (
	"context"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

const (
	stageType        = "fuzz"
	defaultPerTarget = time.Minute
)

// Stage returns the fuzz stage for these engines.
func Stage(engines ...*Engine) *engine.Stage {
	return &engine.Stage{
		Kind: kind(engines),
		Plan: func(ctx context.Context, call *engine.Call) (*engine.Work, error) {
			block, err := readBlock(ctx, call, engines)
			if err != nil {
				return nil, err
			}
			return newCampaign(block).work(), nil
		},
		Parts: func(ctx context.Context, call *engine.Call, count int) ([]engine.Share, error) {
			block, err := readBlock(ctx, call, engines)
			if err != nil {
				return nil, err
			}
			return shares(block.targets, max(count, 1)), nil
		},
		Merge:    merge,
		Markdown: markdownSummary,
		Console:  consoleSummary,
		Findings: findings,
		Cases:    cases,
	}
}

// settings are the fields of a fuzz block.
type settings struct {
	World     string          `json:"world"`
	Test      string          `json:"test"`
	Engine    string          `json:"engine"`
	Targets   []string        `json:"targets"`
	Exclude   []string        `json:"exclude"`
	PerTarget schema.Duration `json:"per_target"`
	Total     schema.Duration `json:"total"`
	Timeout   schema.Duration `json:"timeout"`
	Memory    schema.Size     `json:"memory"`
	Args      []string        `json:"args"`
}

func kind(engines []*Engine) schema.Kind {
	var names []string
	for _, tool := range engines {
		names = append(names, tool.Name)
	}
	return schema.Kind{
		Type: stageType,
		Doc:  "Runs the project's fuzz targets, and fails on an input that breaks one.",
		Fields: []schema.Field{
			{Name: "world", Type: cty.String, RefersTo: []string{"world"},
				Doc: "The state of the project to fuzz. The default is the working tree."},
			{Name: "test", Type: cty.String, RefersTo: []string{"test"},
				Doc: "The test block whose folder, environment, interpreter and build flags the targets use. The default is the policy's one for each target's folder and language."},
			{Name: "engine", Type: cty.String, OneOf: slices.Clip(names),
				Doc: "The fuzzer. The default is every one that has a target."},
			{Name: "targets", Type: schema.Strings, Check: schema.AreGlobs,
				Doc: "Patterns for the names or files of the targets. The default is all that are found."},
			{Name: "exclude", Type: schema.Strings, Check: schema.AreGlobs, Tighter: schema.Less,
				Doc: "Patterns for the names or files of targets to leave out."},
			{Name: "per_target", Type: cty.String, Check: schema.IsDuration, Tighter: schema.More,
				Doc: "The time for each target. Without `total`, the default is one minute."},
			{Name: "total", Type: cty.String, Check: schema.IsDuration, Tighter: schema.More,
				Doc: "The time that all targets share. What one leaves unused goes to the rest."},
			{Name: "timeout", Type: cty.String, Default: cty.StringVal("10s"), Check: schema.IsDuration, Tighter: schema.Less,
				Doc: "How long one input may take before it is a finding."},
			{Name: "memory", Type: cty.String, Default: cty.StringVal("2GiB"), Check: schema.IsSize, Tighter: schema.Less,
				Doc: "How much memory a target may use before that is a finding."},
			{Name: "args", Type: schema.Strings,
				Doc: "Further flags for the fuzzer. They need `engine`."},
		},
		Outputs: map[string]cty.Type{
			"passed": cty.Bool, "complete": cty.Bool,
			"runs": cty.Number, "new_coverage": cty.Number, "seconds": cty.Number,
			"findings": cty.List(cty.Object(map[string]cty.Type{"target": cty.String, "kind": cty.String, "error": cty.String})),
		},
		Check: func(block *schema.Block) error {
			if !block.Values["args"].IsNull() && block.Values["engine"].IsNull() {
				return &schema.FieldError{Field: "args", Problem: "each fuzzer has flags of its own", Hint: "Set `engine` too."}
			}
			return nil
		},
	}
}
