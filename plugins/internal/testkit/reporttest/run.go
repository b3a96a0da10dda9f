// Package reporttest runs verdicts and reports in tests: through a real policy and
// the real engine, on stage results that the test gives.
package reporttest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A Case is one run.
type Case struct {
	// Policy has the verdicts and reports. The stage blocks are added to it.
	Policy string
	// A stage among Plugins does not run. It only gives its findings and cases.
	Plugins []engine.Plugin
	// Stages are by address, such as "mutation.code".
	Stages map[string]Stage
	// Kinds give stages their real fields and outputs. Any other has no field, and two scores.
	Kinds []schema.Kind
	// Options may be empty. Root is then an empty folder.
	engine.Options
	// Env is all that Getenv sees.
	Env []string
}

// A Stage is how one stage block ends.
type Stage struct {
	engine.Outcome
	Err error
}

// A Run is what a Case gave.
type Run struct {
	*engine.Results
	// Stdout has what the reports printed, and Said their news.
	Stdout, Said string
	t            testing.TB
}

// Load checks the case's policy.
func (c Case) Load() (*engine.Registry, *schema.Policy, error) {
	text, plugins := c.Policy+"\n", slices.Clone(c.Plugins)
	for _, kind := range []string{"mutation", "prove", "fuzz", "property"} {
		given := c.stage(kind)
		plugins = slices.DeleteFunc(plugins, func(plugin engine.Plugin) bool {
			stage, isStage := plugin.(*engine.Stage)
			if isStage && stage.Kind.Type == kind {
				given.Findings, given.Cases = stage.Findings, stage.Cases
			}
			return isStage && stage.Kind.Type == kind
		})
		plugins = append(plugins, given)
	}
	var blocks []string
	for address := range c.Stages {
		kind, name, _ := strings.Cut(address, ".")
		blocks = append(blocks, kind+` "`+name+"\" {}\n")
	}
	slices.Sort(blocks)
	registry, err := engine.NewRegistry(plugins...)
	if err != nil {
		return nil, nil, err
	}
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "policy.hcl", []byte(text+strings.Join(blocks, "")), 0o644); err != nil {
		return nil, nil, err
	}
	policy, diagnostics := schema.Load(files, "policy.hcl", schema.Options{Kinds: registry.Kinds(), Run: c.Run})
	if diagnostics.HasErrors() {
		return nil, nil, diagnostics
	}
	return registry, policy, nil
}

func (c Case) stage(blockType string) *engine.Stage {
	kind := schema.Kind{Type: blockType, Outputs: map[string]cty.Type{"score": cty.Number, "logic_score": cty.Number}}
	if index := slices.IndexFunc(c.Kinds, func(given schema.Kind) bool { return given.Type == blockType }); index >= 0 {
		kind = c.Kinds[index]
	}
	return &engine.Stage{
		Kind: kind,
		Plan: func(_ context.Context, call *engine.Call) (*engine.Work, error) {
			stage := c.Stages[call.Block.Address]
			return &engine.Work{Finish: func(context.Context) (engine.Outcome, error) { return stage.Outcome, stage.Err }}, nil
		},
	}
}

// Execute runs the case.
func (c Case) Execute(t testing.TB) Run {
	t.Helper()
	registry, policy, err := c.Load()
	if err != nil {
		t.Fatal(err)
	}
	var stdout strings.Builder
	var news listener
	options, scratch := c.Options, t.TempDir()
	if options.Root == "" {
		options.Root = t.TempDir()
	}
	options.Out, options.CacheDir, options.Version = filepath.Join(scratch, "out"), filepath.Join(scratch, "cache"), "1.2.3"
	options.Stdout, options.Observer = &stdout, &news
	options.Getenv = func(name string) string { return process.Getenv(c.Env, name) }
	session, err := engine.NewSession(registry, policy, options)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	results, err := session.Execute(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Run{Results: results, Stdout: stdout.String(), Said: news.said.String(), t: t}
}

// File returns a file of the output folder.
func (r Run) File(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		r.t.Fatalf("%v; the steps were %+v", err, r.Steps)
	}
	return string(data)
}

// Ended checks how a step ended, and that its reason has each of the texts.
func (r Run) Ended(address string, status schema.StepStatus, texts ...string) {
	r.t.Helper()
	step, _ := r.Step(address)
	if step.Status != status {
		r.t.Fatalf("%s ended as %+v, want %s", address, step, status)
	}
	Contains(r.t, step.Reason, texts...)
}

// Summary gives Options.Summarize for a fixed text.
func Summary(text string) func(*engine.Registry, *engine.Results) (string, error) {
	return func(*engine.Registry, *engine.Results) (string, error) { return text, nil }
}

type listener struct {
	mutex sync.Mutex
	said  strings.Builder
}

func (l *listener) Say(address, text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.said.WriteString(address + ": " + text + "\n")
}

func (*listener) Progress(string, int, int, string) {}
