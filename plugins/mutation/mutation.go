// Package mutation is the stage that asks whether the tests notice small changes
// to the code.
package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Stage runs `mutation` blocks.
var Stage = &engine.Stage{
	Kind:   kind,
	Refine: refine,
	Plan: func(_ context.Context, call *engine.Call) (*engine.Work, error) {
		block, err := decode(call)
		return &engine.Work{Finish: block.measure}, err
	},
	Parts:    parts,
	Examine:  examine,
	Merge:    merge,
	Carry:    carry,
	Lead:     mutantview.Lead,
	Markdown: mutantview.Markdown,
	Console:  mutantview.Console,
	Findings: findings,
	Cases:    cases,
	Files:    files,

	WorstCase: readWorstCase,
}

const native = "native"

var (
	noStrings   = cty.ListValEmpty(cty.String)
	mutatorRefs = []string{"mutator", "builtin"}
)

var kind = schema.Kind{
	Type: "mutation",
	Doc:  "Makes small changes to the code, and reports those that no test notices.",
	Fields: []schema.Field{
		{Name: "world", Type: cty.String, RefersTo: []string{"world"}, Doc: "The world to mutate: the working tree when left out."},
		{Name: "test", Type: cty.String, RefersTo: []string{"test"}, Doc: "The suite to run. When left out: the policy's test blocks, and what is detected beside them."},
		{Name: "engine", Type: cty.String, Default: cty.StringVal(native), Doc: "What finds and tests the mutants: cupel itself, or an outside tool."},
		{Name: "include", Type: schema.Strings, Check: schema.AreGlobs, Tighter: schema.More,
			Doc: "The files to mutate, relative to the project. Left out, the project's own settings or the language's defaults decide."},
		{Name: "exclude", Type: schema.Strings, Default: noStrings, Check: schema.AreGlobs, Tighter: schema.Less, Doc: "Files to leave alone."},
		{Name: "mutators", Type: schema.Strings, RefersTo: mutatorRefs, Tighter: schema.More,
			Doc: "The mutators to use: `builtin.default` and every `mutator` block when left out."},
		{Name: "without", Type: schema.Strings, RefersTo: mutatorRefs, Default: noStrings, Tighter: schema.Less, Doc: "Mutators to switch off, such as `[builtin.text]`."},
		{Name: "spare_calls", Type: schema.Strings, Default: noStrings, Tighter: schema.Less, Doc: "Patterns for calls in which nothing is mutated, such as `log.$METHOD($$$ARGS)`."},
		loggingCalls,
		allowExits,
		{Name: "since", Type: cty.String, Doc: "A git ref: only the mutants on lines changed since the merge base with it are tested. `--since` wins."},
		{Name: "time_limit", Type: cty.String, Check: schema.IsDuration, Tighter: schema.More, Doc: "When a run or a part stops, keeping what it has."},
		{Name: "skip_failing", Type: cty.Bool, Default: cty.False, Tighter: schema.Less,
			Doc: "Go on without the tests that fail without any mutant. Such a run is incomplete, and is compared with nothing."},
		{Name: "kill_matrix", Type: cty.Bool, Default: cty.False, Tighter: schema.More,
			Doc: "Find every test that kills each mutant, and report the tests that never fail or add nothing. With `since`, it reports the tests that the change adds."},
		{Name: "audit", Type: cty.Number, Default: cty.Zero, Check: schema.IsCountOrZero, Tighter: schema.More, Doc: "How many results, picked at random, are checked again on the reference path."},
		{Name: "suggest", Type: cty.Bool, Default: cty.False, Doc: "Look for tests that kill the missed mutants, as `cupel suggest` does, and show them in the summary."},
		{Name: "suggest_time_limit", Type: cty.String, Default: cty.StringVal("5m"), Check: schema.IsDuration, Doc: "The most time that a run or a part spends on that."},
		{Name: "max_survivors", Type: cty.Number, Check: schema.IsCount, Tighter: schema.More, Doc: "With `since`, the most survivors that summaries and reviews show."},
		{Name: "max_survivors_per_line", Type: cty.Number, Check: schema.IsCount, Tighter: schema.More, Doc: "The same for each line."},
	},
	Sections: []schema.Section{
		{Name: "sharding", Doc: "How a run is divided among jobs.", Fields: []schema.Field{
			{Name: "mutants_per_part", Type: cty.Number, Default: cty.NumberIntVal(defaultPerPart), Check: schema.IsCount, Doc: "About how many mutants a part gets."},
			{Name: "max_parts", Type: cty.Number, Default: cty.NumberIntVal(defaultMaxParts), Check: schema.IsCount, Doc: "The most parts that a plan makes."},
		}},
		{Name: "accept", Label: "id", Doc: "A survivor or an uncovered mutant that the team lives with. It stays in the scores and the reports, but no `change` verdict counts it.", Fields: []schema.Field{
			{Name: "reason", Type: cty.String, Required: true, Check: isReason, Doc: "Why no test should notice it."},
			{Name: "expires", Type: cty.String, Check: isDate, Doc: "The last day on which this holds, as `2027-03-31`."},
		}},
	},
	Harmless: []string{"accept", "sharding", "suggest", "suggest_time_limit"},
	Outputs: map[string]cty.Type{
		"exits": exitsOutput, "exit_counts": exitCountsOutput, "new_exits": cty.Number,
		"complete": cty.Bool, "score": cty.Number, "logic_score": cty.Number, "total_score": cty.Number, "engine_score": cty.Number,
		"score_without_accepted": cty.Number, "logic_score_without_accepted": cty.Number, "total_score_without_accepted": cty.Number,
		"mutants": cty.Number, "detected": cty.Number, "killed": cty.Number, "timed_out": cty.Number, "survived": cty.Number,
		"logic_survivors": cty.Number, "argument_survivors": cty.Number, "text_survivors": cty.Number, "logging_survivors": cty.Number, "accepted": cty.Number,
		"uncovered": cty.Number, "ignored": cty.Number, "fallbacks": cty.Number, "audited": cty.Number,
		"disagreements": cty.List(cty.Object(map[string]cty.Type{"id": cty.String})),
		"functions": cty.List(cty.Object(map[string]cty.Type{
			"file": cty.String, "name": cty.String, "mutants": cty.Number, "detected": cty.Number, "uncovered": cty.Number,
			"logic_survivors": cty.Number, "argument_survivors": cty.Number, "text_survivors": cty.Number, "logging_survivors": cty.Number,
		})),
	},
}

