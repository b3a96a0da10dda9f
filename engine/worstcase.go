package engine

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// judgeWorstCase judges a locked verdict once more, on the worst that its stages can't rule out.
// It returns the first answer unless that fails.
func (e *execution) judgeWorstCase(ctx context.Context, call *Call, first schema.Verdict) (schema.Verdict, error) {
	if !call.Block.Locked || first.Status == schema.Fail {
		return first, nil
	}
	results := e.known()
	e.mutex.Lock()
	outputs := maps.Clone(e.outputs)
	e.mutex.Unlock()
	var reasons []string
	for _, address := range e.stagesBehind(call.Block) {
		block := e.Policy.Block(address)
		stage, result := e.Plugins.Stage(block.Type), results.Stages[block.Type][block.Name]
		if stage.WorstCase == nil || result == nil || outputs[address].IsNull() {
			continue
		}
		worst, reason, err := stage.WorstCase(results, block.Name)
		if err == nil && worst != nil {
			outputs[address], err = overlay(outputs[address], worst, stage.Kind.Outputs)
			reasons = append(reasons, reason)
		}
		if err != nil {
			return first, err
		}
	}
	if len(reasons) == 0 {
		return first, nil
	}
	block, diagnostics := e.Policy.Resolve(e.Policy.Block(call.Block.Address), outputs)
	if diagnostics.HasErrors() {
		return first, diagnostics
	}
	if cty.ObjectVal(block.Values).RawEquals(cty.ObjectVal(call.Block.Values)) {
		return first, nil
	}
	second, err := e.Plugins.verdict(block).Judge(ctx, &Call{e.Session, block}, results)
	if err != nil || second.Status != schema.Fail {
		return first, err
	}
	second.Message = strings.Join(slices.Concat(reasons, []string{second.Message}), " ")
	return second, nil
}

// overlay replaces the outputs that the JSON form of a value has.
func overlay(outputs cty.Value, value any, types map[string]cty.Type) (cty.Value, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return outputs, err
	}
	given, err := readOutputs(data, types)
	if err != nil {
		return outputs, err
	}
	all := outputs.AsValueMap()
	for name, output := range given.AsValueMap() {
		if !output.IsNull() {
			all[name] = output
		}
	}
	return cty.ObjectVal(all), nil
}
