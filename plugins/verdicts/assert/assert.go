// Package assert is the verdict that checks a condition over results.
package assert

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Verdict is `verdict "assert" "NAME"`.
var Verdict = &engine.Verdict{
	Kind: schema.Kind{
		Name: "assert",
		Doc:  "Checks a condition over results. It is skipped when the condition needs a score that the run does not have.",
		Fields: []schema.Field{
			{Name: "condition", Doc: "What must be true.", Type: cty.Bool, Required: true, Late: true},
			{Name: "message", Doc: "What to say when it is false.", Type: cty.String, Late: true},
		},
	},
	Judge: judge,
}

func judge(_ context.Context, call *engine.Call, results *engine.Results) (schema.Verdict, error) {
	var config struct {
		Condition *bool  `json:"condition"`
		Message   string `json:"message"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return schema.Verdict{}, err
	}
	scoreless, incomplete, err := gaps(call.Block.Needs, results)
	if err != nil {
		return schema.Verdict{}, err
	}
	if config.Condition == nil {
		return schema.Verdict{Status: schema.Skipped, Message: cmp.Or(strings.Join(scoreless, " "), "The condition reads a value that is null.")}, nil
	}
	if *config.Condition {
		return schema.Verdict{Status: schema.Pass, Message: strings.Join(incomplete, " ")}, nil
	}
	message := cmp.Or(config.Message, conditionText(call))
	return schema.Verdict{Status: schema.Fail, Message: strings.Join(append([]string{message}, incomplete...), " ")}, nil
}

// gaps has a sentence for each mutation block that lacks a score, and for each that is incomplete.
func gaps(addresses []string, results *engine.Results) (scoreless, incomplete []string, err error) {
	for _, address := range addresses {
		block, err := mutantview.BlockAt(results, address)
		if err != nil {
			return nil, nil, err
		}
		if block == nil {
			continue
		}
		if block.Score == nil {
			scoreless = append(scoreless, address+" has no score, as no mutant was detected or survived.")
		} else if block.LogicScore == nil {
			scoreless = append(scoreless, address+" has no logic score, as no mutant counts towards it.")
		}
		if len(block.Unfinished()) > 0 || !block.Complete && block.Since == "" {
			incomplete = append(incomplete, fmt.Sprintf("(%s covered only a part of its mutants.)", address))
		} else if block.Since != "" {
			incomplete = append(incomplete, fmt.Sprintf("(%s covers the change since %s.)", address, block.Since))
		}
	}
	return scoreless, incomplete, nil
}

// conditionText quotes the condition, for a block that has no message.
func conditionText(call *engine.Call) string {
	place := call.Block.Ranges["condition"]
	file := call.Policy.Files[place.Filename]
	if file == nil {
		return "The condition is false."
	}
	return "This is false: " + strings.Join(strings.Fields(string(place.SliceBytes(file.Bytes))), " ")
}
