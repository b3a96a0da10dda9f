package harness

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/schema"
)

// Wire returns the Wire of a weaving. It writes the woven code as source, since a tool such as
// tox installs a copy of the project, and passes on none of cupel's variables.
func Wire(weaving *engine.Weaving, mutants []schema.Mutant) func(context.Context, engine.Suite) (*engine.Wiring, error) {
	return func(ctx context.Context, suite engine.Suite) (*engine.Wiring, error) {
		suite.Command = nil
		env, err := pyenv.Find(ctx, suite)
		if err != nil {
			return nil, err
		}
		log := filepath.Join(suite.Workspace.Scratch, "python-reached")
		woven, err := WeaveAsSource(ctx, env, log, weaving, mutants)
		if err != nil {
			return nil, err
		}
		wiring := &engine.Wiring{Files: map[string][]byte{}, Select: func(int) error { return os.WriteFile(log, nil, 0o600) }}
		wiring.Reached = func() (marks []int, err error) {
			text, err := os.ReadFile(log)
			for line := range strings.Lines(string(text)) {
				slot, parseErr := strconv.Atoi(strings.TrimSpace(line))
				marks, err = append(marks, lo.NthOrEmpty(woven.Slots, slot)...), errors.Join(err, parseErr)
			}
			return marks, err
		}
		for name, text := range woven.Files {
			wiring.Files[name] = []byte(text)
		}
		wiring.Alone = woven.Alone
		return wiring, nil
	}
}

// A Source is woven code as text.
type Source struct {
	Files map[string]string
	// Slots has the marks that each slot stands for, and Watching the slots that compare values.
	Slots           [][]int
	Watching, Alone []int
}

// WeaveAsSource returns code that traces itself to a log, unless a process has its own switches.
func WeaveAsSource(ctx context.Context, env *pyenv.Env, log string, weaving *engine.Weaving, mutants []schema.Mutant) (woven Source, err error) {
	if err := installHelper(env); err != nil {
		return woven, err
	}
	output, err := weaveWith(ctx, env, strings.Replace(weaveScript, "_cupel.weave", "_cupel.wire", 1), log, weaving, mutants)
	if err != nil {
		return woven, err
	}
	err = json.Unmarshal(output, &woven)
	return woven, err
}
