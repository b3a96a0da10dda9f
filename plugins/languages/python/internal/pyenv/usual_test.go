package pyenv

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestPytestKeepsToTheFolderThatEveryWorkflowNames(t *testing.T) {
	t.Parallel()
	for workflow, want := range map[string]string{
		"- name: Test with pytest\n  run: cd tests/ && py.test --cov shop": "tests",
		"run: pip install pytest\nrun: python -m pytest ./tests":           "tests",

		"run: nox":                        "",
		"run: pytest --cov tests":         "",
		"run: pytest tests extra":         "",
		"run: pytest tests $MORE":         "",
		"run: pytest tests\nrun: pytest":  "",
		"run: pytest tests \\\n  extra/a": "",
	} {
		project := afero.NewMemMapFs()
		for _, file := range []string{"setup.py", "tests/test_a.py", "extra/test_b.py", ".github/workflows/ci.yml"} {
			testcheck.Must(t, afero.WriteFile(project, "app/"+file, []byte(workflow), 0o644))
		}
		if got := strings.Join(Survey(project, "app").UsualFolders(), " "); got != want {
			t.Errorf("with %q, the folder is %q", workflow, got)
		}
	}
}
