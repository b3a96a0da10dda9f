package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A rig has plugins that do what their blocks say.
type rig struct {
	*testing.T
	policy        string
	root          string
	interrupt     context.CancelFunc
	busy, busiest atomic.Int32
}

func (r *rig) plugins() []Plugin {
	gauge := &Stage{
		Kind: schema.Kind{Type: "gauge", Outputs: map[string]cty.Type{"reading": cty.Number}, Fields: []schema.Field{
			{Name: "world", Type: cty.String, RefersTo: []string{"world"}},
			{Name: "value", Type: cty.Number}, {Name: "does", Type: cty.String}, {Name: "tasks", Type: schema.Strings},
		}},
		Plan: r.planGauge,
	}
	check := &Verdict{
		Kind: schema.Kind{Name: "check", Fields: []schema.Field{{Name: "holds", Type: cty.Bool, Late: true}}},
		Judge: func(_ context.Context, call *Call, _ *Results) (schema.Verdict, error) {
			return schema.Verdict{Status: map[bool]schema.VerdictStatus{true: schema.Pass, false: schema.Fail}[call.Block.Values["holds"].True()]}, nil
		},
	}
	write := func(_ context.Context, call *Call, _ *Results) (map[string][]byte, error) {
		return map[string][]byte{call.Block.Name: nil}, nil
	}
	secrets := func(*schema.Block) []string { return []string{"POST_TOKEN"} }
	return []Plugin{gauge, check, &Report{Kind: schema.Kind{Name: "file"}, Write: write}, &Report{Kind: schema.Kind{Name: "post"}, Sends: true, Secrets: secrets, Write: write}}
}

func (r *rig) planGauge(_ context.Context, call *Call) (*Work, error) {
	var settings struct {
		Value float64
		Does  string
		Tasks []string
	}
	work := &Work{Finish: func(ctx context.Context) (Outcome, error) {
		outcome := Outcome{Result: map[string]float64{"reading": settings.Value}}
		switch settings.Does {
		case "break":
			return Outcome{}, errors.New("broken")
		case "find":
			outcome.Failure = "found"
		case "interrupt":
			r.interrupt()
		}
		return outcome, ctx.Err()
	}}
	err := call.Block.Decode(&settings)
	for _, name := range settings.Tasks {
		work.Tasks = append(work.Tasks, Task{name, func(ctx context.Context) error {
			release, err := call.Acquire(ctx)
			if err != nil {
				return err
			}
			defer release()
			defer r.busy.Add(-1)
			for now := r.busy.Add(1); now > r.busiest.Load(); {
				r.busiest.Store(now)
			}
			_, err = process.Output(ctx, process.Spec{Args: []string{"sleep", "0.02"}})
			return err
		}})
	}
	return work, err
}

func newRig(t *testing.T, policy string) *rig { return &rig{T: t, policy: policy, root: t.TempDir()} }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) session(options Options) *Session {
	registry, err := NewRegistry(r.plugins()...)
	r.must(err)
	fsys := afero.NewMemMapFs()
	r.must(afero.WriteFile(fsys, "policy.hcl", []byte(r.policy), 0o644))
	policy, diagnostics := schema.Load(fsys, "policy.hcl", schema.Options{Kinds: registry.Kinds(), Run: options.Run})
	if diagnostics.HasErrors() {
		r.Fatal(diagnostics)
	}
	options.Root, options.CacheDir, options.Out = r.root, r.TempDir(), filepath.Join(r.TempDir(), "out")
	session, err := NewSession(registry, policy, options)
	r.must(err)
	r.Cleanup(func() { r.must(session.Close()) })
	return session
}

// run returns the results as they were written.
func (r *rig) run(options Options, addresses ...string) *Results {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r.interrupt = cancel
	session := r.session(options)
	_, err := session.Execute(ctx, addresses)
	r.must(err)
	results, err := ReadResults(afero.NewOsFs(), session.Out)
	r.must(err)
	return results
}

func (r *rig) expect(results *Results, exit int, steps ...string) {
	r.Helper()
	var got []string
	for _, step := range results.Steps {
		got = append(got, strings.TrimSpace(step.Address+" "+string(step.Status)+" "+step.Cause))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(steps)), slices.Sorted(slices.Values(got))); diff != "" || results.ExitCode() != exit {
		r.Errorf("exit %d, want %d\n%s", results.ExitCode(), exit, diff)
	}
}

