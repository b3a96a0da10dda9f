package mutation

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// A project is a toy one with the block mutation.code.
type project struct {
	*testing.T
	*toy.Project
	// fields are the block's, and blocks the rest of the policy.
	fields, blocks string
	extra          []engine.Plugin
}

// newProject takes lines that semicolons divide.
func newProject(t *testing.T, code, tests string) *project {
	p := &project{T: t, Project: toy.New(t, strings.Split(code, "; "), strings.Split(tests, "; "))}
	p.Language.CheckRule = func(rule engine.Rule) error { return map[string]error{"(": errors.ErrUnsupported}[rule.Match] }
	return p
}

func (p *project) mentions(text any, want string) {
	p.Helper()
	if !strings.Contains(fmt.Sprint(text), want) {
		p.Errorf("want %q in %v", want, text)
	}
}

func (p *project) load() (*engine.Registry, *schema.Policy, hcl.Diagnostics) {
	plain := &engine.Language{Name: "plain", Extensions: []string{".txt"}}
	registry, err := engine.NewRegistry(append([]engine.Plugin{Stage, plain, p.Language, p.Runner}, p.extra...)...)
	testcheck.Must(p, err)
	fsys := afero.NewMemMapFs()
	testcheck.Must(p, afero.WriteFile(fsys, "policy.hcl", []byte("mutation \"code\" {\n"+p.fields+"\n}\n"+p.blocks), 0o644))
	policy, diagnostics := schema.Load(fsys, "policy.hcl", schema.Options{Kinds: registry.Kinds(), Values: registry.Values()})
	return registry, policy, diagnostics
}

func (p *project) call(options engine.Options) *engine.Call {
	p.Helper()
	registry, policy, diagnostics := p.load()
	if diagnostics.HasErrors() {
		p.Fatal(diagnostics)
	}
	options.Root, options.CacheDir, options.Jobs = p.Root, p.Cache, 1
	session, err := engine.NewSession(registry, policy, options)
	testcheck.Must(p, err)
	p.Cleanup(func() { testcheck.Must(p, session.Close()) })
	return &engine.Call{Session: session, Block: policy.Block("mutation.code")}
}

// An ending is all that a run of the block left.
type ending struct {
	schema.Mutation
	results *engine.Results
	// reason is why its step did not pass.
	reason string
}

func (p *project) read(results *engine.Results, err error) (end ending) {
	p.Helper()
	testcheck.Must(p, err)
	step, _ := results.Step("mutation.code")
	end.results, end.reason = results, step.Reason
	_, err = results.Stage("mutation", "code", &end.Mutation)
	testcheck.Must(p, err)
	return end
}

func (p *project) run(options engine.Options) ending {
	p.Helper()
	return p.read(p.call(options).Execute(p.Context(), nil))
}

func (e ending) statuses() (all []string) {
	for _, mutant := range e.results.Mutants.List {
		all = append(all, mutant.File+":"+mutant.Function+" "+string(mutant.Status))
	}
	return all
}

func (p *project) commit() {
	command := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm t")
	command.Dir = p.Root
	testcheck.Must(p, command.Run())
}

func TestAWholeRunIsCountedAndRemembered(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f alone; f; f", "a check:1 check:2 touch:3")
	p.fields = "audit = 2\nmax_survivors = 1"
	end := p.run(engine.Options{})
	testcheck.Equal(p, []any{end.reason, end.Complete, *end.Score, end.Fallbacks, end.Cached, end.Audited, end.Capped, end.Disagreements}, []any{"", true, 66.67, 1, 0, 2, 0, []schema.Disagreement{}})
	open, _ := filepath.Glob(filepath.Join(p.Cache, "projects/*/w*/scratch"))
	testcheck.Equal(p, len(open), 0)
	testcheck.Equal(p, p.run(engine.Options{}).Cached, 4)
	testcheck.Equal(p, p.run(engine.Options{NoCache: true}).Cached, 0)

	slow := p.run(engine.Options{Reference: true})
	testcheck.Equal(p, []any{*slow.Score, slow.Fallbacks, slow.Audited}, []any{50.0, 0, 0})
}

