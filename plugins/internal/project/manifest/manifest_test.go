package manifest_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/testkit/ecosystems"
)

func TestChanges(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		file, before, after    string
		dependencies, settings bool
	}{
		{"package.json", `{"version": "1", "dependencies": {"a": "1"}}`, "\ufeff" + `{"dependencies": {"a": "1"}, "version": "2"}`, false, false},
		{"package.json", `{"dependencies": {"a": "1"}}`, `{"dependencies": {"a": "2"}}`, true, false},
		{"package.json", ``, `{"name": "new", "dependencies": {}}`, false, false},
		{"web/package.json", `{"scripts": {"test": "jest"}}`, `{"scripts": {"test": "TZ=UTC jest"}}`, false, true},
		{"pyproject.toml", "[project]\ndependencies = ['a']", "[project]\ndependencies = ['a>1']", true, false},
		{"pyproject.toml", "[tool.ruff]\nfix = true", "[tool.pytest.ini_options]\nxfail_strict = true", false, true},
		{"go.mod", "module a\r\n\r\ngo 1.21\r\n", "module a\n\ngo 1.21\n", false, false},
		{"go.mod", "module a\ngo 1.21", "module a\ngo 1.22", true, false},
		{"requirements/dev.txt", "a==1", "a==2", true, false},
		{"pom.xml", "<version>1</version><dependency>a</dependency>", "<version>2</version><dependency>a</dependency>", false, false},
		{"pom.xml", "<dependency>a</dependency>", "<dependency>b</dependency>", true, false},
		{"tox.ini", "[pytest]\nx = 1\n[flake8]\ny = 1", "[pytest]\nx = 1\n[flake8]\ny = 2", false, false},
		{"setup.cfg", "[tool:pytest]\n\nx = 1", "[tool:pytest]\n\nx = 2", false, true},
		{"tox.ini", "[pytest]\nx = 1", "[pytest]\nx = 2", false, true},
		{"package.json", `{"devDependencies": {"a": "1"}}`, `{"devDependencies": {"a": "2"}}`, true, false},
		{"composer.json", `{"require": []}`, `{}`, false, false},
		{"pom.xml", "<version>1</version>", "<version>2</version>", false, false},
		{"pom.xml", "<!-- <dependency>a</dependency> -->", "<!-- <dependency>b</dependency> -->", false, false},
		{"app/build.gradle.kts", `implementation("a:b:1")`, `implementation("a:b:2")`, true, false},
		{"Pipfile.lock", "", "# locked", true, false},
		{"notes.txt", "a", "b", false, false},
	} {
		kind, _ := manifest.Of(ecosystems.Languages, test.file)
		versions := func() ([]byte, []byte) { return []byte(test.before), []byte(test.after) }
		dependencies, settings := manifest.Differ(kind.Dependencies, test.file, versions), manifest.Differ(kind.TestSettings, test.file, versions)
		if dependencies != test.dependencies || settings != test.settings {
			t.Errorf("%+v: dependencies %v, settings %v", test, dependencies, settings)
		}
	}
}

func TestScope(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{"uv.lock": ".", "api/requirements/dev.txt": "api", "docs/requirements.txt": "docs", "app/gradle/libs.versions.toml": "app"} {
		if _, dir := manifest.Of(ecosystems.Languages, file); dir != want {
			t.Errorf("%s governs %q", file, dir)
		}
	}
}
