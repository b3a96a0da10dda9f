package harness

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

//go:embed helper/_cupel/*.py helper/_cupel/*/*.py
var helper embed.FS

// A launcher starts a suite's tests with cupel's helper in their process. They talk through
// files in a folder of its own.
type launcher struct {
	*pyenv.Env
	framework *Framework
	folder    string
}

// A request is the helper's Request.
type request struct {
	worker.Request
	Files    []string `json:"files"`
	Done     []string `json:"done"`
	Unsafe   []string `json:"unsafe"`
	Mutating bool     `json:"mutating"`
	// Documented are those of Files that are modules of the product.
	Documented []string `json:"documented"`

	// These are for the fast path, which sets Woven.
	Woven        bool     `json:"woven"`
	Direct       bool     `json:"direct"`
	MemoryLimit  int64    `json:"memoryLimit"`
	Program      []string `json:"program"`
	Before       string   `json:"before"`
	Warm         *warmth  `json:"warm"`
	WatchSeconds float64  `json:"watchSeconds"`
	Modules      []string `json:"modules"`
	Patterns     [][]any  `json:"patterns"`
	Deselected   []string `json:"deselected"`
}

func (f *Framework) newLauncher(ctx context.Context, suite engine.Suite) (*launcher, error) {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	if err := installHelper(env); err != nil {
		return nil, err
	}
	l := &launcher{Env: env, framework: f}
	l.folder, err = os.MkdirTemp(suite.Workspace.Scratch, f.name)
	if err != nil {
		return nil, err
	}
	f.attach(env)
	env.Set("CUPEL_HELPER_REQUEST", l.file("request"))
	env.Set("CUPEL_HELPER_EVENTS", l.file("events"))
	if suite.Mutating && env.Getenv("PYTHONHASHSEED") == "" {
		env.Set("PYTHONHASHSEED", "0")
	}
	if len(l.Command) > 0 {
		return l, nil
	}
	arguments, err := f.arguments(env)
	l.Command = slices.Concat(l.Python, arguments)
	return l, err
}

func installHelper(env *pyenv.Env) error {
	modules, _ := fs.Sub(helper, "helper")
	return env.Install(modules)
}

func (l *launcher) file(name string) string { return filepath.Join(l.folder, name) }

// post writes the request for the next process or trial, and empties the log of events.
func (l *launcher) post(asked request) error {
	asked.Mutating, asked.Unsafe = l.Suite.Mutating, l.Suite.Unsafe
	if only := l.Suite.OnlyFile; only != "" {
		asked.Files = filesOf(l.Suite, engine.Selection{Files: []string{only}})
	}
	text, err := json.Marshal(asked)
	return errors.Join(err, worker.Overwrite(l.file("request"), text), os.WriteFile(l.file("events"), nil, 0o600))
}

func (l *launcher) command() process.Spec { return l.Suite.Process(l.Command...) }
