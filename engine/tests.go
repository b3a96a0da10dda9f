package engine

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// detectionDepth is how far below the root a monorepo's projects are looked for.
const detectionDepth = 2

const commandPolicy = `
  test "unit" {
    runner  = "command"
    command = ["make", "test"] # yours, without linters
  }
  mutation "code" { test = test.unit }
`

func (r *Registry) runnerNames() []string {
	var names []string
	for _, runner := range r.Runners {
		names = append(names, runner.Name)
	}
	return names
}

func (r *Registry) testKind() schema.Kind {
	return schema.Kind{
		Type: "test", Role: schema.RoleSetting,
		Doc: "How to run one suite of tests.",
		Fields: []schema.Field{
			{Name: "runner", Type: cty.String, OneOf: r.runnerNames(), Doc: "The test framework. It is detected when left out."},
			{Name: "command", Type: schema.Strings, Doc: "The program and its arguments; no shell reads them. The runner finds its own when left out."},
			{Name: "dir", Type: cty.String, Default: cty.StringVal("."), Check: isProjectPath, Doc: "The folder to run in, relative to the project."},
			{Name: "env", Type: cty.Map(cty.String), Doc: "Variables added to the environment."},
			{Name: "services", Type: schema.Strings, RefersTo: []string{"service"}, Doc: "The servers that the tests need, in the order in which they start."},
			{Name: "timeout", Type: cty.String, Check: schema.IsDuration, Doc: "The time limit of one run of the suite: ten minutes when left out."},
			{Name: "memory", Type: cty.String, Check: schema.IsSize, Doc: "The memory cap of each process: 4GiB when left out."},
			{Name: "mutation_unsafe", Type: schema.Strings, Doc: "Tests, by name or file, that are left out of mutation runs."},
			{Name: "junit", Type: cty.String, Doc: "For the `command` runner: the path or pattern of the JUnit XML that it writes."},
		},
	}
}

func isProjectPath(value cty.Value) error {
	if !filepath.IsLocal(value.AsString()) {
		return fmt.Errorf(`%q is not a path inside the project, such as "services/api"`, value.AsString())
	}
	return nil
}

// Tests returns the test block at an address, with what it leaves out detected.
// The empty address gives every suite that is detected in the project.
func (s *Session) Tests(address string) ([]Test, error) {
	if address == "" {
		tests := s.Plugins.Detect(s.Project)
		if len(tests) == 0 {
			return nil, fmt.Errorf("found no tests in %s: %s. For any other framework:\n%s", s.Root, s.runnerHint("write a test block in policy.hcl"), commandPolicy)
		}
		return tests, nil
	}
	test, err := DecodeTest(s.Policy.Block(address))
	if err != nil {
		return nil, err
	}
	if isFolder, _ := afero.DirExists(s.Project, test.Dir); !isFolder {
		return nil, fmt.Errorf("%s: the project has no folder %q", address, test.Dir)
	}
	if test.Runner != "" {
		return []Test{test}, nil
	}
	detected := s.Plugins.detectIn(s.Project, test.Dir)
	if len(detected) == 0 || len(detected) > 1 && len(test.Command) > 0 {
		return nil, fmt.Errorf("%s: can't tell which framework runs the tests in %q: %s", address, test.Dir, s.runnerHint("write it"))
	}
	var tests []Test
	for _, found := range detected {
		if test.Runner = found.Runner; len(test.Command) == 0 {
			test.Command = found.Command
		}
		tests = append(tests, test)
	}
	return tests, nil
}

func (s *Session) runnerHint(action string) string {
	return fmt.Sprintf("%s with `runner` set to one of %s", action, strings.Join(s.Plugins.runnerNames(), ", "))
}

// Detect finds a project's suites: one for each language at the root, or else
// those in the folders near it.
func (r *Registry) Detect(project afero.Fs) []Test {
	return r.detectBelow(project, ".", 0)
}

func (r *Registry) detectBelow(project afero.Fs, dir string, depth int) []Test {
	tests := r.detectIn(project, dir)
	// Below a project, other languages are its examples, docs and tools.
	if len(tests) > 0 || depth == detectionDepth {
		return tests
	}
	children, _ := afero.ReadDir(project, dir)
	for _, child := range children {
		if folder := path.Join(dir, child.Name()); child.IsDir() && r.mayHoldProject(project, folder) {
			tests = append(tests, r.detectBelow(project, folder, depth+1)...)
		}
	}
	return tests
}

func (r *Registry) mayHoldProject(project afero.Fs, folder string) bool {
	has := func(name string) bool {
		exists, _ := afero.Exists(project, path.Join(folder, name))
		return exists
	}
	return !strings.HasPrefix(path.Base(folder), ".") && !slices.ContainsFunc(r.Languages, func(language *Language) bool {
		installed := language.Layout.Installed
		return installed != nil && installed(path.Base(folder), has) ||
			language.IsTestSide != nil && language.IsTestSide(folder+"/file")
	})
}

func (r *Registry) detectIn(project afero.Fs, dir string) []Test {
	var served []string
	var found []Test
	for _, runner := range r.Runners {
		if runner.Detect != nil && !slices.Contains(served, runner.Language) && runner.Detect(project, dir) {
			found, served = append(found, Test{Runner: runner.Name, Dir: dir}), append(served, runner.Language)
		}
	}
	for _, language := range r.Languages {
		if len(found) == 0 && language.TestCommand != nil && slices.Contains(r.runnerNames(), "command") {
			if command := language.TestCommand(project, dir); len(command) > 0 {
				found = append(found, Test{Runner: "command", Dir: dir, Command: command})
			}
		}
	}
	return found
}
