package python

import (
	"path"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestSources(t *testing.T) {
	t.Parallel()
	// A file that is to be mutated has a plus sign.
	for _, row := range []struct{ files, setupCfg string }{
		{files: "+custom_components/a/b.py src/c.py d.py"},
		{files: "+src/a.py +src/z.txt b.py"},
		{files: "+src/a/testing.py src/a/tests/b.py src/a/test_c.py d.py"},
		{files: "+a.py +b/__init__.py +b/c/d.py setup.py conftest.py test_a.py docs/conf.py tools/e.py tests/__init__.py src/f.c"},
		{files: "+app/a.py tests/test_a.py"},
		{files: "+app/a.py .venv/b.py test_c.py tests/__init__.py setup.py notes.txt"},
		{files: "+app/__init__.py application/a.py"},
		{"+a.py +b/c.py tests/d.py ../other/e.py", "[mutmut]\nsource_paths = .\n"},
		{"+lib/a.py b.py", "[mutmut]\npaths_to_mutate = gone, lib,\n"},
		{"+lib/a/b.py lib/c.py +d.py src/e.py", "[mutmut]\npaths_to_mutate = lib/, d.py\ndo_not_mutate =\n  */[cx].py\n"},
		{"+src/a/b.py src/c.py", "[mutmut]\nonly_mutate = src/a*\n"},
	} {
		project := afero.NewBasePathFs(afero.NewMemMapFs(), "/")
		testcheck.Must(t, afero.WriteFile(project, "api/setup.cfg", []byte(row.setupCfg), 0o644))
		for file := range strings.FieldsSeq(row.files) {
			testcheck.Must(t, afero.WriteFile(project, "api/"+strings.TrimPrefix(file, "+"), nil, 0o644))
		}
		chosen, err := sources(project, engine.Test{Dir: "api"}, true)
		testcheck.Must(t, err)
		for file := range strings.FieldsSeq(row.files) {
			if name, want := strings.CutPrefix(file, "+"); chosen(path.Join("api", name)) != want {
				t.Errorf("among %s, %s is wrong", row.files, name)
			}
		}
	}
}

func TestSettingsThatNameNoSourceAreRefusedUnlessALockOverridesThem(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"[tool.mutmut]\nsource_paths = ['gone', 'docs']": "name gone, docs as the source",
		"[tool.mutmut": "pyproject.toml",
	} {
		project := cases.Project(t, map[string]string{"pyproject.toml": settings, "docs/a.md": "", "src/a.py": ""})
		_, err := sources(project, engine.Test{Dir: "."}, true)
		fixture.Refused(t, err, want)
		if chosen, err := sources(project, engine.Test{Dir: "."}, false); err != nil || !chosen("src/a.py") {
			t.Errorf("without its own settings, src is no source: %v", err)
		}
	}
}
