// Package change is the verdict that judges what a change did to the tests' strength.
package change

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Verdict is `verdict "change" "NAME"`.
var Verdict = &engine.Verdict{
	Kind: schema.Kind{
		Name: "change",
		Doc:  "Judges what a change did, against its merge base. It is skipped in a run without a base. Accepted mutants don't count.",
		Fields: []schema.Field{
			{Name: "of", Doc: "The mutation block to judge.", Type: cty.String, RefersTo: []string{"mutation"}, Required: true},
			limit("max_survivors", "The most logic survivors that the base did not have."),
			limit("max_uncovered", "The most uncovered logic mutants that the base did not have."),
			limit("max_lost", "The most logic mutants that were detected at the base, and no longer are."),
			{
				Name: "max_exits", Doc: "The most exits that the change adds, such as a pragma or an accepted survivor. Left out, they are only listed.",
				Type: cty.Number, Check: schema.IsCountOrZero, Tighter: schema.Less,
			},
		},
	},
	Judge: judge,
}

func limit(name, doc string) schema.Field {
	return schema.Field{Name: name, Doc: doc, Type: cty.Number, Default: cty.Zero, Check: schema.IsCountOrZero, Tighter: schema.Less}
}

type config struct {
	Of, Severity string
	MaxSurvivors int  `json:"max_survivors"`
	MaxUncovered int  `json:"max_uncovered"`
	MaxLost      int  `json:"max_lost"`
	MaxExits     *int `json:"max_exits"`
}

func judge(_ context.Context, call *engine.Call, results *engine.Results) (schema.Verdict, error) {
	var settings config
	if err := call.Block.Decode(&settings); err != nil {
		return schema.Verdict{}, err
	}
	block, err := mutantview.BlockAt(results, settings.Of)
	switch {
	case err != nil:
		return schema.Verdict{}, err
	case block == nil:
		return schema.Verdict{Status: schema.Skipped, Message: settings.Of + " did not run"}, nil
	case block.Change == nil && call.Narrowed():
		return schema.Verdict{Status: schema.Skipped, Message: "the run covers only the mutants asked for"}, nil
	case block.Change == nil && block.Since == "":
		return schema.Verdict{Status: schema.Skipped, Message: "the run has no base: give it --since, or set `since` in " + settings.Of}, nil
	case block.Change == nil:
		return settings.uncompared([]string{"the results were made without this verdict"})
	}
	change, gaps := block.Change, block.Gaps()
	switch {
	case change.NewSurvivors > settings.MaxSurvivors || change.NewUncovered > settings.MaxUncovered || change.Lost > settings.MaxLost:
		return schema.Verdict{Status: schema.Fail, Message: block.Headline() + settings.allowance()}, nil
	case settings.MaxExits != nil && block.NewExits > *settings.MaxExits:
		message := fmt.Sprintf("This change adds %s, and the policy allows %d.", english.Plural(block.NewExits, "exit", ""), *settings.MaxExits)
		return schema.Verdict{Status: schema.Fail, Message: message}, nil
	case len(gaps) > 0:
		return settings.uncompared(gaps)
	case change.Uncompared > 0:
		return schema.Verdict{Status: schema.Warn, Message: block.Headline()}, nil
	}
	return schema.Verdict{Status: schema.Pass, Message: block.Headline() + settings.allowance()}, nil
}

// uncompared stops a required gate, and lets an advisory one warn.
func (c config) uncompared(gaps []string) (schema.Verdict, error) {
	message := "the change could not be compared with its base: " + strings.Join(gaps, "; ")
	if c.Severity == "warning" {
		return schema.Verdict{Status: schema.Warn, Message: message}, nil
	}
	return schema.Verdict{}, errors.New(message)
}

func (c config) allowance() string {
	if allowed := mutantview.Harms(schema.Change{NewSurvivors: c.MaxSurvivors, NewUncovered: c.MaxUncovered, Lost: c.MaxLost}); len(allowed) > 0 {
		return fmt.Sprintf(" The policy allows %s.", english.WordSeries(allowed, "and"))
	}
	return ""
}
