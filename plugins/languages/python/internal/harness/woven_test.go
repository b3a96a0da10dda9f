package harness_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/python/internal/harness"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

func TestWovenMutantsAreTheEditedFiles(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/syntax.txtar"))
	found, err := python.Language.Find(t.Context(), engine.Search{Suite: suite, Files: []string{"hard.py"}, Mutators: python.Language.Mutators})
	testcheck.Must(t, err)
	if len(found.Mutants) < 100 || len(found.Notes) > 0 {
		t.Fatalf("%d mutants: %v", len(found.Mutants), found.Notes)
	}
	var edits [][]any
	for i, mutant := range found.Mutants {
		edits = append(edits, []any{i + 1, mutant.Start, mutant.End, mutant.Replacement})
	}
	input, err := json.Marshal(edits)
	testcheck.Must(t, err)
	env, err := pyenv.Find(t.Context(), suite)
	testcheck.Must(t, err)
	testcheck.Must(t, harness.InstallHelper(env))
	spec := env.Process("compare.py", "hard.py")
	spec.Stdin = bytes.NewReader(input)
	if faults, err := process.Output(t.Context(), spec); err != nil || len(faults) > 0 {
		t.Errorf("%v\n%s", err, faults)
	}
}