func refine(plugins *engine.Registry, kind *schema.Kind) {
	engines := []string{native}
	for _, tool := range plugins.Tools {
		engines = append(engines, tool.Name)
	}
	for i := range kind.Fields {
		switch field := &kind.Fields[i]; field.Name {
		case "engine":
			field.OneOf = engines
		case "spare_calls":
			field.Check = func(calls cty.Value) error { return checkCalls(plugins.Languages, calls) }
		case loggingCalls.Name:
			field.Check = func(calls cty.Value) error { return checkLoggingCalls(plugins.Languages, calls) }
		}
	}
}

// checkCalls asks only that some language can read each pattern, since one block
// may cover several.
func checkCalls(languages []*engine.Language, calls cty.Value) error {
	for _, call := range calls.AsValueSlice() {
		if call.IsNull() {
			return errors.New("null is not a pattern")
		}
		if !slices.ContainsFunc(languages, func(language *engine.Language) bool {
			return language.CheckRule != nil && language.CheckRule(engine.Rule{Match: call.AsString()}) == nil
		}) {
			return fmt.Errorf("%q is not a pattern of any language, such as \"log.$METHOD($$$ARGS)\"", call.AsString())
		}
	}
	return nil
}

// A block is one mutation block, with its settings.
type block struct {
	call *engine.Call
	// last is its result in the run that this one updates, or nil.
	last *mutantview.Block

	World, Test, Engine string
	Since               string
	Include, Exclude    []string
	Mutators, Without   []string
	SpareCalls          []string        `json:"spare_calls"`
	LoggingCalls        []string        `json:"logging_calls"`
	TimeLimit           schema.Duration `json:"time_limit"`
	SkipFailing         bool            `json:"skip_failing"`
	KillMatrix          bool            `json:"kill_matrix"`
	Audit               int
	Suggest             bool
	SuggestTime         schema.Duration `json:"suggest_time_limit"`
	MaxSurvivors        int             `json:"max_survivors"`
	MaxPerLine          int             `json:"max_survivors_per_line"`
	Sharding            sharding
	Accept              map[string]acceptance
	AllowExits          []schema.ExitKind `json:"allow_exits"`
}

func decode(call *engine.Call) (*block, error) {
	decoded := &block{call: call, Sharding: sharding{defaultPerPart, defaultMaxParts}}
	err := call.Block.Decode(decoded)
	if call.SkipFailing && call.Block.Locked && !decoded.SkipFailing {
		return decoded, &engine.UsageError{Message: "--skip-failing: " + call.Block.Address + " is locked, and does not set skip_failing"}
	}
	decoded.KillMatrix = decoded.KillMatrix || call.KillMatrix
	decoded.SkipFailing = decoded.SkipFailing || call.SkipFailing
	// A mutant that is asked for may be anywhere, whatever the policy says.
	if call.Since != "" || len(call.Mutants)+len(call.Places) > 0 || call.Survivors {
		decoded.Since = call.Since
	}
	if err == nil {
		decoded.last, err = readLast(call)
	}
	return decoded, err
}
