package pytest

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/gotool/fixture"
)

func TestDetect(t *testing.T) {
	t.Parallel()
	for files, want := range map[string]bool{
		"pytest.ini":                            true,
		"a.py test_a.py":                        true,
		"tests/unit/a_test.py":                  true,
		"setup.py shop/tests/test_a.py":         true,
		"pyproject.toml shop/a.py":              false,
		"go.mod tests/test_server.py":           false,
		"setup.py api/setup.py api/test_a.py":   false,
		"setup.py env/pyvenv.cfg env/test_a.py": false,
	} {
		project := afero.NewBasePathFs(afero.NewMemMapFs(), "/")
		for file := range strings.FieldsSeq(files) {
			fixture.Must(t, afero.WriteFile(project, file, nil, 0o644))
		}
		if detect(project, ".") != want {
			t.Errorf("with %s, detect is %v", files, !want)
		}
	}
}
