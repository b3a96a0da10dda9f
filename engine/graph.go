package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// A Graph is what a run does, as plain data. Each step follows those it needs.
type Graph struct {
	Steps []Step `json:"steps"`
}

// A Step is one node of a Graph.
type Step struct {
	// Address is the block's, with "/" and a name after it for a task.
	Address string   `json:"address"`
	Sort    StepSort `json:"sort"`
	// Needs are the steps whose results it uses. If one errors, it is skipped.
	Needs []string `json:"needs,omitempty"`
	// After are the steps that it only waits for.
	After []string `json:"after,omitempty"`
	// Skip says why it will not run.
	Skip string `json:"skip,omitempty"`
}

// A StepSort says what a step does.
type StepSort string

// The sorts of step.
const (
	WorldStep   StepSort = "world"
	TaskStep    StepSort = "task"
	StageStep   StepSort = "stage"
	VerdictStep StepSort = "verdict"
	ReportStep  StepSort = "report"
)

// An action is the work of a task, or of a stage's own step.
type action func(context.Context) (Outcome, error)

type compiler struct {
	*Session
	graph   Graph
	actions map[string]action
	// running has the addresses of the steps that are not skipped.
	running map[string]bool
	// narrowed says that the stages cover only mutants that the user picked.
	narrowed bool
}

// Compile returns the graph that Execute would run.
func (s *Session) Compile(ctx context.Context, addresses []string) (*Graph, error) {
	compiled, err := s.compile(ctx, addresses)
	if err != nil {
		return nil, err
	}
	return &compiled.graph, nil
}

func (s *Session) compile(ctx context.Context, addresses []string) (*compiler, error) {
	stages, err := s.Selected(addresses)
	if err != nil {
		return nil, err
	}
	c := s.newCompiler()
	for _, block := range stages {
		c.addStage(ctx, block)
	}
	if s.Part == nil {
		c.addJudgement()
	}
	return c, nil
}

func (s *Session) newCompiler() *compiler {
	return &compiler{Session: s, actions: map[string]action{}, running: map[string]bool{}, narrowed: s.Narrowed()}
}

func (c *compiler) add(step Step, work action) {
	c.graph.Steps = append(c.graph.Steps, step)
	c.actions[step.Address], c.running[step.Address] = work, step.Skip == ""
}

func (c *compiler) addStage(ctx context.Context, block *schema.Block) {
	stage, step := c.Plugins.Stage(block.Type), Step{Address: block.Address, Sort: StageStep}
	if step.Skip = whyNot(block); step.Skip == "" && c.Part != nil && c.Part.Index > 1 && stage.Parts == nil {
		step.Skip = "it runs in the first part"
	}
	if step.Skip != "" {
		c.add(step, nil)
		return
	}
	work, err := Guarded(func() (*Work, error) { return stage.Plan(ctx, &Call{c.Session, block}) })
	if err != nil {
		// Other stages can still measure, so this is the step's error, not the run's.
		work = &Work{Finish: func(context.Context) (Outcome, error) { return Outcome{}, err }}
	}
	step.Needs = slices.DeleteFunc(c.inputs(block), func(address string) bool { return work.Advisory && c.isWorld(address) })
	for _, address := range step.Needs {
		if c.isWorld(address) && !c.running[address] {
			c.add(Step{Address: address, Sort: WorldStep}, func(ctx context.Context) (Outcome, error) {
				_, err := c.World(ctx, address)
				return Outcome{}, err
			})
		}
	}
	for _, task := range work.Tasks {
		address := block.Address + "/" + task.Name
		c.add(Step{Address: address, Sort: TaskStep, Needs: step.Needs}, func(ctx context.Context) (Outcome, error) {
			return Outcome{}, task.Run(ctx)
		})
		step.After = append(step.After, address)
	}
	c.add(step, work.Finish)
}

// addJudgement adds the verdicts, and the reports after everything else.
func (c *compiler) addJudgement() {
	for _, block := range c.blocks(schema.RoleVerdict) {
		step := Step{Address: block.Address, Sort: VerdictStep, Skip: whyNot(block), Needs: c.inputs(block)}
		if c.Plugins.verdict(block).Always {
			step.Needs, step.After = nil, step.Needs
		}
		if absent := c.absent(step.Needs); len(absent) > 0 {
			step.Skip = strings.Join(absent, ", ") + " did not run"
		}
		if step.Skip == "" && c.narrowed && !c.Plugins.verdict(block).Always && c.mayReadMutants(block) {
			step.Skip = "the run covers only the mutants asked for"
		}
		if len(step.Needs)+len(step.After) == 0 {
			step.After = c.addresses(StageStep)
		}
		c.add(c.withinGraph(step), nil)
	}
	measuring := c.addresses(StageStep, VerdictStep)
	for _, block := range c.blocks(schema.RoleReport) {
		step := Step{Address: block.Address, Sort: ReportStep, Skip: whyNot(block)}
		step.After = slices.Compact(slices.Sorted(slices.Values(slices.Concat(measuring, c.inputs(block)))))
		switch stages := c.stagesBehind(block); {
		case step.Skip != "":
		case len(stages) > 0 && len(c.absent(stages)) == len(stages):
			step.Skip = strings.Join(stages, ", ") + " did not run"
		case c.Plugins.report(block).Sends && c.Run.CI == "" && !c.Publish && !c.DryRun:
			step.Skip = "it sends only in CI or with --publish"
		}
		c.add(c.withinGraph(step), nil)
	}
}

// mayReadMutants is true of a verdict that names no stage, too, since it gets all results.
func (c *compiler) mayReadMutants(verdict *schema.Block) bool {
	stages := c.stagesBehind(verdict)
	return len(stages) == 0 || slices.ContainsFunc(stages, func(address string) bool { return c.Policy.Block(address).Type == "mutation" })
}

func whyNot(block *schema.Block) string {
	if block.Values["when"].RawEquals(cty.False) {
		return "its `when` is false"
	}
	return ""
}

func (c *compiler) absent(addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return c.running[address] || c.isWorld(address)
	})
}

func (c *compiler) isWorld(address string) bool { return c.Policy.Block(address).Type == "world" }

// withinGraph drops the edges to blocks that this run left out.
func (c *compiler) withinGraph(step Step) Step {
	outside := func(address string) bool { _, added := c.running[address]; return !added }
	step.Needs, step.After = slices.DeleteFunc(step.Needs, outside), slices.DeleteFunc(step.After, outside)
	return step
}

func (c *compiler) addresses(sorts ...StepSort) []string {
	var addresses []string
	for _, step := range c.graph.Steps {
		if slices.Contains(sorts, step.Sort) {
			addresses = append(addresses, step.Address)
		}
	}
	return addresses
}

// Mermaid draws the graph.
func (g *Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	escape := strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "#96;", "\n", " ", "\r", " ")
	nodes := map[string]int{}
	for node, step := range g.Steps {
		nodes[step.Address] = node
		label := step.Address
		if step.Skip != "" {
			label += " (skipped)"
		}
		fmt.Fprintf(&out, "  n%d[\"%s\"]\n", node, escape.Replace(label))
		for _, need := range step.Needs {
			fmt.Fprintf(&out, "  n%d --> n%d\n", nodes[need], node)
		}
		for _, earlier := range step.After {
			fmt.Fprintf(&out, "  n%d -.-> n%d\n", nodes[earlier], node)
		}
	}
	return out.String()
}
