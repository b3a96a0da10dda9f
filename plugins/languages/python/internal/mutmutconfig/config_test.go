package mutmutconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// projectOf leaves out a file that has no text.
func projectOf(t *testing.T, pyproject, setup string) afero.Fs {
	t.Helper()
	project := afero.NewMemMapFs()
	for name, text := range map[string]string{"api/pyproject.toml": pyproject, "api/setup.cfg": setup} {
		if text != "" {
			testcheck.Must(t, afero.WriteFile(project, name, []byte(text), 0o644))
		}
	}
	return project
}

func TestSettingsComeFromPyprojectOrElseFromSetupCfg(t *testing.T) {
	t.Parallel()
	const setup = "[mutmut]\npaths_to_mutate = lib/, b.py,\n"
	for _, row := range []struct{ pyproject, setup, sources string }{
		{"", "", ""},
		{"\ufeff[tool.mutmut]\nsource_paths = ['./src']\npaths_to_mutate = 'old'", setup, "src"},
		{"[tool.mutmut]\npaths_to_mutate = 'old'", "[mutmut", "old"},
		{"[project]\ndependencies = ['mutmut']", setup, "lib b.py"},
		// A file that never names mutmut is not ours to judge.
		{"[broken", "\ufeff" + setup, "lib b.py"},
		{"", "[broken", ""},
	} {
		settings, err := Read(projectOf(t, row.pyproject, row.setup), "api")
		testcheck.Must(t, err)
		fixture.Equal(t, settings.Sources, strings.Fields(row.sources))
	}
}

func TestSetupCfgIsReadAsPythonReadsIt(t *testing.T) {
	t.Parallel()
	settings, err := Read(projectOf(t, "", `[other]
a line without a value
[mutmut]
do_not_mutate_patterns = a # b
    # a comment
    c;d
pytest_add_cli_args = -kx\
pytest_add_cli_args_test_selection =
    -mfast
tests_dir = unit/, it
`), "api")
	testcheck.Must(t, err)
	fixture.Expect(t, settings.SpareLines, "a # b", "c;d")
	fixture.Expect(t, settings.PytestArgs, `-kx\`, "-mfast", "unit", "it")
}

func TestPatternsOverPathsAreThoseOfFnmatch(t *testing.T) {
	t.Parallel()
	settings, err := Read(projectOf(t, "[tool.mutmut]\nonly_mutate = ['src/*', '?.py']\ndo_not_mutate = '*/[!ab].py'", ""), "api")
	testcheck.Must(t, err)
	files := strings.Fields("src/deep/a.py src/c.py a.py ab.py a_py lib/src/a.py")
	fixture.Expect(t, slices.DeleteFunc(files, func(file string) bool { return !settings.Allows(file) }), "src/deep/a.py", "a.py")
}

func TestBrokenSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for _, row := range [][3]string{
		{"[tool.mutmut", "[mutmut]", "api/pyproject.toml"},
		{"", "[mutmut", "api/setup.cfg"},
		{"[tool.mutmut]\nonly_mutate = '[z-a]'", "", `"[z-a]"`},
		{"[tool.mutmut]\ndo_not_mutate = '[z-a]'", "", `"[z-a]"`},
	} {
		_, err := Read(projectOf(t, row[0], row[1]), "api")
		fixture.Refused(t, err, row[2])
	}
	for _, file := range []string{"pyproject.toml", "setup.cfg"} {
		folder := t.TempDir()
		testcheck.Must(t, os.Mkdir(filepath.Join(folder, file), 0o755))
		_, err := Read(afero.NewOsFs(), folder)
		fixture.Refused(t, err, file)
	}
	_, err := (&Settings{}).Pyproject(projectOf(t, "[broken", ""), "api", Scope{})
	fixture.Refused(t, err, "api/pyproject.toml")
}

func TestARunsPyprojectHasItsScopeAndTheProjectsOtherSettings(t *testing.T) {
	t.Parallel()
	const scoped = "[tool.mutmut]\nsource_paths = ['src']\nonly_mutate = ['src/a[[]1].py', 'src/b.py']\npaths_to_mutate = ['src']\ndo_not_mutate = ['src/c.py']\n" +
		"pytest_add_cli_args_test_selection = []\n"
	for _, row := range []struct {
		pyproject, setup string
		keepSpared       bool
		want             string
	}{
		{want: "also_copy = ['data']\ntests_dir = []"},
		{
			pyproject: "\ufeff[project]\nname = 'a'\n[tool.other]\nb = 1\n[tool.mutmut]\nalso_copy = ['c']\ndebug = '1'\n" +
				"paths_to_mutate = 'old'\ndo_not_mutate = ['d']\ndo_not_mutate_patterns = ['e']\ntests_dir = 'unit/'",
			want: "also_copy = ['c', 'data']\ndebug = '1'\ntests_dir = ['unit']\n[project]\nname = 'a'\n[tool.other]\nb = 1",
		},
		{
			setup:      "[mutmut]\ndo_not_mutate_patterns = 1\ndepth = 1\nfactor = 1.5\ndebug = true\nname = a\nothers = b\n  c",
			keepSpared: true,
			want: "also_copy = ['data']\ntests_dir = []\n" +
				"do_not_mutate_patterns = ['1']\ndepth = 1\nfactor = 1.5\ndebug = true\nname = 'a'\nothers = ['b', 'c']",
		},
	} {
		project := projectOf(t, row.pyproject, row.setup)
		settings, err := Read(project, "api")
		testcheck.Must(t, err)
		text, err := settings.Pyproject(project, "api", Scope{[]string{"src"}, []string{"src/a[1].py", "src/b.py"}, []string{"data"}, row.keepSpared, []string{"src/c.py"}})
		testcheck.Must(t, err)
		var got, want map[string]any
		testcheck.Must(t, toml.Unmarshal(text, &got))
		testcheck.Must(t, toml.Unmarshal([]byte(scoped+row.want), &want))
		fixture.Equal(t, got, want)
	}
}