func TestVerdictsReadOutputs(t *testing.T) {
	r := newRig(t, `
		gauge "a" { value = 7 }
		verdict "check" "high" { holds = gauge.a.reading > 5 }
		verdict "check" "soft" {
			holds    = gauge.a.reading > 9
			severity = "warning"
		}
		verdict "check" "unasked" {
			when  = gauge.a.reading > 9
			holds = false
		}`)
	results := r.run(Options{})
	r.expect(results, 0, "gauge.a passed", "verdict.check.high passed", "verdict.check.soft passed", "verdict.check.unasked skipped")
	for name, want := range map[string]schema.VerdictStatus{"check.high": schema.Pass, "check.soft": schema.Warn, "check.unasked": schema.Skipped} {
		if got := results.Verdicts[name].Status; got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
	r.policy = strings.ReplaceAll(r.policy, "warning", "error")
	if code := r.run(Options{}).ExitCode(); code != ExitFailed {
		t.Errorf("exit %d", code)
	}
}

func TestAnErrorSkipsDependentsAndNamesItsRootButReportsRun(t *testing.T) {
	r := newRig(t, `
		world "old" { source = "armed" }
		gauge "a" { world = world.old }
		gauge "b" { value = 1 }
		verdict "check" "a" { holds = gauge.a.reading > 0 }
		report "file" "log" { depends_on = [verdict.check.a] }`)
	results := r.run(Options{})
	r.expect(results, ExitUnmeasured, "world.old errored", "gauge.a skipped world.old", "gauge.b passed", "verdict.check.a skipped world.old", "report.file.log passed")
	_, err := os.Stat(filepath.Join(results.Dir, "log"))
	r.must(err)
}

const twoGauges = `
	gauge "a" { value = 1 }
	gauge "b" { does = "find" }
	verdict "check" "a" { holds = gauge.a.reading > 0 }
	report "file" "a" { depends_on = [verdict.check.a] }
	report "post" "all" {}
	trigger "nightly" {
		schedule = "0 2 * * *"
		run      = [gauge.b]
	}`

func TestAddressesAndTriggersChooseStages(t *testing.T) {
	r := newRig(t, twoGauges)
	r.expect(r.run(Options{}, "gauge.a"), 0, "gauge.a passed", "verdict.check.a passed", "report.file.a passed", "report.post.all skipped")
	r.expect(r.run(Options{Run: schema.Run{Trigger: "nightly", CI: "some"}}), ExitFailed,
		"gauge.b failed", "verdict.check.a skipped", "report.file.a skipped", "report.post.all passed")
	_, err := r.session(Options{}).Execute(t.Context(), []string{"gauge.c"})
	if !errors.As(err, new(*UsageError)) || !strings.Contains(err.Error(), "gauge.a, gauge.b") {
		t.Error(err)
	}
}

func TestTasksShareTheJobLimit(t *testing.T) {
	r := newRig(t, `gauge "a" { tasks = ["1", "2", "3", "4", "5"] }`)
	if results := r.run(Options{Jobs: 2}); len(results.Steps) != 6 || r.busiest.Load() > 2 {
		t.Errorf("%d steps, %d at once", len(results.Steps), r.busiest.Load())
	}
}

func TestAnInterruptedRunWritesWhatItKnowsAndSendsNothing(t *testing.T) {
	r := newRig(t, `
		gauge "a" { does = "interrupt" }
		verdict "check" "a" { holds = gauge.a.reading > 0 }
		report "file" "log" {}
		report "post" "chat" {}`)
	results := r.run(Options{Publish: true})
	r.expect(results, ExitInterrupted, "gauge.a interrupted", "verdict.check.a skipped", "report.file.log passed", "report.post.chat skipped")
	if len(results.Names("gauge")) != 1 {
		t.Error("the partial result is lost")
	}
}

func TestPartsJudgeNothingAndAMergeNamesWhatItCannotUse(t *testing.T) {
	r := newRig(t, twoGauges)
	part := func(index int, commit string) *Results {
		return r.run(Options{Part: &schema.Part{Index: index, Count: 4}, Run: schema.Run{Commit: commit}})
	}
	first, damaged := part(1, "new"), part(4, "new")
	r.expect(first, ExitFailed, "gauge.a passed", "gauge.b failed")
	r.must(os.WriteFile(filepath.Join(damaged.Dir, ResultFile), []byte("{"), 0o644))

	parts, lost := ReadParts(afero.NewOsFs(), []string{filepath.Dir(first.Dir), part(2, "new").Dir, part(2, "new").Dir, part(3, "old").Dir, damaged.Dir})
	merged, err := r.session(Options{}).Merge(t.Context(), parts, lost)
	r.must(err)
	r.expect(merged, ExitFailed, "gauge.a passed", "gauge.b failed", "verdict.check.a passed", "report.file.a passed", "report.post.all skipped")
	for i, want := range []string{"is damaged", "is there twice", "another commit", "3/4 is missing", "4/4 is missing"} {
		if len(merged.LostParts) != 5 || !strings.Contains(merged.LostParts[i], want) {
			t.Fatalf("want %q in %q", want, merged.LostParts)
		}
	}
}

func TestSetupRunsInTheCopyWithoutTheReportsTokens(t *testing.T) {
	t.Setenv("POST_TOKEN", "secret")
	r := newRig(t, `
		world "built" { setup = [["sh", "-c", "echo made $POST_TOKEN > made"]] }
		report "post" "chat" {}`)
	session := r.session(Options{})
	built, err := session.World(t.Context(), "world.built")
	r.must(err)
	workspace, err := session.Open(t.Context(), built)
	r.must(err)
	defer workspace.Close()
	_, err = workspace.Reset()
	r.must(err)
	made, _ := os.ReadFile(filepath.Join(workspace.Dir, "made"))
	if inProject, _ := os.ReadDir(r.root); string(made) != "made\n" || len(inProject) > 0 {
		t.Errorf("%q, and in the project %v", made, inProject)
	}
}

func TestARegistryRefusesTwinsAndStrays(t *testing.T) {
	stray := &Runner{Name: "stray", Language: "none", Run: func(context.Context, Suite, Selection) (*TestRun, error) { return nil, nil }}
	_, err := NewRegistry(stray, stray, &Stage{})
	for _, want := range []string{"two of the runner", "needs the language", "lacks a name"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in %v", want, err)
		}
	}
}
