package mutate

import (
	"context"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestAGroupThatReadsTheSourceMeetsEachMissedMutantWritten(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f; f", "a check:1; b; b")
	p.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		run.Read, run.Note = map[string][]string{"a": {"data.txt"}, "b": {toy.CodeFile}}, "The worker is slow."
		if !asked.Woven && asked.Mutant == 2 {
			run.Tests[0].Status, run.Tests[0].Failure = engine.TestFailed, &engine.Failure{Message: "no match"}
		}
		return nil
	}
	analysis := p.judge(t, Method{})
	var statuses []schema.MutantStatus
	for _, mutant := range analysis.Mutants {
		statuses = append(statuses, mutant.Status)
	}
	testcheck.Equal(t, statuses, []schema.MutantStatus{schema.Killed, schema.Killed, schema.NoCoverage})
	testcheck.Equal(t, analysis.Mutants[1].Reason, readsText+"no match")
	testcheck.Equal(t, p.runs(func(run toy.Run) bool { return run.Mutant == 3 }), "3:t2,t3=")
	testcheck.Equal(t, analysis.Notes, []string{"The worker is slow."})
}

func TestAWorkerThatIgnoresTheSourceRunsItsReadersItself(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a check:1; b; b")
	prepare := p.Runner.Prepare
	p.Runner.Prepare = func(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
		fast, err := prepare(ctx, preparation)
		fast.IgnoresSource = true
		return fast, err
	}
	p.Meddle = func(_ toy.Run, run *engine.TestRun) error {
		run.Read = map[string][]string{"b": {toy.CodeFile}}
		return nil
	}
	testcheck.Equal(t, detected(p.judge(t, Method{})), []bool{true, false})
	testcheck.Equal(t, p.runs(func(run toy.Run) bool { return run.Mutant == 2 || !run.Woven }), "2:whole")
}
