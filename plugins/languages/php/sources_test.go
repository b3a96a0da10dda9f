package php

import (
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestSources(t *testing.T) {
	t.Parallel()
	paths := []string{"app/A.php", "app/Old/B.php", "app/x.inc.php", "lib/C.php", "main.php", "tests/ATest.php"}
	for want, files := range map[string]map[string]string{
		"lib/C.php":          {"lib/C.php": "", "composer.json": "{"},
		"app/A.php":          {"lib/C.php": "", "infection.json.dist": `{"source": {"directories": ["ap*"], "excludes": ["/^old/i", "*.inc.php"]}}`},
		"lib/C.php main.php": {"composer.json": `{"autoload": {"psr-4": {"A\\": ["gone", "lib/"]}, "files": ["main.php"], "exclude-from-classmap": ["app"]}}`},
		"app/A.php app/Old/B.php app/x.inc.php lib/C.php main.php": {},
	} {
		chosen, err := sources(cases.Project(t, files), engine.Test{Dir: "."}, true)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !chosen(path) }), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := sources(cases.Project(t, map[string]string{"infection.json5": "{source:"}), engine.Test{Dir: "."}, true); err == nil || !strings.Contains(err.Error(), "infection.json5") {
		t.Errorf("broken settings gave %v", err)
	}
}

func TestALockOverridesInfectionsSourcesButNotComposers(t *testing.T) {
	t.Parallel()
	project := cases.Project(t, map[string]string{"tests/api/infection.json": "{", "tests/api/src/A.php": "", "composer.json": "{"})
	chosen, err := sources(project, engine.Test{Dir: "tests/api"}, false)
	testcheck.Must(t, err)
	if !chosen("tests/api/src/A.php") || chosen("tests/api/src/ATest.php") || chosen("tests/api/srcs/A.php") || chosen("src/A.php") {
		t.Error("the sources are not the code in the suite's own src")
	}
	_, err = sources(project, engine.Test{Dir: "."}, false)
	fixture.Refused(t, err, "composer.json")
}
