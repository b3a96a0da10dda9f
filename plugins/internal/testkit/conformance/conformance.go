// Package conformance checks a runner, with its real tool, for the ways in which fast mutation
// testing goes wrong. Every runner passes the same checks.
//
// A runner supplies a project as a txtar file. For each of the hazards below, one line of its code
// has the number 41 and the comment "hazard:NAME". The mutant makes that number 42, and the tests
// do with it what the hazard says. $ROOT in a file is the project's own folder, and a file named
// NAME.link becomes a symbolic link to the path that it holds.
//
// Collisions between jobs and a busy machine are the judge's to see, whatever the runner, and package mutate tests them.
package conformance

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// hazards has the status that the whole suite gives each mutant.
var hazards = map[string]schema.MutantStatus{
	"checked":   schema.Killed,     // A test checks the value.
	"unchecked": schema.Survived,   // A test runs the code, and checks nothing.
	"unreached": schema.NoCoverage, // No test runs the code.
	"startup":   schema.Killed,     // The code runs at import or start-up, and a test checks what it left.
	"cache":     schema.Killed,     // One test fills a cache with the value, and only the next checks it.
	"order":     schema.Survived,   // The test that runs the code fails unless another ran first.
	"flaky":     schema.Survived,   // That test fails every second time, by the count in the file $FLAKY_COUNTER, if set.
	"child":     schema.Killed,     // Only a child process with an empty environment runs the code.
	"link":      schema.Killed,     // The tests load the code by an absolute path or link into the project.
	"exit":      schema.Killed,     // The value fails the suite after the last test.
	"crash":     schema.Killed,     // The value ends the process in the middle of a test.
	"text":      schema.Killed,     // No test runs the code, but one reads its file, which has no other hazard.
	"long":      schema.Survived,   // The value gives a loop half a million more turns.
	"endless":   schema.Timeout,    // The value keeps a loop from ending, which its steps show.
	"hang":      schema.Timeout,    // The value makes a test wait for ever, which only the clock shows.
}

// A Subject is a runner, and what it takes to run its project.
type Subject struct {
	Language *engine.Language
	Runner   *engine.Runner
	// Fixture is the path of the txtar file.
	Fixture string
	// These are as in a test block.
	Command []string
	JUnit   string
	Env     map[string]string
	// Except says why a hazard does not apply. It may also name the checks "filter" and "build".
	Except map[string]string
}

// Check runs all checks. Under -short it skips them.
func Check(t *testing.T, subject Subject) {
	testcheck.Slow(t)
	t.Parallel()
	p := open(t, subject)
	// A flaky test would be in the way of the others.
	steady := lo.Without(lo.Keys(hazards), append(lo.Keys(subject.Except), "flaky")...)
	p.judge(t, nil, steady...)
	p.run(t, "flaky", func(t *testing.T) {
		p.judge(t, map[string]string{"FLAKY_COUNTER": filepath.Join(p.outside, "counter")}, "flaky")
	})
	p.run(t, "filter", p.checkFilter)
	p.run(t, "build", p.checkBuild)
}

// A project is a subject's, open in a session.
type project struct {
	Subject
	session *engine.Session
	world   *engine.World
	// outside is a folder that tests may really change.
	outside string
	// files has the file of each hazard.
	files map[string]string
	// testID is that of any one test, once the suite has been traced.
	testID string
}

var label = regexp.MustCompile(`hazard:(\w+)`)

func open(t *testing.T, subject Subject) *project {
	archive, err := txtar.ParseFile(subject.Fixture)
	testcheck.Must(t, err)
	base, err := filepath.EvalSymlinks(t.TempDir())
	testcheck.Must(t, err)
	p, root := &project{Subject: subject, files: map[string]string{}}, filepath.Join(base, "project")
	for _, file := range archive.Files {
		text := strings.ReplaceAll(string(file.Data), "$ROOT", root)
		name, isLink := strings.CutSuffix(filepath.Join(root, file.Name), ".link")
		testcheck.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if isLink {
			testcheck.Must(t, os.Symlink(strings.TrimSpace(text), name))
		} else {
			testcheck.Must(t, os.WriteFile(name, []byte(text), 0o644))
		}
		for _, match := range label.FindAllStringSubmatch(text, -1) {
			p.files[match[1]] = file.Name
		}
	}

	language, runner := *subject.Language, *subject.Runner
	language.Mutators = []engine.Mutator{{Name: "answer", Language: language.Name, Class: schema.Logic, Rules: []engine.Rule{{Match: "41", Replace: "42"}}}}
	if runner.Prepare != nil {
		runner.Prepare = p.watchWorkers(t)
	}
	registry, err := engine.NewRegistry(&language, &runner)
	testcheck.Must(t, err)
	p.outside = filepath.Join(base, "outside")
	isolation := &schema.Block{Values: map[string]cty.Value{"require": cty.StringVal("none"), "writable": cty.ListVal([]cty.Value{cty.StringVal(p.outside)})}}
	isolation.Type = "isolation"
	p.session, err = engine.NewSession(registry, &schema.Policy{Blocks: []*schema.Block{isolation}}, engine.Options{Root: root, CacheDir: filepath.Join(base, "cache"), Jobs: 1})
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, p.session.Close()) })
	p.world, err = p.session.World(t.Context(), "")
	testcheck.Must(t, err)
	return p
}

