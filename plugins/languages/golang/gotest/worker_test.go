package gotest

import (
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/schema"
)

// startWorker returns a worker in another workspace than the one that built its binaries.
func startWorker(t *testing.T, archive, file string) (engine.Worker, []schema.Mutant) {
	t.Helper()
	project := fixture.Load(t, archive)
	first, second := project.Suite(), project.Suite()
	found, err := golang.Language.Find(t.Context(), engine.Search{Suite: first, Files: []string{file}, Mutators: golang.Language.Mutators})
	testcheck.Must(t, err)
	var numbers []int
	for i := range found.Mutants {
		numbers = append(numbers, i+1)
	}
	weaving, err := found.Weave(t.Context(), numbers)
	testcheck.Must(t, err)
	for name, text := range weaving.Files {
		testcheck.Must(t, first.Workspace.Write(name, text))
		testcheck.Must(t, second.Workspace.Write(name, text))
	}
	fast, err := Runner.Prepare(t.Context(), engine.Preparation{Suite: first, Mutants: found.Mutants, Weaving: weaving})
	testcheck.Must(t, err)
	started, err := fast.Start(t.Context(), second)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	return started, found.Mutants
}

func TestTrials(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	started, mutants := startWorker(t, "testdata/trials.txtar", "trials.go")
	number := func(function, mutator string) int {
		return 1 + slices.IndexFunc(mutants, func(m schema.Mutant) bool { return m.Function == function && m.Mutator == mutator })
	}
	try := func(mutant int, test string) (contained bool, kind engine.FailureKind) {
		run, err := started.Run(t.Context(), engine.Trial{Mutant: mutant, Tests: []string{".:" + test}, FailFast: true, Probe: true})
		testcheck.Must(t, err)
		if _, failure := run.FirstFailure(); failure != nil {
			return false, failure.Kind
		}
		return run.Contained, ""
	}

	traced, err := started.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	var reaching []string
	for _, test := range traced.Tests {
		if slices.Contains(test.Reached, number("Right", "string")) {
			reaching = append(reaching, test.Name)
		}
		if test.File != "trials_test.go" || test.Line == 0 || test.EndLine < test.Line {
			t.Errorf("the trace does not say where this is declared: %+v", test)
		}
	}
	fixture.Expect(t, reaching, "TestRight")

	for i, step := range []struct {
		mutant    int
		test      string
		contained bool
		kind      engine.FailureKind
	}{
		{0, "TestNested", true, ""},
		{number("Nested", "increment"), "TestNested", false, engine.Assertion},
		{number("Nested", "return_value"), "TestNested", false, engine.Assertion},
		{0, "TestSpin", true, ""},
		// This one passes, but leaves the counter wrong for the next trial.
		{number("leave", "remove_statement"), "TestNested", false, ""},
		{0, "TestNested", true, ""},
		{number("Spin", "increment"), "TestSpin", false, engine.Endless},
		{0, "TestLeft", false, ""},
	} {
		if contained, kind := try(step.mutant, step.test); contained != step.contained || kind != step.kind {
			t.Errorf("trial %d: contained is %t, and the failure %q", i, contained, kind)
		}
	}
	if _, err := started.Run(t.Context(), engine.Trial{Tests: []string{".:TestGone"}}); err == nil {
		t.Error("a test that does not exist is no error")
	}
}
