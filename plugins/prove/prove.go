// Package prove is the stage that checks whether a change's tests fail before
// its fix and pass after it.
package prove

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Stage is the `prove` block.
var Stage = &engine.Stage{
	Kind: schema.Kind{
		Type: "prove",
		Doc:  "Checks that the tests which a change adds or edits fail before it and pass after it.",
		Fields: []schema.Field{
			{Name: "before", Type: cty.String, RefersTo: []string{"world"},
				Doc: "The world before the fix. Of a git world, the merge base counts. When left out: what `cupel arm` saved, else the pull request's base."},
			{Name: "base", Type: cty.String, Doc: "A git ref whose merge base is the before world, in place of the one that `before` has."},
			{Name: "after", Type: cty.String, RefersTo: []string{"world"}, Doc: "The world after the fix: the working tree when left out."},
			{Name: "test", Type: cty.String, RefersTo: []string{"test"}, Doc: "How to run the tests. When left out: the policy's test blocks, and what is detected beside them."},
			{Name: "files", Type: schema.Strings, Doc: "The test files, or folders of them, to take the subjects from. They are found from the change when left out."},
			{Name: "test_side", Type: schema.Strings, Check: schema.AreGlobs, Doc: "Helpers and fixtures that the languages' conventions miss. Both worlds get today's."},
			{Name: "product_side", Type: schema.Strings, Check: schema.AreGlobs, Tighter: schema.Less,
				Doc: "Files that are part of the product although they look like the tests'. A change to them counts as a fix."},
			{Name: "repeat", Type: cty.Number, Default: cty.NumberIntVal(leastRuns), Check: isRepeat, Tighter: schema.More, Doc: "How often each world runs."},
			{Name: "timeout", Type: cty.String, Check: schema.IsDuration,
				Doc: "The time limit of one run, in place of the test block's. With neither, it follows from how long the first run took."},
			{Name: "accept", Type: schema.Strings, Default: cty.ListVal([]cty.Value{cty.StringVal(string(assertion)), cty.StringVal(string(crash))}),
				Check: areAcceptable, Tighter: schema.Less, Doc: `The failures that prove a fix: "assertion", and "crash" inside the code under test.`},
			{Name: "hunks", Type: cty.Bool, Default: cty.False, Tighter: schema.More, Doc: "Also undo each hunk of the fix alone, and show which ones no test misses."},
			{Name: "mutate", Type: cty.Bool, Default: cty.False, Tighter: schema.More, Doc: "Also run the mutants of the fixed lines against the subjects."},
			{Name: "severity", Type: cty.String, Default: cty.StringVal("error"), OneOf: []string{"warning", "error"}, Tighter: schema.More,
				Doc: `With "warning", the run exits 0 whatever the verdict.`},
		},
		Outputs: map[string]cty.Type{"verdict": cty.String, "reason": cty.String},
	},
	Plan:     plan,
	Markdown: markdownOf,
	Console:  consoleOf,
	Cases:    casesOf,
}

type settings struct {
	Before, Base, After, Test string
	Files                     []string
	TestSide                  []string `json:"test_side"`
	ProductSide               []string `json:"product_side"`
	Repeat                    int
	Timeout                   schema.Duration
	Accept                    []status
	Hunks, Mutate             bool
	Severity                  string
}

func isRepeat(value cty.Value) error {
	if schema.IsCount(value) != nil || value.LessThan(cty.NumberIntVal(leastRuns)).True() {
		return fmt.Errorf("a proof needs a whole number of runs, at least %d", leastRuns)
	}
	return nil
}

func areAcceptable(value cty.Value) error {
	if value.LengthInt() == 0 {
		return errors.New(`nothing could be proven: list "assertion", "crash" or both`)
	}
	for _, kind := range value.AsValueSlice() {
		if !kind.RawEquals(cty.StringVal(string(assertion))) && !kind.RawEquals(cty.StringVal(string(crash))) {
			return errors.New(`only "assertion" and "crash" can prove a fix`)
		}
	}
	return nil
}

func plan(_ context.Context, call *engine.Call) (*engine.Work, error) {
	proof := &proof{call: call}
	if err := call.Block.Decode(&proof.settings); err != nil {
		return nil, err
	}
	if err := proof.checkFiles(); err != nil {
		return nil, err
	}
	return &engine.Work{Advisory: proof.Severity == "warning", Finish: func(ctx context.Context) (engine.Outcome, error) {
		result := proof.run(ctx)
		outcome, headline := engine.Outcome{Result: result}, fmt.Sprintf("%s: %s", result.Verdict, strings.Join(strings.Fields(result.Reason), " "))
		switch {
		case ctx.Err() != nil:
			return outcome, context.Cause(ctx)
		case result.Verdict == schema.Proven || proof.Severity == "warning":
			return outcome, nil
		case result.Verdict == schema.NotProven:
			outcome.Failure = headline
			return outcome, nil
		}
		return outcome, errors.New(headline)
	}}, nil
}