func (p *project) run(t *testing.T, name string, check func(*testing.T)) {
	if p.Except[name] == "" {
		t.Run(name, check)
	}
}

func (p *project) test(env map[string]string) engine.Test {
	return engine.Test{Runner: p.Runner.Name, Dir: ".", Command: p.Command, JUnit: p.JUnit, Env: lo.Assign(p.Env, env)}
}

// judge tests the mutants of some hazards in one run, and checks their results.
func (p *project) judge(t *testing.T, env map[string]string, names ...string) {
	analysis, err := mutate.Find(t.Context(), mutate.Request{
		Session: p.session, World: p.world, Tests: []engine.Test{p.test(env)}, Include: lo.Values(p.files),
	})
	testcheck.Must(t, err)
	defer analysis.Close()
	mutants := map[string]*mutate.Mutant{}
	for _, mutant := range analysis.Mutants {
		line := strings.Split(analysis.Sources[mutant.File].Text, "\n")[mutant.Line-1]
		if match := label.FindStringSubmatch(line); match != nil && slices.Contains(names, match[1]) {
			mutants[match[1]] = mutant
		}
	}
	testcheck.Must(t, analysis.Test(t.Context(), lo.Values(mutants), mutate.Method{}))
	for _, name := range slices.Sorted(slices.Values(names)) {
		switch mutant := mutants[name]; {
		case mutant == nil:
			t.Errorf("%s: the project has no mutant for it", name)
		case mutant.Status != hazards[name]:
			t.Errorf("%s: the mutant is %s, and not %s: %s", name, mutant.Status, hazards[name], mutant.Reason)
		// A command is one test, and can't go on without a part of it that is flaky.
		case mutant.FellBack && name != "text" && (name != "flaky" || p.Runner.Language != ""):
			t.Errorf("%s: the mutant left the fast path", name)
		case name == "endless" && !strings.Contains(strings.ToLower(mutant.Reason), "loop") && !strings.Contains(mutant.Reason, "steps"):
			t.Errorf("%s: the clock ended the loop, and not its steps: %s", name, mutant.Reason)
		}
	}
	if t.Failed() {
		t.Logf("notes: %q", analysis.Notes)
	}
}

// watchWorkers wraps the runner's Prepare, so that the workers which the judge starts check themselves.
func (p *project) watchWorkers(t *testing.T) func(context.Context, engine.Preparation) (*engine.FastPath, error) {
	return func(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
		fast, err := p.Runner.Prepare(ctx, preparation)
		if err != nil {
			return nil, err
		}
		start := fast.Start
		fast.Start = func(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
			started, err := start(ctx, suite)
			return &watched{Worker: started, t: t, project: p, flaky: suite.Env["FLAKY_COUNTER"] != ""}, err
		}
		return fast, nil
	}
}

type watched struct {
	engine.Worker
	t       *testing.T
	project *project
	flaky   bool
}

// Run checks that no shortcut is given up, since the results alone would be right with a server that never starts.
func (w *watched) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	run, err := w.Worker.Run(ctx, trial)
	if err != nil || w.flaky {
		return run, err
	}
	if run.Note != "" {
		w.t.Errorf("the worker gave up a shortcut: %s", run.Note)
	}
	if w.project.testID == "" && len(run.Tests) > 0 {
		w.project.testID = run.Tests[0].ID
		if _, err := w.Worker.Run(ctx, engine.Trial{Tests: []string{w.project.absentID()}}); err == nil {
			w.t.Error("filter: a trial of a test that does not exist is no error")
		}
	}
	return run, nil
}

func (p *project) absentID() string { return p.testID + "Absent" }

func (p *project) suite(t *testing.T) engine.Suite {
	workspace, err := p.session.Store.Checkout(t.Context(), p.world.Snapshot, false)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, workspace.Close()) })
	suite := p.session.Suite(p.test(nil), workspace)
	suite.Mutating = true
	return suite
}

// checkFilter checks that a filter which matches no test is an error, and not a pass.
func (p *project) checkFilter(t *testing.T) {
	if run, err := p.Runner.Run(t.Context(), p.suite(t), engine.Selection{IDs: []string{p.absentID()}}); err == nil {
		t.Errorf("a run of %s is no error: %+v", p.absentID(), run)
	}
}

// checkBuild checks that code which does not compile can be told from a kill.
func (p *project) checkBuild(t *testing.T) {
	suite, file := p.suite(t), p.files["checked"]
	text, err := p.world.Snapshot.ReadFile(file)
	testcheck.Must(t, err)
	testcheck.Must(t, suite.Workspace.Write(file, fmt.Appendf(text, ")\n")))
	run, err := p.Runner.Run(t.Context(), suite, engine.Selection{FailFast: true})
	testcheck.Must(t, err)
	if run.Failure == nil {
		t.Fatalf("the run as a whole did not fail: %+v", run)
	}
	compiles := run.Failure.Kind != engine.Build
	if p.Language.Compiles != nil {
		compiles, err = p.Language.Compiles(t.Context(), suite, file)
		testcheck.Must(t, err)
	}
	if compiles {
		t.Errorf("a syntax error counts as a kill: %+v", run.Failure)
	}
}
