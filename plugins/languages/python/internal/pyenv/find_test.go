package pyenv_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

func TestTheEnvironmentIsTheNearestThatIsNamed(t *testing.T) {
	t.Parallel()
	base := fixture.Parse(t, `
-- own/.venv/pyvenv.cfg --
-- own/other/pyvenv.cfg --
-- own/uv.lock --
-- uv/uv.lock --
-- poetry/poetry.lock --
-- pipenv/Pipfile.lock --
-- empty/poetry.lock --
-- plain/tools/pytest --
`).Suite()
	workspace := base.Workspace
	testcheck.Must(t, os.Chmod(filepath.Join(workspace.Dir, "plain/tools/pytest"), 0o755))
	base.Environ = []string{"PATH=/none"}
	fixture.StandIn(t, &base, "uv", "")
	fixture.StandIn(t, &base, "poetry", `[ "$PWD $*" = '`+workspace.Origin+`/poetry env info --path' ] && echo /envs/shop`)
	portable := strings.NewReplacer(workspace.Dir, "COPY", workspace.Cache, "CACHE")
	for _, c := range []struct{ dir, active, command, want string }{
		{"plain", "", "", "python3"},
		{"plain", "/active", "pytest run -q", "python3 VIRTUAL_ENV=/active PATH=/active/bin"},
		{"own", "/active", "", "python3 VIRTUAL_ENV=COPY/own/.venv PATH=COPY/own/.venv/bin"},
		{"own", "ORIGIN/own/other", "", "python3 VIRTUAL_ENV=COPY/own/other PATH=COPY/own/other/bin"},
		{"own", "", "ORIGIN/plain/tools/pytest", "python3 PATH=COPY/plain/tools"},
		{"own", "", "./check.sh", "python3 VIRTUAL_ENV=COPY/own/.venv PATH=COPY/own/.venv/bin"},
		{"own", "/active", "uv run check", "uv run python UV_PROJECT_ENVIRONMENT=COPY/own/.venv UV_NO_SYNC=1"},
		{"own", "", "uv tool run pytest", "python3 VIRTUAL_ENV=COPY/own/.venv PATH=COPY/own/.venv/bin"},
		{"uv", "", "", "uv run python UV_PROJECT_ENVIRONMENT=CACHE/uv"},
		{"uv", "", "uv run -p python3.9 --module pytest", "uv run -p python3.9 python UV_PROJECT_ENVIRONMENT=CACHE/uv"},
		{"uv", "", "uv run bin/pypy3 -m pytest", "uv run bin/pypy3 UV_PROJECT_ENVIRONMENT=CACHE/uv"},
		{"uv", "/active", "", "python3 VIRTUAL_ENV=/active PATH=/active/bin"},
		{"poetry", "", "", "python3 VIRTUAL_ENV=/envs/shop PATH=/envs/shop/bin"},
		{"poetry", "/active", "poetry run pytest", "python3 VIRTUAL_ENV=/envs/shop PATH=/envs/shop/bin"},
		{"pipenv", "", "", "python3"},
		// A lock file alone does not say that the tool is in use.
		{"empty", "", "pytest -k run", "python3"},
		{"empty", "", "poetry run pytest", "poetry has no environment for this project"},
	} {
		suite := base
		suite.Dir, suite.Environ = c.dir, append(base.Environ, "VIRTUAL_ENV="+strings.Replace(c.active, "ORIGIN", workspace.Origin, 1))
		for word := range strings.FieldsSeq(c.command) {
			suite.Command = append(suite.Command, strings.Replace(word, "ORIGIN", workspace.Origin, 1))
		}
		env, err := pyenv.Find(t.Context(), suite)
		if err != nil {
			fixture.Refused(t, err, c.want+";")
			continue
		}
		got := strings.Join(env.Python, " ")
		for _, name := range []string{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "UV_NO_SYNC", "PATH"} {
			if first, _, _ := strings.Cut(env.Getenv(name), ":"); first != "" && !strings.Contains(base.Environ[len(base.Environ)-1], "="+first) {
				got += " " + name + "=" + portable.Replace(first)
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPythonStartsWithTheHelpersAndPathsIntoTheCopy(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- src/a.py --\n").Suite()
	workspace := suite.Workspace
	suite.Environ = []string{"PYTHONPATH=" + workspace.Origin + "/src:" + workspace.Origin + "/absent:" + filepath.Dir(workspace.Origin), "CUPEL_PYTHON_PRELOAD=outer"}
	python := fixture.StandIn(t, &suite, "python", `note "$PYTHONPATH"; note "$PYTHONDONTWRITEBYTECODE $CUPEL_PYTHON_ORIGIN $CUPEL_PYTHON_WORKSPACE $CUPEL_PYTHON_PRELOAD"; note "$3"; reply`)
	env, err := pyenv.Find(t.Context(), suite)
	testcheck.Must(t, err)
	python.Will("true", "echo invalid")
	for _, want := range []bool{true, false} {
		compiles, err := env.Compiles(t.Context(), "src/a.py")
		testcheck.Must(t, err)
		fixture.Equal(t, compiles, want)
	}
	helpers := filepath.Join(workspace.Scratch, "python")
	fixture.Expect(t, python.Notes()[:3], helpers+":"+workspace.Dir+"/src:"+workspace.Origin+"/absent:"+filepath.Dir(workspace.Origin),
		"1 "+workspace.Origin+" "+workspace.Dir, workspace.Dir+"/src/a.py")

	// A process may be reading the first.
	for _, text := range []string{"first", "second"} {
		testcheck.Must(t, env.Install(fstest.MapFS{"deep/module.py": {Data: []byte(text)}}))
	}
	module, _ := os.ReadFile(filepath.Join(helpers, "deep/module.py"))
	fixture.Equal(t, string(module), "first")
	_, err = os.Stat(filepath.Join(helpers, "sitecustomize.py"))
	testcheck.Must(t, err)
}

func TestTheToolchainChangesWithImportableCodeOutsideTheProject(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- a.py --\n-- ../first/Shop-2.0.dist-info/x --\n-- ../second/shop-1.0.dist-info/x --\n").Suite()
	beside := filepath.Dir(suite.Workspace.Origin)
	first, second := filepath.Join(beside, "first"), filepath.Join(beside, "second")
	python := fixture.StandIn(t, &suite, "python", fmt.Sprintf(`echo '{"version": "cpython 3", "path": [%q, %q, %q, %q, "/absent"]}'`, suite.Path(), first, second, beside))
	suite.Command = []string{python.Path}
	env, err := pyenv.Find(t.Context(), suite)
	testcheck.Must(t, err)
	describe := func() map[string]string {
		found, err := env.Toolchain(t.Context())
		testcheck.Must(t, err)
		return found
	}
	if got := describe(); len(got) != 5 || got["python"] != "cpython 3" || got["python package shop"] != "2.0" {
		t.Errorf("got %v", got)
	}
	for file, matters := range map[string]bool{
		"first/shop/a.py": true, "first/b.so": true, "first/notes.txt": false, "first/__editable___shop.py": false,
		"first/__pycache__/a.py": false, "first/node_modules/a.py": false, "first/shop.data/a.py": false, "my project/b.py": false,
	} {
		before := describe()
		name := filepath.Join(beside, file)
		testcheck.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		testcheck.Must(t, os.WriteFile(name, nil, 0o644))
		if changed := fmt.Sprint(before) != fmt.Sprint(describe()); changed != matters {
			t.Errorf("%s: the toolchain changed: %t", file, changed)
		}
	}

	for script, want := range map[string]string{"echo hello": "can't read Python's description", "exit 3": "exited 3"} {
		env.Python = []string{"sh", "-c", script}
		_, err := env.Toolchain(t.Context())
		fixture.Refused(t, err, want)
	}
}

func TestTestSideFilesGoByConvention(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{
		"test_a.py": true, "shop/a_test.py": true, "shop/conftest.py": true, "shop/tests/data.json": true, "testing/a.py": true,
		"shop/testing/a.py": false, "test_a.txt": false, "shop/latest.py": false,
	} {
		if pyenv.IsTestSide(file) != want {
			t.Errorf("%s: it is %t", file, !want)
		}
	}
}
