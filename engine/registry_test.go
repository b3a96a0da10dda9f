package engine

import (
	"context"
	"testing"

	"github.com/cupel/cupel/schema"
)

func TestARegistryRefusesTwinsStraysAndPluginsThatLackAPiece(t *testing.T) {
	r := newRig(t, "")
	sound, shell := tallyStage(), &Runner{Name: "shell", Run: runNothing}
	named := schema.Kind{Type: "x", Name: "x"}
	runTool := func(context.Context, Search, int) (*Findings, error) { return nil, nil }
	_, err := NewRegistry(shell, shell, toyRunner("ruby", "red"))
	r.refuses(err, "there are two of the runner \"shell\"\nthe runner \"ruby\" needs the language \"red\"")
	for _, plugin := range []Plugin{
		&Stage{Plan: sound.Plan}, &Stage{Kind: named}, &Stage{Kind: named, Plan: sound.Plan, Parts: sound.Parts},
		&Language{Name: "x"}, &Runner{Name: "x"}, &Verdict{Kind: named}, &Report{Kind: named},
		&MutationTool{Name: "x", Run: runTool}, &MutationTool{Name: "x", Score: func([]schema.Mutant) *float64 { return nil }},
	} {
		_, err := NewRegistry(plugin)
		r.refuses(err, "lacks a name or a function")
	}
}

func TestPluginsAreFoundByName(t *testing.T) {
	r := newRig(t, "")
	for _, name := range []string{"first", "ruby"} {
		r.extra = append(r.extra, &MutationTool{
			Name: name, Run: func(context.Context, Search, int) (*Findings, error) { return nil, nil }, Score: func([]schema.Mutant) *float64 { return nil },
		})
	}
	plugins := r.session(Options{}).Plugins
	r.equal([]string{"tally", "blue", "blue", "rose", "ruby"}, []string{
		plugins.Stage("tally").Kind.Type, plugins.Language("blue").Name, plugins.LanguageOf("a.red/b.blue").Name, plugins.Runner("rose").Name, plugins.Tool("ruby").Name,
	})
	if plugins.Stage("x") != nil || plugins.Language("x") != nil || plugins.LanguageOf("red") != nil || plugins.Runner("x") != nil || plugins.Tool("x") != nil {
		t.Error("a name that no plugin has is found")
	}
}

func TestAStageTakesChoicesFromOtherPlugins(t *testing.T) {
	r := newRig(t, `tally "a" { runner = "make" }`)
	r.equal([]string{"Invalid runner"}, r.faults())
}

func TestTheFirstFailureIsATestsBeforeTheRuns(t *testing.T) {
	r := newRig(t, "")
	crash, clock := &Failure{Kind: Crash}, &Failure{Kind: Clock}
	passed, silent, crashed := TestResult{Status: TestPassed}, TestResult{ID: "silent", Status: TestFailed}, TestResult{ID: "crashed", Status: TestFailed, Failure: crash}
	for _, test := range []struct {
		run     TestRun
		test    *TestResult
		failure *Failure
	}{
		{TestRun{Tests: []TestResult{passed}}, nil, nil},
		{TestRun{Tests: []TestResult{passed}, Failure: clock}, nil, clock},
		{TestRun{Tests: []TestResult{passed, crashed, silent}, Failure: clock}, &crashed, crash},
		{TestRun{Tests: []TestResult{silent}}, &silent, &Failure{Kind: Assertion}},
	} {
		failed, failure := test.run.FirstFailure()
		r.equal([]any{test.test, test.failure}, []any{failed, failure})
	}
}
