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
	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

//go:embed helper/_cupel/*.py
var helper embed.FS

// A launch is a suite's pytest with cupel's plugin in it. They talk through
// files in a folder of its own.
type launch struct {
	*pyenv.Env
	folder string
}

// A request is the plugin's Request.
type request struct {
	Files    []string `json:"files,omitempty"`
	Tests    []string `json:"tests,omitempty"`
	Done     []string `json:"done,omitempty"`
	Unsafe   []string `json:"unsafe,omitempty"`
	Mutating bool     `json:"mutating"`
	FailFast bool     `json:"fail_fast"`

	Role       role     `json:"role,omitempty"`
	Steps      int64    `json:"steps,omitempty"`
	Modules    []string `json:"modules,omitempty"`
	Patterns   [][]any  `json:"patterns,omitempty"`
	Deselected []string `json:"deselected,omitempty"`
}

func newLaunch(ctx context.Context, suite engine.Suite) (*launch, error) {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	modules, _ := fs.Sub(helper, "helper")
	if err := env.Install(modules); err != nil {
		return nil, err
	}
	l := &launch{Env: env}
	if l.folder, err = os.MkdirTemp(suite.Workspace.Scratch, "pytest"); err != nil {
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
func (l *launch) defaultCommand() error {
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

func (l *launch) file(name string) string { return filepath.Join(l.folder, name) }

// ask writes the request for the next process, and empties the log of events.
func (l *launch) ask(wanted request) error {
	wanted.Mutating, wanted.Unsafe = l.Suite.Mutating, l.Suite.Unsafe
	text, err := json.Marshal(wanted)
	return errors.Join(err, os.WriteFile(l.file("request"), text, 0o600), os.WriteFile(l.file("events"), nil, 0o600))
}

func (l *launch) command() process.Spec { return l.Suite.Process(l.Command...) }

// notStarted explains a command that ended before pytest loaded the plugin.
func (l *launch) notStarted(output string) error {
	command := strings.Join(l.Command, " ")
	if strings.Contains(output, "No module named pytest") {
		return fmt.Errorf("pytest is not installed for `%s`: install it, activate the project's environment, or set the test block's command\n%s", command, output)
	}
	if strings.HasPrefix(output, "ERROR: ") {
		return fmt.Errorf("pytest refused its settings or the arguments of `%s`:\n%s", command, output)
	}
	return fmt.Errorf("`%s` did not start pytest with cupel's plugin; it must pass on the environment, and not use python -I or -E\n%s", command, output)
}
