package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/cupel/cupel/schema"
)

// perform does a step's work. failure says why the run should exit 1.
func (e *execution) perform(ctx context.Context, step Step) (failure string, err error) {
	if step.Sort == WorldStep || step.Sort == TaskStep {
		_, err := e.actions[step.Address](ctx)
		return "", err
	}
	call, err := e.resolve(e.Policy.Block(step.Address))
	if err != nil {
		return "", err
	}
	switch step.Sort {
	case StageStep:
		outcome, err := e.actions[step.Address](ctx)
		return outcome.Failure, errors.Join(err, e.keep(call.Block, outcome))
	case VerdictStep:
		return e.judge(ctx, call)
	}
	files, err := e.Plugins.report(call.Block).Write(context.WithoutCancel(ctx), call, e.known())
	return "", errors.Join(err, writeFiles(e.Out, files))
}

// known returns the results so far, apart from what other steps go on to add.
func (e *execution) known() *Results {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	results := e.results
	results.Verdicts, results.Stages = maps.Clone(results.Verdicts), maps.Clone(results.Stages)
	for stage, blocks := range results.Stages {
		results.Stages[stage] = maps.Clone(blocks)
	}
	return &results
}

func (e *execution) keep(block *schema.Block, outcome Outcome) error {
	if outcome.Result == nil {
		return nil
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	maps.Copy(e.files, outcome.Files)
	e.outcomes[block.Address], e.met = outcome, append(e.met, outcome.Met...)
	if outcome.Mutants != nil {
		e.maskMutants(outcome.Mutants)
		e.results.Mutants = schema.JoinMutants(e.results.Mutants, outcome.Mutants)
	}
	if err := e.results.SetStage(block.Type, block.Name, outcome.Result); err != nil {
		return err
	}
	blocks := e.results.Stages[block.Type]
	blocks[block.Name] = e.Secrets.JSON(blocks[block.Name], exactFields...)
	outputs, err := readOutputs(blocks[block.Name], e.Plugins.Stage(block.Type).Kind.Outputs)
	if err == nil {
		e.outputs[block.Address] = outputs
	}
	return err
}

func readOutputs(result json.RawMessage, types map[string]cty.Type) (cty.Value, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(result, &fields); err != nil {
		return cty.NilVal, err
	}
	outputs := map[string]cty.Value{}
	for name, wanted := range types {
		outputs[name] = cty.NullVal(wanted)
		if fields[name] == nil {
			continue
		}
		var value ctyjson.SimpleJSONValue
		err := value.UnmarshalJSON(fields[name])
		if err == nil {
			outputs[name], err = convert.Convert(value.Value, wanted)
		}
		if err != nil {
			return cty.NilVal, fmt.Errorf("the output %q: %w", name, err)
		}
	}
	return cty.ObjectVal(outputs), nil
}

func (e *execution) judge(ctx context.Context, call *Call) (failure string, err error) {
	verdict, err := e.Plugins.verdict(call.Block).Judge(ctx, call, e.known())
	if err == nil {
		verdict, err = e.judgeWorstCase(ctx, call, verdict)
	}
	if err != nil {
		return "", err
	}
	if verdict.Status == schema.Fail && call.Block.Values["severity"].RawEquals(cty.StringVal("warning")) {
		verdict.Status = schema.Warn
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.setVerdict(call.Block, verdict)
	switch verdict.Status {
	case schema.Fail:
		return cmp.Or(verdict.Message, "the verdict failed"), nil
	case schema.Skipped:
		return "", skipError(verdict.Message)
	}
	return "", nil
}

func (e *execution) setVerdict(block *schema.Block, verdict schema.Verdict) {
	verdict.Message = e.Secrets.Text(verdict.Message)
	e.results.Verdicts[block.Kind+"."+block.Name] = verdict
	e.outputs[block.Address] = cty.ObjectVal(map[string]cty.Value{
		"status": cty.StringVal(string(verdict.Status)), "message": cty.StringVal(verdict.Message),
	})
}