func TestScoresOfAnotherPathOrOtherMutatorsHaveAnotherMethod(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a check:1")
	p.Language.Mutators = append(p.Language.Mutators, engine.Mutator{Name: "whisper", Class: schema.Text})
	method := func(fields string, options engine.Options) string { p.fields = fields; return p.run(options).Method }
	usual, reference := method("", engine.Options{}), method("", engine.Options{Reference: true})
	p.mentions(usual, "native/fast/")
	testcheck.Equal(p, reference, strings.Replace(usual, "fast", "reference", 1))
	testcheck.Equal(p, method(`exclude = ["x"]`, engine.Options{}), usual)
	for _, fields := range []string{"without = [builtin.text]", `spare_calls = ["log()"]`} {
		if method(fields, engine.Options{}) == usual {
			t.Errorf("%s keeps the method", fields)
		}
	}
	slices.Reverse(p.Language.Mutators)
	p.Runner.Prepare = nil
	testcheck.Equal(p, method("", engine.Options{}), reference)
}

func TestAMutatorOfThePolicysThatMatchesNothingIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a check:1")
	for _, name := range []string{"used", "idle"} {
		p.blocks += fmt.Sprintf("mutator %q {\n language = \"toy\"\n match = \"g\"\n replace = \"h\"\n}\n", name)
	}
	find := p.Language.Find
	p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		findings, err := find(ctx, search)
		findings.Mutants[0].Mutator, findings.Notes = "mutator.used", []string{"a note"}
		return findings, err
	}
	testcheck.Equal(p, p.run(engine.Options{}).Notes, []string{"Warning: mutator.idle matches nothing: no code in scope has the form g", "a note"})
	p.commit()
	testcheck.Must(p, p.Add(toy.CodeFile, "f strict\n"))
	testcheck.Equal(p, p.run(engine.Options{Since: "HEAD"}).Notes, []string{"a note"})
}

func TestSinceAndMutantNarrowARunAndSaySo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f; f", "a check:1 touch:2 touch:3")
	p.fields = "max_survivors = 1"
	p.commit()
	end := p.run(engine.Options{Since: "HEAD"})
	testcheck.Equal(p, []any{end.reason, end.Mutants, end.Complete}, []any{"", 0, false})

	testcheck.Must(p, p.Add(toy.CodeFile, "f\nf strict\nf strict\n"))
	end = p.run(engine.Options{Since: "HEAD"})
	testcheck.Equal(p, end.statuses(), []string{"code.toy:f2 Survived", "code.toy:f3 Survived"})
	testcheck.Equal(p, []any{end.Capped, end.Incomplete}, []any{1, []string{"it covers only the lines changed since HEAD"}})
	p.mentions(p.run(engine.Options{Since: "gone"}).reason, `no ref "gone"`)
	testcheck.Equal(p, p.run(engine.Options{}).Capped, 0)

	one := p.run(engine.Options{Mutants: []string{"unknown", end.results.Mutants.List[1].ID[:6]}})
	testcheck.Equal(p, []any{one.statuses(), one.Cached, one.Incomplete}, []any{[]string{"code.toy:f3 Survived"}, 0, []string{"it covers only the mutants asked for"}})
	// The id may be another block's.
	testcheck.Equal(p, p.run(engine.Options{Mutants: []string{"unknown"}}).reason, "")
}

