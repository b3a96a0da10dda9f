package gotest

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A group is a package with tests.
type group struct {
	*gotool.Package
	declared map[string]gotool.Test
	// unsafe has the names of the tests to leave out.
	unsafe []string
}

func newGroup(project *gotool.Project, listed *gotool.Package, read func(file string) ([]byte, error)) (*group, error) {
	g := &group{Package: listed, declared: map[string]gotool.Test{}}
	for _, file := range listed.TestFiles() {
		text, err := read(file)
		if err != nil {
			return nil, err
		}
		for _, test := range gotool.Tests(file, text) {
			g.declared[test.Name] = test
			if project.Mutating && project.IsUnsafe(g.id(test.Name), test.Name, file) || project.OnlyFile != "" && project.OnlyFile != file {
				g.unsafe = append(g.unsafe, test.Name)
			}
		}
	}
	for _, name := range project.Unsafe {
		subtest := strings.TrimPrefix(name, g.id(""))
		if _, ok := g.declared[topLevel(subtest)]; ok && project.Mutating && strings.Contains(subtest, "/") {
			g.unsafe = append(g.unsafe, subtest)
		}
	}
	return g, nil
}

// fromWorkspace reads files as they are now.
func fromWorkspace(project *gotool.Project) func(string) ([]byte, error) {
	return func(file string) ([]byte, error) { return os.ReadFile(project.Path(file)) }
}

func (g *group) id(name string) string { return g.Folder + ":" + name }

// splitID returns the folder and the name of a test. No import path has a colon.
func splitID(id string) (folder, name string) {
	folder, name, _ = strings.Cut(id, ":")
	return folder, name
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// describe returns a test's result without its outcome.
func (g *group) describe(name string) engine.TestResult {
	test := g.declared[topLevel(name)]
	return engine.TestResult{ID: g.id(name), Name: name, File: test.File, Line: test.Line, EndLine: test.EndLine, Group: g.Folder}
}

// filters returns the values of -run and -skip for some tests, or for all that
// the command asks for, without the unsafe and the skipped ones.
func (g *group) filters(command gotool.Command, names, skipped []string) (run, skip string) {
	run = command.Run
	if len(names) > 0 {
		// What the command asks of subtests still holds.
		_, subtests, _ := strings.Cut(command.Run, "/")
		run = exactly(names, subtests)
	}
	skip = exactly(slices.Concat(g.unsafe, skipped), "")
	return run, strings.Trim(skip+"|"+command.Skip, "|")
}

// exactly returns a pattern for these tests and subtests alone. Siblings share one
// alternative, since the testing package compiles each anew for every test.
func exactly(names []string, subtests string) string {
	var alternatives []string
	for _, siblings := range lo.PartitionBy(names, parentOf) {
		parent := parentOf(siblings[0])
		own := lo.Map(siblings, func(name string, _ int) string { return regexp.QuoteMeta(name[len(parent):]) })
		alternative := "^" + strings.ReplaceAll(regexp.QuoteMeta(parent), "/", "$/^") + "(?:" + strings.Join(own, "|") + ")$"
		if subtests != "" && parent == "" {
			alternative += "/" + subtests
		}
		alternatives = append(alternatives, alternative)
	}
	return strings.Join(alternatives, "|")
}

// parentOf returns a name up to its last slash.
func parentOf(name string) string { return name[:strings.LastIndex(name, "/")+1] }
