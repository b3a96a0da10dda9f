// Package pytest runs Python tests with pytest, unittest-style ones included.
package pytest

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// Runner is the pytest runner.
var Runner = &engine.Runner{
	Name:       "pytest",
	Language:   "python",
	Detect:     detect,
	IsTestFile: isTestFile,
	Loads:      loaded,
	Run:        run,
	Toolchain:  toolchain,
	Advise:     advise,
	Prepare:    prepare,
}

var (
	// settings has the files that can configure pytest, and what shows that they do.
	settings = map[string]string{
		"pytest.ini": "", ".pytest.ini": "", "pytest.toml": "", ".pytest.toml": "", "conftest.py": "",
		"pyproject.toml": "[tool.pytest", "tox.ini": "[pytest]", "setup.cfg": "[tool:pytest]",
	}
	manifests    = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"}
	declaresTest = regexp.MustCompile(`(?m)^\s*(async\s+)?def\s+test|^class\s+Test`)
)

func detect(project afero.Fs, dir string) bool {
	for name, sign := range settings {
		if text, err := afero.ReadFile(project, path.Join(dir, name)); err == nil && strings.Contains(string(text), sign) {
			return true
		}
	}
	anywhere := hasAny(project, dir, manifests...)
	// Beside another language's manifest, a few Python tests serve that project.
	if !anywhere && hasAny(project, dir, "go.mod", "package.json", "composer.json") {
		return false
	}
	found := false
	_ = afero.Walk(project, dir, func(name string, info fs.FileInfo, err error) error {
		inner, _ := filepath.Rel(dir, name)
		inner = filepath.ToSlash(inner)
		switch {
		case err != nil || inner == ".":
		case !info.IsDir():
			found = found || pyenv.IsTestModule(inner)
		case found || !holdsOwnTests(project, name) || !anywhere && !slices.Contains([]string{"test", "tests"}, strings.Split(inner, "/")[0]):
			return filepath.SkipDir
		}
		return nil
	})
	return found
}

// holdsOwnTests is false for folders that pytest passes over, and for other projects.
func holdsOwnTests(project afero.Fs, folder string) bool {
	name := filepath.Base(folder)
	if strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "vendor", "build", "dist", "testdata"}, name) {
		return false
	}
	return !hasAny(project, folder, "pyvenv.cfg", "pyproject.toml", "setup.py")
}

func hasAny(project afero.Fs, folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		found, _ := afero.Exists(project, filepath.Join(folder, name))
		return found
	})
}

func isTestFile(file string, text []byte) bool {
	if slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "testdata" || part == "fixtures" }) {
		return false
	}
	// A project may give pytest other names, such as tests.py.
	return pyenv.IsTestModule(file) ||
		path.Ext(file) == ".py" && path.Base(file) != "conftest.py" && pyenv.IsTestSide(file) && declaresTest.Match(text)
}

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	return env.Toolchain(ctx)
}
