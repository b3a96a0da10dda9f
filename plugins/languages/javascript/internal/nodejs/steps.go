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

// A testScript is what matters of the test command for one framework.
type testScript struct {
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
	typeScripts  = []string{"tsc", "tsgo"}
	otherRunners = []string{"ava", "tap", "tape", "uvu", "karma", "jasmine", "playwright", "cypress", "react-scripts", "ng", "qunit", "lab", "bun", "deno", "craco", "vue-cli-service"}
)

// framework names the runner that a step starts, if it is one of cupel's.
func (s Step) framework() string {
	switch name := programName(s.Program); {
	case name == "borp", name == "node" && slices.Contains(s.Args, "--test"):
		return "node"
	case slices.Contains(packaged, name):
		return name
	}
	return ""
}

func (s Step) runsTests() bool {
	return s.framework() != "" || slices.Contains(otherRunners, programName(s.Program))
}

func (s Step) isTypeScript() bool { return slices.Contains(typeScripts, s.Program) }

func (s Step) onlyChecksTypes() bool {
	return s.isTypeScript() && (slices.Contains(s.Args, "--noEmit") || strings.Contains(s.script, "type") || lintScript.MatchString(s.script))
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

func (f *Framework) readTestScript(suite engine.Suite) (testScript, error) {
	environ := append(slices.Clip(suite.Environ), "PWD="+suite.Path())
	getenv := func(name string) string { return process.Getenv(environ, name) }
	reader, _, err := readSteps(suite.Workspace.Fs(), suite.Dir, suite.Command, getenv)
	if err != nil {
		return testScript{}, err
	}
	var found testScript
	var pending []Step
	for _, step := range reader.steps {
		switch {
		case step.framework() == f.Name:
			if part := needsShell(pending, step); part != "" {
				return testScript{}, fmt.Errorf("the test script of %q needs a shell for %s: give the test block a `command` without it", suite.Dir, part)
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
		return testScript{}, fmt.Errorf(`the command %q does not start %s: name the framework's own program, or set runner = "command"`, strings.Join(suite.Command, " "), f.Name)
	}
	return testScript{tests: []Step{f.Default}}, nil
}

// needsShell returns the part of a test step, or of the steps before it, that can't be run without a shell.
func needsShell(before []Step, test Step) string {
	if at := slices.IndexFunc(before, func(step Step) bool { return step.Program == shellOnly }); at >= 0 {
		return "`" + before[at].Args[0] + "`"
	}
	if strings.Contains(strings.Join(test.Args, " "), "$(") {
		return "$(...)"
	}
	return ""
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
	for _, name := range packaged {
		if about.dependsOn(name) {
			return name == f.Name
		}
	}
	candidates := glob(project, dir, []string{"*test*.{js,cjs,mjs,ts}", "{test,tests,src,lib}/**/*.{js,cjs,mjs,ts}"})
	return f.Name == "node" && slices.ContainsFunc(candidates, func(file string) bool { return usesNodeTest(project, path.Join(dir, file)) })
}

var importsNodeTest = regexp.MustCompile(`['"]node:test['"]`)

func usesNodeTest(project afero.Fs, file string) bool {
	text, _ := afero.ReadFile(project, file)
	return importsNodeTest.Match(text)
}
