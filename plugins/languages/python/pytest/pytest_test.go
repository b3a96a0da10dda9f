package pytest

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestDetect(t *testing.T) {
	t.Parallel()
	for files, want := range map[string]bool{
		"a.py":           false,
		"shop/test_a.py": false,
		"setup.py .tox/test_a.py build/test_a.py": false,
		"setup.py package.json a_test.py z.py":    true,
		"pytest.ini":                              true,
		"a.py test_a.py":                          true,
		"tests/unit/a_test.py":                    true,
		"setup.py shop/tests/test_a.py":           true,
		"pyproject.toml shop/a.py":                false,
		"go.mod tests/test_server.py":             false,
		"setup.py api/setup.py api/test_a.py":     false,
		"setup.py env/pyvenv.cfg env/test_a.py":   false,
	} {
		project := afero.NewBasePathFs(afero.NewMemMapFs(), "/")
		for file := range strings.FieldsSeq(files) {
			testcheck.Must(t, afero.WriteFile(project, file, nil, 0o644))
		}
		if detect(project, ".") != want {
			t.Errorf("with %s, detect is %v", files, !want)
		}
	}
}

func TestSettingsCountOnlyWithASectionForPytest(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{"[tool.pytest.ini_options]": true, "[tool.ruff]": false} {
		project := afero.NewMemMapFs()
		testcheck.Must(t, afero.WriteFile(project, "api/pyproject.toml", []byte(text), 0o644))
		fixture.Equal(t, detect(project, "api"), want)
	}
}

func TestATestFileIsNamedSoOrDeclaresTestsAmongThem(t *testing.T) {
	t.Parallel()
	const test = "async def test_a(): pass"
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{"test_a.py", "", true}, {"shop/tests.py", test, true}, {"tests/helper.py", "def make(): pass", false}, {"shop/a.py", test, false},
		{"tests/conftest.py", test, false}, {"tests/notes.txt", test, false}, {"tests/fixtures/test_a.py", test, false}, {"testdata/test_a.py", test, false},
	} {
		if Runner.IsTestFile(c.file, []byte(c.text)) != c.want {
			t.Errorf("%s: it is %t", c.file, !c.want)
		}
	}
}
