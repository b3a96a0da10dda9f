// Package drop is the verdict that notices when a mutation score falls.
package drop

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge/issue"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Verdict is `verdict "drop" "NAME"`.
var Verdict = &engine.Verdict{
	Kind: schema.Kind{
		Name: "drop",
		Doc:  "Compares a complete run of the default branch with the one before, and warns from a fall until the scores are back.",
		Fields: []schema.Field{
			{Name: "of", Doc: "The mutation block to watch.", Type: cty.String, RefersTo: []string{"mutation"}, Required: true},
			{
				Name: "scores", Doc: `The scores to watch: any of "score", "logic_score" and "total_score".`,
				Type: schema.Strings, Default: allScores(), Tighter: schema.More, Check: areScores,
			},
			{
				Name: "threshold", Doc: "The largest fall, in points, that is no drop.",
				Type: cty.Number, Default: cty.NumberFloatVal(0.5), Tighter: schema.Less, Check: isPoints,
			},
			{Name: "accept", Doc: "The id of a drop that the team accepts. The verdict's message gives it.", Type: cty.String},
		},
	},
	Severity: "warning",
	Always:   true,
	Judge:    judge,
}

type config struct {
	Of        string   `json:"of"`
	Scores    []string `json:"scores"`
	Threshold float64  `json:"threshold"`
	Accept    string   `json:"accept"`
}

func allScores() cty.Value {
	list, _ := gocty.ToCtyValue(scoreNames, schema.Strings) // Strings always convert.
	return list
}

func areScores(value cty.Value) error {
	known := allScores().AsValueSlice()
	isUnknown := func(name cty.Value) bool { return !slices.ContainsFunc(known, name.RawEquals) }
	if value.LengthInt() == 0 || slices.ContainsFunc(value.AsValueSlice(), isUnknown) {
		return errors.New(`it takes one or more of "score", "logic_score" and "total_score"`)
	}
	return nil
}

func isPoints(value cty.Value) error {
	if points, _ := value.AsBigFloat().Float64(); points < 0 || points > 100 {
		return errors.New("it takes a number of points from 0 to 100")
	}
	return nil
}

func judge(ctx context.Context, call *engine.Call, results *engine.Results) (schema.Verdict, error) {
	var config config
	if err := call.Block.Decode(&config); err != nil {
		return schema.Verdict{}, err
	}
	state, err := carried(call, config.Of)
	if err != nil {
		return schema.Verdict{}, err
	}
	now, whyNot, err := measure(results, config.Of)
	if err != nil {
		return schema.Verdict{}, err
	}

	verdict := schema.Verdict{Status: schema.Skipped, Message: "This run is compared with nothing: " + whyNot}
	if now != nil {
		if state.Before == nil {
			config.recall(ctx, call, &state)
		}
		verdict.Status, verdict.Message = config.compare(&state, now)
	}
	verdict.State, err = json.Marshal(state)
	return verdict, err
}

// carried returns the state that the run before left.
func carried(call *engine.Call, of string) (schema.DropState, error) {
	if call.Previous == nil {
		return schema.DropState{Of: of}, nil
	}
	state, err := call.Previous.Verdicts[strings.TrimPrefix(call.Block.Address, "verdict.")].Drop()
	if err != nil {
		return state, err
	}
	state.IssueUnread = false
	if state.Of == of && (state.Last == nil || state.Last.TotalScore != nil) {
		return state, nil
	}
	// The run before had no such verdict, or is of a release that kept less. Its own scores may serve.
	last, _, err := measure(&engine.Results{Result: *call.Previous}, of)
	if state.Of != of {
		return schema.DropState{Of: of, Last: last}, err
	}
	if last != nil && last.Started.Equal(state.Last.Started) {
		state.Last = last
	}
	return state, nil
}

// recall takes an open drop from its issue, which outlives any artifact.
func (c config) recall(ctx context.Context, call *engine.Call, state *schema.DropState) {
	kept, err := issue.Recall(ctx, call)
	if err != nil {
		call.Observer.Say(call.Block.Address, "could not look for an open drop: "+err.Error())
		state.IssueUnread = true
	}
	if kept.Of != state.Of || kept.Before == nil || kept.Last == nil {
		return
	}
	if state.Last == nil || state.Last.Started.Before(kept.Last.Started) {
		state.Last = kept.Last
	}
	// An issue stays open after its drop has ended if the run could not close it.
	if state.Last.Method == kept.Before.Method && c.fell(kept.Before, state.Last, 0) {
		state.Before = kept.Before
	}
}

// measure returns what a run says about a block, or why the run does not count.
func measure(results *engine.Results, address string) (*schema.Measurement, string, error) {
	block, err := mutantview.BlockAt(results, address)
	switch {
	case err != nil:
		return nil, "", err
	case block == nil || block.Baseline != nil:
		return nil, address + " measured nothing.", nil
	case !results.Run.OnDefaultBranch():
		return nil, "it is not of the default branch.", nil
	case !block.Complete:
		return nil, strings.TrimSpace("it is incomplete. " + strings.Join(block.Incomplete, "; ")), nil
	case block.Score == nil && block.TotalScore == nil:
		return nil, "it has no score.", nil
	}
	run := &schema.Measurement{
		Method: block.Method, Score: block.Score, LogicScore: block.LogicScore, TotalScore: block.TotalScore,
		Commit: results.Run.Commit, Started: results.Run.Started, LogicSurvivors: map[string]map[string]int{},
	}
	if len(block.Functions) > 0 {
		run.Mutants = map[string]map[string]schema.Catch{}
	}
	for _, function := range block.Functions {
		catches := functionsOf(run.Mutants, function.File)
		catch := catches[function.Name]
		catch.Caught += function.Detected
		catch.Missed += function.Survivors() + function.Uncovered
		catches[function.Name] = catch
		if function.LogicSurvivors > 0 {
			functionsOf(run.LogicSurvivors, function.File)[function.Name] += function.LogicSurvivors
		}
	}
	return run, "", nil
}

func functionsOf[T any](files map[string]map[string]T, file string) map[string]T {
	if files[file] == nil {
		files[file] = map[string]T{}
	}
	return files[file]
}
