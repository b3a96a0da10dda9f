// Package engine compiles a policy to a graph of steps and runs it. It holds
// the contracts that plugins meet, and knows no language and no forge.
package engine

import (
	"context"

	"github.com/cupel/cupel/schema"
)

// A Plugin is a *Stage, *Language, *Runner, *MutationTool, *Verdict or *Report.
type Plugin interface {
	register(*Registry) error
}

// A Stage measures something. Its Kind needs Type, Doc, Fields and Outputs.
type Stage struct {
	Kind schema.Kind
	// Refine fills in what the Kind takes from other plugins, such as their names. It may be nil.
	Refine func(*Registry, *schema.Kind)
	// Plan prepares one block's work. It is quick, and runs no test.
	Plan func(context.Context, *Call) (*Work, error)
	// Parts divides a block among jobs, for `cupel plan`. count is zero unless the
	// user fixed it. A stage without Parts runs whole in the first part.
	Parts func(ctx context.Context, call *Call, count int) ([]Share, error)
	// Examine is the part of `cupel doctor` for one block. It may be nil.
	Examine func(context.Context, *Call) ([]Check, error)
	// Merge joins the parts of one block. It is needed with Parts. lost has a
	// sentence for each part that is missing or unusable.
	Merge func(call *Call, parts []*Results, lost []string) (Outcome, error)
	// Carry gives what still holds of one block's result in Options.Last, after a narrowed run that
	// did not measure the block. Without it the result is kept as it is.
	Carry func(*Call) (Outcome, error)
	// Lead gives the few lines of one block that summary.md starts with, or nothing. It may be nil.
	Lead func(results *Results, name string) (string, error)
	// Markdown gives one block's section of summary.md.
	Markdown func(results *Results, name string) (string, error)
	// Console gives the same for a terminal.
	Console func(results *Results, name string, color bool) (string, error)
	// Findings and Cases list one block's results one by one, for the reports that do. Of
	// survivors, only those of some classes count as findings or failures. Each may be nil.
	Findings func(results *Results, name string, classes []schema.Class) ([]Finding, error)
	Cases    func(results *Results, name string, classes []schema.Class) ([]Case, error)
	// WorstCase gives, in their JSON form, the outputs of one block that would be worse had the
	// project left nothing out, and a sentence that says why. A locked verdict must pass on
	// those too. It returns nil if there are none, and may itself be nil.
	WorstCase func(results *Results, name string) (outputs any, reason string, err error)
	// Files gives the files that all blocks of the stage share, by name in the
	// output folder. It may be nil.
	Files func(*Results) (map[string][]byte, error)
}

// Work is what one stage block does. Each Task is a step of the graph, and
// Finish is the block's own step, which follows them however they ended.
type Work struct {
	Tasks []Task
	// Advisory work must not fail the run. Its worlds get no steps of their own, so
	// that it meets their errors itself.
	Advisory bool
	// Finish returns what is known so far when its context ends. With an error,
	// an Outcome that has a Result is still recorded.
	Finish func(context.Context) (Outcome, error)
}

// A Task is a piece of a stage that can run beside the others.
type Task struct {
	Name string
	Run  func(context.Context) error
}

// A Share is what one part gets of one block.
type Share struct {
	// Size counts the share in Unit, such as "mutants".
	Size  int      `json:"size"`
	Unit  string   `json:"unit"`
	Items []string `json:"items"`
	// Seconds is an estimate from an earlier run, or zero without one.
	Seconds float64 `json:"seconds,omitempty"`
}

// An Outcome is what a stage block measured.
type Outcome struct {
	// Result goes into result.json. The Kind's Outputs are read from its JSON form.
	Result any
	// Failure, when not empty, says in a line why the run should exit 1.
	Failure string
	Mutants *schema.Mutants
	// Files are written to the output folder, by relative path.
	Files map[string][]byte
	// Met has those of Options.Mutants, and the Text of those Options.Places, that name some mutant.
	Met []string
	// Updated is the block's result in Options.Last, with this one laid over it. It may be nil.
	Updated *Outcome
}

// A Verdict judges results. Its Kind needs Name, Doc and Fields; the engine
// adds `severity`, which turns Fail into Warn.
type Verdict struct {
	Kind schema.Kind
	// Severity is the default of the field: "error" when empty, or "warning".
	Severity string
	// Always makes it run when its inputs did not, to carry its state forward.
	Always bool
	Judge  func(context.Context, *Call, *Results) (schema.Verdict, error)
}

// A Report presents results, after every stage and verdict, however they ended.
// Its Kind needs Name, Doc and Fields.
type Report struct {
	Kind schema.Kind
	// Sends marks a report that reaches outside the output folder. It runs only
	// in CI, with --publish, or with --dry-run.
	Sends bool
	// Secrets names the variables that hold its tokens. Tests never see them.
	Secrets func(*schema.Block) []string
	// Write returns the files for the output folder, by relative path.
	Write func(context.Context, *Call, *Results) (map[string][]byte, error)
}

// Results are what a run knows: all that its output folder holds.
type Results struct {
	schema.Result
	// Mutants is nil when no mutation block ran.
	Mutants *schema.Mutants
	// Summary is summary.md.
	Summary string
	// Dir is the folder that they were read from or are written to.
	Dir string
	// Own has, after a narrowed run that updated earlier results, what that run itself found.
	Own *Results
}
