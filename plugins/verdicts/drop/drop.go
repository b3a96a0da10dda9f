// Package drop is the verdict that notices when a mutation score falls.
package drop

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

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
	Of        string  `json:"of"`
	Threshold float64 `json:"threshold"`
	Accept    string  `json:"accept"`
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
			recall(ctx, call, &state)
		}
		verdict.Status, verdict.Message = compare(&state, now, config)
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
	if state.Of == of {
		state.IssueUnread = false
		return state, nil
	}
	// The run before had no such verdict, but its own scores may serve.
	last, _, err := measure(&engine.Results{Result: *call.Previous}, of)
	return schema.DropState{Of: of, Last: last}, err
}

// recall takes an open drop from its issue, which outlives any artifact.
func recall(ctx context.Context, call *engine.Call, state *schema.DropState) {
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
	if state.Last.Method == kept.Before.Method && fell(kept.Before, state.Last, 0) {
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
	case block.Score == nil:
		return nil, "it has no score.", nil
	}
	survivors := map[string]map[string]int{}
	for _, function := range block.Functions {
		if function.LogicSurvivors == 0 {
			continue
		}
		if survivors[function.File] == nil {
			survivors[function.File] = map[string]int{}
		}
		survivors[function.File][function.Name] += function.LogicSurvivors
	}
	return &schema.Measurement{
		Method: block.Method, Score: block.Score, LogicScore: block.LogicScore,
		Commit: results.Run.Commit, Started: results.Run.Started, LogicSurvivors: survivors,
	}, "", nil
}
