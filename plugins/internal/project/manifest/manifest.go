// Package manifest knows the files in which projects declare their dependencies,
// the versions of their tools, and how their tests run.
package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Any change to these is a change of dependencies or tools.
var locks = strings.Fields(`
	go.mod go.sum go.work go.work.sum
	package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock .nvmrc .node-version
	uv.lock poetry.lock pdm.lock pylock.toml Pipfile Pipfile.lock environment.yml conda-lock.yml pixi.lock .python-version
	composer.lock Cargo.lock rust-toolchain rust-toolchain.toml Gemfile Gemfile.lock .ruby-version
	gradle.lockfile libs.versions.toml packages.lock.json mix.lock pubspec.lock Package.resolved flake.lock .tool-versions`)

var requirements = regexp.MustCompile(`(^|/)([^/]*(requirements|constraints)[^/]*|requirements/[^/]+)\.(txt|in)$`)

// These hold much else. Only the values at these keys count.
var keys = map[string][]string{
	"package.json":  {"dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "overrides", "resolutions", "pnpm.overrides"},
	"composer.json": {"require", "require-dev"},
	"Cargo.toml":    {"dependencies", "dev-dependencies", "build-dependencies", "workspace.dependencies"},
	"pyproject.toml": {
		"project.dependencies", "project.optional-dependencies", "dependency-groups",
		"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group", "tool.uv.sources",
	},
}

var mavenDependency = regexp.MustCompile(`(?s)<(dependency|parent|properties)>.*?</(dependency|parent|properties)>`)

// Scope reports whether a file is a manifest, and gives the folder that it governs.
func Scope(file string) (dir string, ok bool) {
	dir, name := path.Dir(file), path.Base(file)
	if folder := path.Base(dir); folder == "requirements" || folder == "gradle" {
		dir = path.Dir(dir)
	}
	return dir, slices.Contains(locks, name) || keys[name] != nil || name == "pom.xml" || requirements.MatchString(file)
}

// Differ reports whether two versions of a manifest ask for different
// dependencies or tools. A version that does not exist is empty.
func Differ(file string, before, after []byte) bool {
	name := path.Base(file)
	if name == "pom.xml" {
		before, after = bytes.Join(mavenDependency.FindAll(before, -1), nil), bytes.Join(mavenDependency.FindAll(after, -1), nil)
	}
	return extract(name, before, keys[name]) != extract(name, after, keys[name])
}

// These say how tests run, in files that say much else.
var (
	testKeys = map[string][]string{
		"package.json":   {"scripts", "jest", "mocha", "babel", "config"},
		"composer.json":  {"autoload-dev", "scripts"},
		"pyproject.toml": {"tool.pytest", "tool.pytest_env", "project.entry-points.pytest11", "tool.poetry.plugins.pytest11"},
	}
	testSection = regexp.MustCompile(`(?m)^\[(tool:)?pytest\].*(\n([^\[\n].*)?)*`)
)

// TestSettingsDiffer reports whether two versions of a file run the tests
// differently. It reads them only if the file can have such settings.
func TestSettingsDiffer(file string, read func() (before, after []byte)) bool {
	switch name := path.Base(file); {
	case name == "setup.cfg" || name == "tox.ini":
		before, after := read()
		return !bytes.Equal(testSection.Find(before), testSection.Find(after))
	case testKeys[name] != nil:
		before, after := read()
		return extract(name, before, testKeys[name]) != extract(name, after, testKeys[name])
	}
	return false
}

// extract gives the values at some keys of a JSON or TOML file, or else all its words.
func extract(name string, content []byte, keys []string) string {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	unmarshal := toml.Unmarshal
	if path.Ext(name) == ".json" {
		unmarshal = json.Unmarshal
	}
	var document map[string]any
	if keys == nil || unmarshal(content, &document) != nil {
		return strings.Join(strings.Fields(string(content)), " ")
	}
	var out strings.Builder
	for _, key := range keys {
		var value any = document
		for word := range strings.SplitSeq(key, ".") {
			table, _ := value.(map[string]any)
			value = table[word]
		}
		if text := fmt.Sprint(value); value != nil && text != "map[]" && text != "[]" {
			fmt.Fprintln(&out, key, text)
		}
	}
	return out.String()
}
