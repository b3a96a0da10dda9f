package pyenv_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	withEnvironment := fixture.Parse(t, "-- .venv/pyvenv.cfg --\n-- api/a.py --\n")
	for _, row := range []struct{ given, python, command, variable string }{
		{"", "python", "", "VIRTUAL_ENV"},
		{"python3.12 -X dev -m pytest", "python3.12", "python3.12 -X dev -m pytest", "VIRTUAL_ENV"},
		{"poetry run pytest -q", "python", "pytest -q", "VIRTUAL_ENV"},
		{"uv run --with pytest -m pytest -q", "uv run --with pytest python", "uv run --with pytest python -m pytest -q", "UV_PROJECT_ENVIRONMENT"},
		{"uv run --frozen pytest", "uv run --frozen python", "uv run --frozen pytest", "UV_PROJECT_ENVIRONMENT"},
	} {
		suite := pytesting.Suite(withEnvironment, strings.Fields(row.given)...)
		suite.Dir, suite.Environ = "api", append(suite.Environ, "PATH="+filepath.Join(pytesting.Home(), "bin"))
		env, err := pyenv.Find(t.Context(), suite)
		testcheck.Must(t, err)
		if !slices.Equal(env.Python, strings.Fields(row.python)) || !slices.Equal(env.Command, strings.Fields(row.command)) {
			t.Errorf("%q gave %q and %q", row.given, env.Python, env.Command)
		}
		if got := env.Getenv(row.variable); got != filepath.Join(suite.Workspace.Dir, ".venv") {
			t.Errorf("%q set %s to %q", row.given, row.variable, got)
		}
	}
}

// editable is a project whose install adds a finder, as setuptools' does.
const editable = `
-- lib/shop/__init__.py --
-- more/late.py --
-- ../site/finder.py --
import importlib.util, os, sys

class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, os.environ["ORIGIN"] + "/lib/shop/__init__.py")

sys.meta_path.append(Finder)
`

func TestImportsLeadIntoTheWorkspace(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Parse(t, editable))
	origin := suite.Workspace.Origin
	outside := filepath.Join(filepath.Dir(origin), "environment")
	_, err := process.Output(t.Context(), suite.Process(filepath.Join(pytesting.Home(), "bin", "python"), "-m", "venv", "--without-pip", outside))
	testcheck.Must(t, err)
	packages, _ := filepath.Glob(filepath.Join(outside, "lib", "*", "site-packages"))
	testcheck.Must(t, os.CopyFS(packages[0], os.DirFS(filepath.Join(filepath.Dir(origin), "site"))))
	testcheck.Must(t, os.WriteFile(filepath.Join(packages[0], "shop.pth"), []byte("import finder\n"), 0o644))

	suite.Environ = append(suite.Environ, "VIRTUAL_ENV="+outside, "ORIGIN="+origin)
	env, err := pyenv.Find(t.Context(), suite)
	testcheck.Must(t, err)
	const script = `
import os, subprocess, sys
child = "import os, sys; sys.path.append(os.environ['ORIGIN'] + '/more'); import late, shop; print(late.__file__, shop.__path__[0], sep='|')"
subprocess.run([sys.executable, "-c", child], env={"ORIGIN": os.environ["ORIGIN"]}, check=True)`
	output, err := process.Output(t.Context(), env.Process("-c", script))
	testcheck.Must(t, err)
	want := filepath.Join(suite.Workspace.Dir, "more", "late.py") + "|" + filepath.Join(suite.Workspace.Dir, "lib", "shop")
	if !strings.Contains(string(output), want) {
		t.Errorf("the child imported %s", output)
	}
	if written, _ := filepath.Glob(filepath.Join(origin, "*", "*", "__pycache__")); len(written) > 0 {
		t.Errorf("Python wrote %s", written)
	}

	before, err := env.Toolchain(t.Context())
	testcheck.Must(t, err)
	testcheck.Must(t, os.WriteFile(filepath.Join(packages[0], "added.py"), nil, 0o644))
	after, err := env.Toolchain(t.Context())
	testcheck.Must(t, err)
	if key := "python code in " + packages[0]; before[key] == after[key] || before["python"] != after["python"] {
		t.Errorf("a new module changed the toolchain from %v to %v", before, after)
	}
}
