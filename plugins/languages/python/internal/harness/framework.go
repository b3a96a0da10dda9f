// Package harness runs Python's tests with cupel's helper inside their process, on the
// reference path and the fast one. It is the same for pytest and unittest, but for a Framework.
package harness

import (
	"fmt"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// A Framework is a way to run tests. Its half of the helper is the package for_NAME.
type Framework struct {
	name string
	// attach brings the helper in through the environment, so that any command that ends in the framework will do.
	attach func(*pyenv.Env)
	// arguments are Python's, for a suite without a command.
	arguments func(*pyenv.Env) ([]string, error)
	// notStarted explains a command that ended before it loaded the helper.
	notStarted func(command, output string) error
	// hasPlugins says that it does enough before it runs the project's code for a server to wait there.
	hasPlugins bool
}

// Pytest is pytest.
var Pytest = &Framework{
	name:       "pytest",
	hasPlugins: true,
	attach: func(env *pyenv.Env) {
		env.Set("PYTEST_PLUGINS", strings.TrimSuffix("_cupel.for_pytest.plugin,"+env.Getenv("PYTEST_PLUGINS"), ","))
	},
	arguments: func(env *pyenv.Env) ([]string, error) {
		if !env.Suite.Mutating {
			return []string{"-m", "pytest"}, nil
		}
		settings, err := mutmutconfig.Read(afero.NewOsFs(), env.Suite.Path())
		if err != nil {
			return nil, err
		}
		arguments := settings.PytestArgs
		if len(arguments) == 0 {
			arguments = pyenv.Survey(afero.NewOsFs(), env.Suite.Path()).UsualFolders()
		}
		return append([]string{"-m", "pytest"}, arguments...), nil
	},
	notStarted: func(command, output string) error {
		switch {
		case strings.Contains(output, "No module named pytest"):
			return fmt.Errorf("pytest is not installed for `%s`: install it, activate the project's environment, or set the test block's command\n%s", command, output)
		case strings.HasPrefix(output, "ERROR: "):
			return fmt.Errorf("pytest refused its settings or the arguments of `%s`:\n%s", command, output)
		}
		return fmt.Errorf("`%s` did not start pytest with cupel's plugin; it must pass on the environment, and not use python -I or -E\n%s", command, output)
	},
}

// Unittest is the module unittest, under any runner that uses its suites, as Django's does.
var Unittest = &Framework{
	name:   "unittest",
	attach: func(env *pyenv.Env) { env.Preload("_cupel.for_unittest") },
	arguments: func(env *pyenv.Env) ([]string, error) {
		return pyenv.Survey(afero.NewOsFs(), env.Suite.Path()).UnittestArguments(), nil
	},
	notStarted: func(command, output string) error {
		return fmt.Errorf("`%s` did not start Python with cupel's helper; it must pass on the environment, and not use python -I, -E or -S\n%s", command, output)
	},
}
