package pipeline

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/languages/java"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/languages/php/phpunit"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/rust"
)

const pyproject = "pyproject.toml"

type files map[string]string

func detect(t *testing.T, tree files, project string, suites ...engine.Test) Needs {
	t.Helper()
	repository := afero.NewMemMapFs()
	for name, text := range tree {
		if err := afero.WriteFile(repository, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	plugins, err := engine.NewRegistry(golang.Language, python.Language, javascript.Language, php.Language, rust.Language, java.Language, vitest.Runner, phpunit.Runner)
	if err != nil {
		t.Fatal(err)
	}
	return needsOf(plugins, repository, project, suites)
}

func TestTheImageHasTheVersionThatTheProjectNames(t *testing.T) {
	t.Parallel()
	const requirements = "requirements.txt"
	for _, test := range []struct {
		image string
		files
	}{
		{"golang:1.23", files{"go.mod": "module a\n\ngo 1.23.4\n"}},
		{"golang:1.24.2", files{"go.mod": "go 1.23\ntoolchain go1.24.2\n"}},
		{"golang:1.25.1", files{"go.mod": "go 1.23\n", ".tool-versions": "nodejs 22\ngolang 1.25.1\n"}},
		{"golang:1", files{"go.mod": "go 1.16\n"}},
		{"python:3.11.4", files{requirements: "", ".python-version": "# ours\n3.11.4\n"}},
		{"python:3.12", files{pyproject: "[project]\nrequires-python = '>=3.9,<3.13'"}},
		{"python:3.11", files{pyproject: "[project]\nrequires-python = '==3.11.*'"}},
		{"python:3.10", files{pyproject: "[project]\nrequires-python = '~=3.10.2'"}},
		{"python:3.13", files{pyproject: "[project]\nrequires-python = '~=3.10'"}},
		{"python:3.14", files{"setup.py": `setup(python_requires=">=3.14")`}},
		{"python:3.13", files{requirements: "", ".python-version": "$(date)", pyproject: "[[broken"}},
		{"node:20.11.0", files{"package.json": `{"engines": {"node": ">=18"}}`, ".nvmrc": "v20.11.0\r\n"}},
		{"node:lts", files{"package.json": "{}", ".nvmrc": "lts/*"}},
		{"node:22", files{"package.json": `{"engines": {"node": "^20.19 || ^22.12"}}`}},
		{"node:18", files{"package.json": `{"engines": {"node": "18.x"}}`}},
		{"node:21", files{"package.json": "{}", "mise.toml": "[tools]\nnode = '21'"}},
		{"rust:1.88", files{"Cargo.toml": "", "rust-toolchain.toml": "[toolchain]\nchannel = '1.88'"}},
		{"rust:1", files{"Cargo.toml": "", "rust-toolchain": "$(date)"}},
		{"maven:3-eclipse-temurin-17", files{"pom.xml": "<maven.compiler.source>1.8<"}},
		{"gradle:jdk25", files{"build.gradle.kts": "JavaLanguageVersion.of(22)"}},
		{"php:8.4", files{"composer.json": `{"require": {"php": "^7.4|~8.1"}}`}},
		{"php:8.2", files{"composer.json": `{"require": {"php": ">=8.1"}, "config": {"platform": {"php": "8.2.0"}}}`}},
	} {
		if got := detect(t, test.files, ".").Toolchains; len(got) != 1 || got[0].Image != test.image {
			t.Errorf("%q: want %s, got %+v", test.files, test.image, got)
		}
	}
}

func TestTheLinesInstallWhatTheTestsNeed(t *testing.T) {
	t.Parallel()
	const pip = "python3 -m venv .venv; .venv/bin/pip install pytest"
	for want, tree := range map[string]files{
		pip + " --requirement requirements.txt --editable .": {pyproject: "[build-system]\nrequires = []", "requirements.txt": ""},
		pip + " --requirement requirements.txt":              {pyproject: "[project]\nname = 'app'", "requirements.txt": ""},
		pip + ` --editable .\[test]`:                         {pyproject: "[project.optional-dependencies]\ntest = []\ndev = []"},
		pip + " click --editable .":                          {"setup.py": "", "tox.ini": "[testenv]\ndeps =\n  pytest\n  click\n  py310: ipython\n"},
		"pipx run uv sync --frozen --group tests":            {"uv.lock": "", pyproject: "[dependency-groups]\ntests = []\ndocs = []"},
		"npx --yes pnpm@10.28.0 install --frozen-lockfile":   {"package.json": `{"packageManager": "pnpm@10.28.0+sha512.ab"}`, "pnpm-lock.yaml": ""},
		"npx --yes pnpm@9 install --frozen-lockfile":         {"pnpm-lock.yaml": "lockfileVersion: '9.0'"},
		"npx --yes pnpm@8 install --frozen-lockfile":         {"pnpm-lock.yaml": "lockfileVersion: '6.0'"},
		"npx --yes pnpm@10 install --frozen-lockfile":        {"pnpm-lock.yaml": "lockfileVersion: '9.0'", "pnpm-workspace.yaml": "onlyBuiltDependencies: []"},
		"npx --yes corepack yarn install --frozen-lockfile":  {"yarn.lock": "# yarn lockfile v1"},
		"npm ci": {"package-lock.json": ""},
	} {
		if got := strings.Join(detect(t, tree, ".").Lines, "\n"); got != want {
			t.Errorf("%q:\nwant %s\n got %s", tree, want, got)
		}
	}
}

func TestAProjectInAFolderHasSeveralLanguages(t *testing.T) {
	t.Parallel()
	needs := detect(t, files{
		".nvmrc": "22", "app/go.mod": "go 1.24", "app/package.json": `{"workspaces": ["web"]}`, "app/package-lock.json": "", "app/web/package.json": "{}",
		"app/my api/composer.json": `{"require": {"ext-intl": "*", "ext-$(date)": "*"}}`,
	}, "app", engine.Test{Dir: "web", Runner: "vitest"}, engine.Test{Dir: "my api", Runner: "phpunit"})
	var with []map[string]string
	for _, toolchain := range needs.Toolchains {
		with = append(with, toolchain.With)
	}
	if diff := cmp.Diff([]any{
		[]string{"go mod download -modcacherw", "npm ci", "(cd './my api'; composer install --no-interaction)"},
		[]string{"app/go.mod", "app/package.json", "app/package-lock.json", "app/my api/composer.json"},
		[]map[string]string{
			{"node-version-file": ".nvmrc", "package-manager-cache": "false"},
			{"php-version": "8.4", "extensions": "pcntl, posix, intl", "coverage": "none"},
			{"go-version": "1.24", "cache": "false"},
		},
	}, []any{needs.Lines, needs.Manifests, with}); diff != "" {
		t.Error(diff)
	}
}
