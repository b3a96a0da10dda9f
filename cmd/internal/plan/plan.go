// Package plan says what a run would do: the resolved policy, the steps and the parts.
package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// format is the version of the JSON form.
const format = 1

// A Plan is what `cupel plan --json` prints.
type Plan struct {
	Format  int    `json:"format"`
	Trigger string `json:"trigger"`
	// Due is false when the CI event passed none of the trigger's filters.
	Due       bool              `json:"due"`
	Policy    schema.PolicyInfo `json:"policy"`
	Variables []Value           `json:"variables"`
	Blocks    []Block           `json:"blocks"`
	Steps     []engine.Step     `json:"steps"`
	Parts     []Part            `json:"parts"`
	// Matrix is in the form of a GitHub Actions strategy.
	Matrix struct {
		Include []Job `json:"include"`
	} `json:"matrix"`
	// Warnings name the blocks that could not be divided.
	Warnings []string `json:"warnings,omitempty"`
}

// A Part has what one job gets of each block that can be divided, by address.
type Part struct {
	schema.Part
	Shares map[string]engine.Share `json:"shares"`
}

// A Job is one entry of the matrix. Part is what `cupel run --part` takes.
type Job struct {
	Index int    `json:"index"`
	Part  string `json:"part"`
}

// Describe returns the plan of a run that is not due: the policy, and no work.
func Describe(session *engine.Session) *Plan {
	policy := session.Policy
	plan := &Plan{
		Format: format, Trigger: session.Run.Trigger, Policy: schema.PolicyInfo{Digest: policy.Digest, Imports: policy.Imports},
		Variables: variables(policy), Blocks: blocks(policy), Steps: []engine.Step{}, Parts: []Part{},
	}
	plan.Matrix.Include = []Job{}
	return plan
}

// Make plans the blocks at the addresses, or the trigger's. count fixes the
// number of parts, unless it is zero.
func Make(ctx context.Context, session *engine.Session, addresses []string, count int) (*Plan, error) {
	graph, err := session.Compile(ctx, addresses)
	if err != nil {
		return nil, err
	}
	plan := Describe(session)
	plan.Due, plan.Steps = true, append(plan.Steps, graph.Steps...)

	shares := map[string][]engine.Share{}
	divide := func(address string, count int) {
		block := session.Policy.Block(address)
		if parts := session.Plugins.Stage(block.Type).Parts; parts != nil {
			divided, err := parts(ctx, &engine.Call{Session: session, Block: block}, count)
			if shares[address] = divided; err != nil {
				// The run then meets the same fault, and its reports can tell of it.
				plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s can't be planned: %v", address, err))
				delete(shares, address)
			}
		}
	}
	stages := slices.DeleteFunc(slices.Clone(graph.Steps), func(step engine.Step) bool { return step.Sort != engine.StageStep || step.Skip != "" })
	most := max(count, 1)
	for _, stage := range stages {
		divide(stage.Address, count)
		most = max(most, len(shares[stage.Address]))
	}
	// Every job is told the same number, so the smaller blocks spread out too.
	for _, stage := range stages {
		if divided, ok := shares[stage.Address]; ok && count == 0 && len(divided) < most {
			divide(stage.Address, most)
		}
	}
	for index := 1; index <= most; index++ {
		part := Part{schema.Part{Index: index, Count: most}, map[string]engine.Share{}}
		for address, divided := range shares {
			if index <= len(divided) {
				part.Shares[address] = divided[index-1]
			}
		}
		plan.Parts = append(plan.Parts, part)
		plan.Matrix.Include = append(plan.Matrix.Include, Job{index, fmt.Sprintf("%d/%d", index, most)})
	}
	return plan, ctx.Err()
}