func TestARunThatMeasuresNothingSaysWhy(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*project){
		"there is no file to mutate": func(p *project) { p.fields = `exclude = ["**"]` },
		"found no tests":             func(p *project) { p.Runner.Detect = nil },
		"nothing is armed":           func(p *project) { p.fields, p.blocks = "world = world.w", `world "w" { source = "armed" }` },
		"no test reaches any":        func(p *project) { testcheck.Must(p, p.Add(toy.TestFile, "a")) },
		"files in scope have none":   func(p *project) { testcheck.Must(p, p.Write([]string{"F"}, []string{"a"})) },
		"no mutant could be judged": func(p *project) {
			p.Meddle = func(asked toy.Run, _ *engine.TestRun) error {
				return map[int]error{1: errors.ErrUnsupported}[asked.Mutant]
			}
		},
	} {
		p := newProject(t, "f", "a check:1")
		spoil(p)
		end := p.run(engine.Options{})
		p.mentions(end.reason+fmt.Sprint(end.results.Steps), want)
		testcheck.Equal(p, end.results.ExitCode(), 3)
	}
}

func TestARunThatStopsKeepsWhatItHasAndSaysWhy(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a need")
	end := p.run(engine.Options{})
	testcheck.Equal(p, []any{end.Incomplete, end.Baseline.Tests[0].Name, end.Mutants}, []any{[]string{"the tests fail without any mutant"}, "t1", 0})

	p.Meddle = func(toy.Run, *engine.TestRun) error { return errors.New("no interpreter") }
	end = p.run(engine.Options{})
	testcheck.Equal(p, []any{end.Incomplete, end.reason, end.Pending}, []any{[]string{"it stopped at an error"}, "no interpreter", 2})

	testcheck.Must(p, p.Add(toy.TestFile, "a check:1 check:2"))
	for _, test := range []struct {
		cause  error
		at     int
		reason string
		want   string
	}{
		{context.Canceled, 2, "", "it was interrupted"},
		{errTimeLimit, 2, "", "it reached its time limit of 1h0m0s"},
		{errTimeLimit, 1, "no mutant ran: it reached its time limit of 1h0m0s", "it reached its time limit of 1h0m0s"},
	} {
		ctx, stop := context.WithCancelCause(t.Context())
		p.fields, p.Meddle = `time_limit = "1h"`, func(asked toy.Run, _ *engine.TestRun) error {
			if asked.Mutant == test.at {
				stop(test.cause)
			}
			return nil
		}
		work, err := Stage.Plan(ctx, p.call(engine.Options{NoCache: true}))
		testcheck.Must(p, err)
		outcome, err := work.Finish(ctx)
		stop(nil)
		result := outcome.Result.(*schema.Mutation)
		testcheck.Equal(p, []any{result.Incomplete, result.Killed, result.Pending}, []any{[]string{test.want}, test.at - 1, 3 - test.at})
		testcheck.Equal(p, err == nil, errors.Is(test.cause, errTimeLimit) && test.reason == "")
		p.mentions(err, test.reason)
	}
}

func TestTheTimeLimitEndsTheContextOfTheTests(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a check:1")
	p.fields = `time_limit = "1h"`
	find := p.Language.Find
	var deadline time.Time
	p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		deadline, _ = ctx.Deadline()
		return find(ctx, search)
	}
	testcheck.Equal(p, []any{p.run(engine.Options{}).Complete, time.Until(deadline).Round(time.Hour)}, []any{true, time.Hour})
}

func TestAPolicyIsCheckedAgainstThePlugins(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f", "a")
	for fields, want := range map[string]string{
		"audit = 0\nspare_calls = [\"log()\"]":                        "",
		"accept \"a\" {\nreason = \"x\"\nexpires = \"2027-03-31\"\n}": "",
		`engine = "other"`:            "Choose from: native.",
		`spare_calls = ["a()", "("]`:  `"(" is not a pattern of any language`,
		`audit = -1`:                  "not a whole number",
		`accept "a" {}`:               `Missing "reason"`,
		`accept "a" { reason = " " }`: "Say why no test should notice",
		"accept \"a\" {\nreason = \"x\"\nexpires = \"soon\"\n}": "is not a date",
	} {
		p.fields = fields
		_, _, diagnostics := p.load()
		testcheck.Equal(p, diagnostics.HasErrors(), want != "")
		p.mentions(diagnostics, want)
	}
}
