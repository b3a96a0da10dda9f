// Package issue keeps an issue open for as long as a verdict fails, and another for
// as long as scheduled runs measure nothing.
package issue

import (
	"cmp"
	"context"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Report returns the issue report of a service.
func Report(service *forge.Service) *engine.Report {
	return &engine.Report{
		Kind: schema.Kind{
			Name: kindName(service),
			Doc: "Keeps one issue open on " + service.Title + " while a verdict warns or fails on the default branch, " +
				"and another while scheduled runs of its mutation blocks measure nothing.",
			Fields: append([]schema.Field{
				{Name: "verdict", Doc: "The verdict to follow.", Type: cty.String, RefersTo: []string{"verdict"}, Required: true},
				{Name: "title", Doc: "The title of a new issue. For a drop it is \"" + dropTitle + "\".", Type: cty.String},
				{Name: "labels", Doc: "The labels of a new issue.", Type: schema.Strings},
			}, service.Fields()...),
		},
		Sends:   true,
		Secrets: service.Secrets,
		Write: func(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
			return nil, write(ctx, service, call, results)
		},
	}
}

func kindName(service *forge.Service) string { return service.Name + "_issue" }

type config struct {
	Verdict string   `json:"verdict"`
	Title   string   `json:"title"`
	Labels  []string `json:"labels"`
}

// A keeper brings one block's issues in line with one run.
type keeper struct {
	config
	client  *forge.Client
	results *engine.Results
}

func write(ctx context.Context, service *forge.Service, call *engine.Call, results *engine.Results) error {
	if !results.Run.OnDefaultBranch() {
		return nil
	}
	client, err := service.Connect(call, call.Block)
	if err != nil {
		return err
	}
	keeper := keeper{client: client, results: results}
	if err := call.Block.Decode(&keeper.config); err != nil {
		return err
	}
	verdict := call.Policy.Block(keeper.Verdict)
	err = keeper.followVerdict(ctx, verdict)
	for _, address := range verdict.Needs {
		if err == nil && strings.HasPrefix(address, "mutation.") {
			err = keeper.followMutation(ctx, address)
		}
	}
	return client.Finish(err)
}

func (k keeper) followVerdict(ctx context.Context, block *schema.Block) error {
	verdict := k.results.Verdicts[strings.TrimPrefix(block.Address, "verdict.")]
	var drop schema.DropState
	if block.Kind == "drop" {
		var err error
		if drop, err = verdict.Drop(); err != nil {
			return err
		}
	}
	said := markdown.Text(cmp.Or(verdict.Message, block.Address+": "+string(verdict.Status))) + "\n\n" + forge.RunLine(k.results.Run)
	failing := verdict.Status == schema.Warn || verdict.Status == schema.Fail
	issue := forge.Issue{Topic: block.Address, Title: cmp.Or(k.Title, block.Address+" fails"), Body: said, Labels: k.Labels}
	switch {
	case drop.IssueUnread:
		// The issue may know of a drop that the verdict did not see.
		return nil
	case verdict.Status == schema.Pass:
		return k.client.CloseIssue(ctx, issue.Topic, said)
	case !failing:
		return nil
	case drop.Before != nil:
		body, err := dropBody(block.Address, drop, k.results)
		if err != nil {
			return err
		}
		issue.Title, issue.Body = cmp.Or(k.Title, dropTitle), body
	}
	return k.client.KeepIssue(ctx, issue)
}

func (k keeper) followMutation(ctx context.Context, address string) error {
	block, err := mutantview.BlockAt(k.results, address)
	if err != nil {
		return err
	}
	topic := "nothing " + address
	step, _ := k.results.Step(address)
	broken := step.Status == schema.StepErrored || step.Status == schema.StepSkipped && step.Cause != ""
	measured := block != nil && block.Score != nil
	switch {
	case broken && !measured && k.results.Run.Event == "schedule":
		return k.client.KeepIssue(ctx, forge.Issue{Topic: topic, Title: nothingTitle, Body: nothingBody(step, block, k.results), Labels: k.Labels})
	case measured && step.Status == schema.StepPassed:
		return k.client.CloseIssue(ctx, topic, markdown.Code(address)+" measures again.\n\n"+forge.RunLine(k.results.Run))
	}
	return nil
}
