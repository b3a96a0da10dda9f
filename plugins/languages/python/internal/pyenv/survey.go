package pyenv

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
)

// PytestSettings has the files that can configure pytest, and what shows that they do.
var PytestSettings = map[string]string{
	"pytest.ini": "", ".pytest.ini": "", "pytest.toml": "", ".pytest.toml": "", "conftest.py": "",
	"pyproject.toml": "[tool.pytest", "tox.ini": "[pytest]", "setup.cfg": "[tool:pytest]",
}

var (
	// environments are the usual names of a project's virtual environment.
	environments = []string{".venv", "venv", "env", ".env"}
	manifests    = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "manage.py"}
	// toolLists are where a project names the tools that it tests with.
	toolLists = []string{
		"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "noxfile.py", "Pipfile", "Makefile", "*requirements*.txt", "requirements/*",
		".github/workflows/*",
	}
	needsPytest  = regexp.MustCompile(`(?m)^\s*(import|from) (pytest|hypothesis)\b|^(async\s+)?def test|^class Test\w*(\(\)|\(object\))?:`)
	usesUnittest = regexp.MustCompile(`(?m)^\s*(import|from) [\w.]*(unittest|django\.test|rest_framework\.test)|^class .*\(.*TestCase`)
)

// Tests is what a look at a folder shows of its tests.
type Tests struct {
	project afero.Fs
	dir     string
	// Files are the paths, from the folder, that pytest or unittest would look into.
	Files []string
}

// Survey looks for the tests of a folder.
func Survey(project afero.Fs, dir string) *Tests {
	t := &Tests{project: project, dir: dir}
	anywhere := t.has(manifests...)
	// Beside another language's manifest, a few Python tests serve that project.
	if !anywhere && t.has("go.mod", "package.json", "composer.json") {
		return t
	}
	_ = afero.Walk(project, dir, func(name string, info fs.FileInfo, err error) error {
		inner, _ := filepath.Rel(dir, name)
		inner = filepath.ToSlash(inner)
		switch {
		case err != nil || inner == ".":
		case !info.IsDir():
			if IsTestModule(inner) || isDiscovered(inner) && usesUnittest.MatchString(t.read(inner)) {
				t.Files = append(t.Files, inner)
			}
		case !t.holdsOwnTests(inner) || !anywhere && !slices.Contains([]string{"test", "tests"}, strings.Split(inner, "/")[0]):
			return filepath.SkipDir
		}
		return nil
	})
	return t
}

// isDiscovered reports whether unittest looks into a file of this name by default.
func isDiscovered(file string) bool {
	return strings.HasPrefix(path.Base(file), "test") && path.Ext(file) == ".py"
}

// holdsOwnTests is false for folders that pytest passes over, and for other projects.
func (t *Tests) holdsOwnTests(folder string) bool {
	name := path.Base(folder)
	if strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "vendor", "build", "dist", "testdata"}, name) {
		return false
	}
	return !t.has(folder+"/pyvenv.cfg", folder+"/pyproject.toml", folder+"/setup.py")
}

// ConfiguresPytest reports whether the folder has settings for pytest.
func ConfiguresPytest(project afero.Fs, dir string) bool {
	return lo.SomeBy(lo.Entries(PytestSettings), func(setting lo.Entry[string, string]) bool {
		text, err := afero.ReadFile(project, path.Join(dir, setting.Key))
		return err == nil && strings.Contains(string(text), setting.Value)
	})
}

// AreForUnittest reports whether the tests can run without pytest, and either need to or show no sign of it.
func (t *Tests) AreForUnittest() bool {
	lacksPytest := t.lacksPytest()
	if ConfiguresPytest(t.project, t.dir) && (!lacksPytest || t.has("conftest.py")) {
		return false
	}
	texts := lo.Map(t.Files, func(file string, _ int) string { return t.read(file) })
	switch {
	case !slices.ContainsFunc(texts, usesUnittest.MatchString):
		return false
	case t.djangoArguments() != nil && !t.names("pytest-django") && !t.names("pytest_django") && !t.has("conftest.py", "tests/conftest.py"):
		// By itself, pytest does not set Django up.
		return true
	case slices.ContainsFunc(texts, needsPytest.MatchString) || t.has("tests/conftest.py", "test/conftest.py"):
		return false
	}
	// pytest would find nothing in tests.py.
	return lacksPytest || !slices.ContainsFunc(t.Files, IsTestModule) || !t.names("pytest") && len(t.glob("*env/*/pytest*")) == 0
}

// lacksPytest reports whether the folder has a virtual environment in which pytest can't be imported.
func (t *Tests) lacksPytest() bool {
	return len(t.glob("*env/*/pytest*", "*env/lib/*/site-packages/pytest")) == 0 && slices.ContainsFunc(environments, func(folder string) bool {
		return strings.Contains(t.read(folder+"/pyvenv.cfg"), "include-system-site-packages = false")
	})
}

// UnittestArguments returns those with which Python runs the tests.
func (t *Tests) UnittestArguments() []string {
	if arguments := t.djangoArguments(); arguments != nil {
		return arguments
	}
	for _, start := range []string{".", "tests", "test"} {
		if lo.EveryBy(t.Files, func(file string) bool { return t.isDiscoveredFrom(start, file) }) {
			return []string{"-m", "unittest", "discover", "-s", start}
		}
	}
	return append([]string{"-m", "unittest"}, t.Files...)
}

// isDiscoveredFrom reports whether only packages lie between a folder and a file.
func (t *Tests) isDiscoveredFrom(start, file string) bool {
	for folder := path.Dir(file); folder != start; folder = path.Dir(folder) {
		if folder == "." || !t.has(folder+"/__init__.py") {
			return false
		}
	}
	return isDiscovered(file)
}

func (t *Tests) djangoArguments() []string {
	for _, script := range []string{"runtests.py", "run_tests.py", "tests/runtests.py"} {
		if text := t.read(script); strings.Contains(text, "django") && !strings.Contains(text, "pytest") {
			return []string{script}
		}
	}
	switch {
	case strings.Contains(t.read("manage.py"), "django"):
		return []string{"manage.py", "test"}
	case strings.Contains(t.read("tests/settings.py"), "INSTALLED_APPS"):
		return []string{"-m", "django", "test", "--settings=tests.settings"}
	}
	return nil
}

func (t *Tests) names(tool string) bool {
	return slices.ContainsFunc(t.glob(toolLists...), func(file string) bool {
		found, _ := afero.FileContainsBytes(t.project, file, []byte(tool))
		return found
	})
}

func (t *Tests) glob(patterns ...string) []string {
	return lo.FlatMap(patterns, func(pattern string, _ int) []string {
		found, _ := afero.Glob(t.project, filepath.Join(t.dir, pattern))
		return found
	})
}

func (t *Tests) read(file string) string {
	text, _ := afero.ReadFile(t.project, filepath.Join(t.dir, file))
	return string(text)
}

func (t *Tests) has(files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		found, _ := afero.Exists(t.project, filepath.Join(t.dir, file))
		return found
	})
}
