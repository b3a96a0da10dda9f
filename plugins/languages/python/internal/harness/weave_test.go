package harness

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
	"github.com/cupel/cupel/schema"
)

func TestWhatCannotBeWoven(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/syntax.txtar"))
	source, err := suite.Workspace.Snapshot.ReadFile("hard.py")
	testcheck.Must(t, err)
	edit := func(old, replacement string) schema.Mutant {
		start := bytes.Index(source, []byte(old))
		return schema.Mutant{File: "hard.py", Start: start, End: start + len(old), Replacement: replacement}
	}
	mutants := []schema.Mutant{edit("0.5", "1.5"), edit("yield n, 1", "n"), edit(`assert a, "text"`, "break")}
	path, err := Pytest.Prepare(t.Context(), engine.Preparation{Suite: suite, Mutants: mutants, Weaving: &engine.Weaving{Plan: []int{1, 2, 3}}})
	testcheck.Must(t, err)
	if !slices.Equal(path.Alone, []int{2}) || len(path.NotViable) != 1 || !strings.Contains(path.NotViable[3], "outside loop") {
		t.Errorf("alone: %v; not viable: %v", path.Alone, path.NotViable)
	}
}

func TestAFunctionThatCannotBeWovenKeepsItsMarkAndCostsNoOther(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	// Two copies of this statement are an error, since the second declares a name that the first has set.
	const declaring = "if a: global b; b = 1"
	const source = "def f(a):\n    " + declaring + "\ndef g():\n    return 2\n"
	suite := pytesting.Suite(fixture.Parse(t, "-- a.py --\n"+source))
	first, second := strings.Index(source, declaring), strings.Index(source, "2")
	mutants := []schema.Mutant{
		{File: "a.py", Start: first, End: first + len(declaring), Replacement: strings.Replace(declaring, "if", "while", 1)},
		{File: "a.py", Start: second, End: second + 1, Replacement: "3"},
	}
	l, err := Pytest.newLauncher(t.Context(), suite)
	testcheck.Must(t, err)
	order := map[string][][]any{"Bodies": {{first, 3}, {second, 4}}}
	for i, mutant := range mutants {
		order["Edits"] = append(order["Edits"], []any{i + 1, mutant.Start, mutant.End, mutant.Replacement})
	}
	input, err := json.Marshal(map[string]any{"a.py": order})
	testcheck.Must(t, err)
	spec := l.Process("-c", weaveScript, t.TempDir())
	spec.Stdin = bytes.NewReader(input)
	output, err := process.Output(t.Context(), spec)
	testcheck.Must(t, err)
	var woven struct {
		Alone []int
		wovenBodies
	}
	testcheck.Must(t, json.Unmarshal(output, &woven))
	if !slices.Equal(woven.Alone, []int{1}) || len(woven.Slots) != 2 {
		t.Errorf("the weaver says %s", output)
	}
}
