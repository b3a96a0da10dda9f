package nodejs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// A recipe is what matters of a test script for one framework.
type recipe struct {
	// builds run first. Those that only check types matter only to mutants.
	builds []Step
	// tests are the steps that start the framework.
	tests []Step
}

var (
	lintScript = regexp.MustCompile(`lint|format|fmt|prettier|style|spell|audit|licen[cs]e|docs|size|bench`)
	linters    = []string{
		"eslint", "standard", "semistandard", "ts-standard", "neostandard", "xo", "jshint", "jslint", "jscs", "tslint", "oxlint", "biome",
		"prettier", "dprint", "stylelint", "markdownlint", "markdownlint-cli2", "remark", "cspell", "knip", "publint", "attw", "depcheck",
		"tsd", "tstyche", "dtslint", "flow", "vue-tsc", "svelte-check", "size-limit", "codecov", "coveralls", "echo", "exit",
	}
	otherRunners = []string{"ava", "tap", "tape", "uvu", "karma", "jasmine", "playwright", "cypress", "react-scripts", "ng", "qunit", "lab", "bun", "deno"}
)

// framework names the runner that a step starts, if it is one of cupel's.
func (s Step) framework() string {
	switch name := programName(s.Program); {
	case name == "borp", name == "node" && slices.Contains(s.Args, "--test"):
		return "node"
	case name == "vitest", name == "jest", name == "mocha":
		return name
	}
	return ""
}

func (s Step) runsTests() bool {
	return s.framework() != "" || slices.Contains(otherRunners, programName(s.Program))
}

func (s Step) onlyChecksTypes() bool {
	return s.Program == "tsc" && (slices.Contains(s.Args, "--noEmit") || strings.Contains(s.script, "type") || lintScript.MatchString(s.script))
}

func (s Step) lints() bool {
	return slices.Contains(linters, programName(s.Program)) || lintScript.MatchString(s.script)
}

// readSteps follows a command, or without one the package's test script.
func readSteps(project afero.Fs, dir string, command []string, getenv func(string) string) (*scriptReader, manifest, error) {
	about, err := readManifest(project, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, about, err
	}
	reader := &scriptReader{project: project, dir: dir, getenv: getenv, scripts: about.Scripts}
	if len(command) > 0 {
		reader.command(command, nil, "")
	} else {
		reader.run("test", nil, nil)
	}
	return reader, about, nil
}

func (f *Framework) recipe(suite engine.Suite) (recipe, error) {
	getenv := func(name string) string { return process.Getenv(suite.Environ, name) }
	reader, _, err := readSteps(files(suite), suite.Dir, suite.Command, getenv)
	if err != nil {
		return recipe{}, err
	}
	var found recipe
	var pending []Step
	for _, step := range reader.steps {
		switch {
		case step.framework() == f.Name:
			if slices.ContainsFunc(step.Args, func(arg string) bool { return strings.Contains(arg, "$(") }) {
				return recipe{}, fmt.Errorf("the test script of %q needs a shell for $(...): give the test block a `command` without it", suite.Dir)
			}
			found.builds, pending = append(found.builds, pending...), nil
			found.tests = append(found.tests, step)
		case step.onlyChecksTypes():
			if suite.Mutating {
				found.builds = append(found.builds, step)
			}
		case !step.lints() && !step.runsTests():
			pending = append(pending, step)
		}
	}
	switch {
	case len(found.tests) > 0:
		return found, nil
	case len(suite.Command) > 0:
		return recipe{}, fmt.Errorf(`the command %q does not start %s: name the framework's own program, or set runner = "command"`, strings.Join(suite.Command, " "), f.Name)
	}
	return recipe{tests: []Step{f.Default}}, nil
}

// detect goes by the test script and, where that names no framework, by what
// the package depends on or its tests import.
func (f *Framework) detect(project afero.Fs, dir string) bool {
	if found, _ := afero.Exists(project, path.Join(dir, "package.json")); !found {
		return false
	}
	reader, about, err := readSteps(project, dir, nil, func(string) string { return "" })
	if err != nil {
		// The run will say what is wrong with the file.
		return f.Name == "node"
	}
	if at := slices.IndexFunc(reader.steps, func(step Step) bool { return step.framework() != "" }); at >= 0 {
		return reader.steps[at].framework() == f.Name
	}
	if reader.delegates || slices.ContainsFunc(reader.steps, Step.runsTests) {
		return false
	}
	for _, name := range []string{"vitest", "jest", "mocha"} {
		if about.dependsOn(name) {
			return name == f.Name
		}
	}
	candidates := Glob(project, dir, []string{"*test*.{js,cjs,mjs,ts}", "{test,tests,src,lib}/**/*.{js,cjs,mjs,ts}"})
	return f.Name == "node" && slices.ContainsFunc(candidates, func(file string) bool { return usesNodeTest(project, path.Join(dir, file)) })
}

var importsNodeTest = regexp.MustCompile(`['"]node:test['"]`)

func usesNodeTest(project afero.Fs, file string) bool {
	text, _ := afero.ReadFile(project, file)
	return importsNodeTest.Match(text)
}

func files(suite engine.Suite) afero.Fs {
	return afero.NewBasePathFs(afero.NewOsFs(), suite.Workspace.Dir)
}
