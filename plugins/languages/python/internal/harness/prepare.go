package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/schema"
)

// weaveScript first takes the project's folder off the path, where a module may
// have the name of a standard one.
const weaveScript = `
import sys
sys.path = [entry for entry in sys.path if entry]
from _cupel.weave import main
main(sys.argv[1])`

// A fastPath is what the workers of one run share.
type fastPath struct {
	tool *Framework
	// code is the folder of the woven code, and the compiled code of other modules.
	code    string
	mutants []schema.Mutant
	watches map[int]engine.Watch
	bodies  []engine.Body
	woven   wovenBodies
	// baseline is set by the traced trial.
	baseline atomic.Pointer[baseline]
	// count is that of the woven mutants.
	count      int
	rehearsals worker.Rehearsals
}

// Prepare has the project's Python compile each file with all its mutants.
func (f *Framework) Prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	numbers, ok := preparation.Weaving.Plan.([]int)
	if !ok {
		return nil, errors.New(f.name + " can only run Python's mutants")
	}
	l, err := f.newLauncher(ctx, preparation.Suite)
	if err != nil {
		return nil, err
	}
	fast := &fastPath{tool: f, code: l.file("build"), mutants: preparation.Mutants, watches: preparation.Weaving.Watches, bodies: preparation.Weaving.Bodies, count: len(numbers)}
	if err := os.Mkdir(fast.code, 0o700); err != nil {
		return nil, err
	}
	fast.baseline.Store(&baseline{})
	output, err := weaveWith(ctx, l.Env, weaveScript, fast.code, preparation.Weaving, preparation.Mutants)
	if err != nil {
		return nil, err
	}
	path := &engine.FastPath{Start: fast.start}
	return path, errors.Join(json.Unmarshal(output, path), json.Unmarshal(output, &fast.woven))
}

// weaveWith gives a script the edits and the bodies of each file, and returns what it prints.
func weaveWith(ctx context.Context, env *pyenv.Env, script, argument string, weaving *engine.Weaving, mutants []schema.Mutant) ([]byte, error) {
	type fileEdits struct{ Edits, Bodies [][]any }
	byFile := map[string]*fileEdits{}
	for _, number := range weaving.Plan.([]int) {
		mutant := mutants[number-1]
		file := cmp.Or(byFile[mutant.File], &fileEdits{})
		file.Edits = append(file.Edits, []any{number, mutant.Start, mutant.End, mutant.Replacement, weaving.Watches[number].Mark})
		byFile[mutant.File] = file
	}
	for _, body := range weaving.Bodies {
		byFile[body.File].Bodies = append(byFile[body.File].Bodies, []any{body.Start, body.Mark})
	}
	input, err := json.Marshal(byFile)
	if err != nil {
		return nil, err
	}
	spec := env.Tool("-c", script, argument)
	spec.Stdin, spec.Timeout = bytes.NewReader(input), 0
	output, err := process.Output(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("can't weave the mutants, which needs Python 3.9 or later: %w", err)
	}
	return output, nil
}
