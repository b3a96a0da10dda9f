package mutation

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestANarrowedRunKeepsOtherBlocksAndVoidsEditedFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, "f; f", "a check:1 touch:2")
	p.blocks = `mutation "other" {}`
	narrowed := func(last ending, options engine.Options) ending {
		options.Last = last.results
		return p.read(p.call(options).Execute(t.Context(), []string{"mutation.code"}))
	}
	second := []engine.Place{{Text: "f2", Path: ".", Function: "f2"}}
	whole := p.run(engine.Options{})

	testcheck.Must(p, p.Add(toy.TestFile, "a check:1 check:2\n"))
	updated := narrowed(whole, engine.Options{Places: second})
	testcheck.Equal(p, updated.statuses(), []string{"code.toy:f1 Killed", "code.toy:f2 Killed", "code.toy:f1 Killed", "code.toy:f2 Survived"})
	testcheck.Equal(p, []any{updated.Complete, updated.Killed, len(updated.results.Own.Mutants.List), updated.results.Updates != nil}, []any{false, 2, 1, true})

	testcheck.Must(p, p.Add(toy.CodeFile, "f\nf\nf\n"))
	edited := narrowed(updated, engine.Options{Places: second})
	testcheck.Equal(p, edited.statuses(), []string{"code.toy:f1 Pending", "code.toy:f2 Killed", "code.toy:f3 Pending"})

	retested := narrowed(edited, engine.Options{Survivors: true})
	testcheck.Equal(p, retested.statuses(), []string{"code.toy:f1 Killed", "code.toy:f2 Killed", "code.toy:f3 NoCoverage"})
	testcheck.Equal(p, []any{len(retested.results.Own.Mutants.List), retested.Complete}, []any{2, false})
}

func TestASupersededRunWritesNoResults(t *testing.T) {
	t.Parallel()
	p, out := newProject(t, "f", "a check:1"), t.TempDir()
	ctx, stop := context.WithCancelCause(t.Context())
	p.Meddle = func(toy.Run, *engine.TestRun) error {
		stop(engine.ErrSuperseded)
		return nil
	}
	_, err := p.call(engine.Options{Out: out}).Execute(ctx, nil)
	if _, statErr := os.Stat(filepath.Join(out, engine.ResultFile)); !errors.Is(err, engine.ErrSuperseded) || statErr == nil {
		t.Errorf("%v, and result.json: %v", err, statErr)
	}
}
