package pytest

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

//go:embed helper/_cupel/*.py
var helper embed.FS

// A launcher starts a suite's pytest with cupel's plugin in it. They talk through
// files in a folder of its own.
type launcher struct {
	*pyenv.Env
	folder string
}

// A request is the plugin's Request.
type request struct {
	worker.Request
	Files    []string `json:"files"`
	Done     []string `json:"done"`
	Unsafe   []string `json:"unsafe"`
	Mutating bool     `json:"mutating"`

	// These are for the fast path, which sets Woven.
	Woven        bool     `json:"woven"`
	Direct       bool     `json:"direct"`
	Before       string   `json:"before"`
	Warm         *warmth  `json:"warm"`
	WatchSeconds float64  `json:"watchSeconds"`
	Modules      []string `json:"modules"`
	Patterns     [][]any  `json:"patterns"`
	Deselected   []string `json:"deselected"`
}

func newLauncher(ctx context.Context, suite engine.Suite) (*launcher, error) {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	modules, _ := fs.Sub(helper, "helper")
	if err := env.Install(modules); err != nil {
		return nil, err
	}
	l := &launcher{Env: env}
	l.folder, err = os.MkdirTemp(suite.Workspace.Scratch, "pytest")
	if err != nil {
		return nil, err
	}
	// The plugin comes in through the environment, so any command that ends in pytest will do.
	env.Set("PYTEST_PLUGINS", strings.TrimSuffix("_cupel.plugin,"+env.Getenv("PYTEST_PLUGINS"), ","))
	env.Set("CUPEL_PYTEST_REQUEST", l.file("request"))
	env.Set("CUPEL_PYTEST_EVENTS", l.file("events"))
	if suite.Mutating && env.Getenv("PYTHONHASHSEED") == "" {
		env.Set("PYTHONHASHSEED", "0")
	}
	return l, l.defaultCommand()
}

// defaultCommand fills in a command that the policy left out.
func (l *launcher) defaultCommand() error {
	if len(l.Command) > 0 {
		return nil
	}
	l.Command = slices.Concat(l.Python, []string{"-m", "pytest"})
	if !l.Suite.Mutating {
		return nil
	}
	settings, err := mutmutconfig.Read(afero.NewOsFs(), l.Suite.Path())
	if err == nil {
		l.Command = append(l.Command, settings.PytestArgs...)
	}
	return err
}

func (l *launcher) file(name string) string { return filepath.Join(l.folder, name) }

// post writes the request for the next process or trial, and empties the log of events.
func (l *launcher) post(asked request) error {
	asked.Mutating, asked.Unsafe = l.Suite.Mutating, l.Suite.Unsafe
	text, err := json.Marshal(asked)
	return errors.Join(err, worker.Overwrite(l.file("request"), text), os.WriteFile(l.file("events"), nil, 0o600))
}

func (l *launcher) command() process.Spec { return l.Suite.Process(l.Command...) }

// notStarted explains a command that ended before pytest loaded the plugin.
func (l *launcher) notStarted(output string) error {
	command := strings.Join(l.Command, " ")
	if strings.Contains(output, "No module named pytest") {
		return fmt.Errorf("pytest is not installed for `%s`: install it, activate the project's environment, or set the test block's command\n%s", command, output)
	}
	if strings.HasPrefix(output, "ERROR: ") {
		return fmt.Errorf("pytest refused its settings or the arguments of `%s`:\n%s", command, output)
	}
	return fmt.Errorf("`%s` did not start pytest with cupel's plugin; it must pass on the environment, and not use python -I or -E\n%s", command, output)
}
