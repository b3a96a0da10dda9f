package cargotest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

var (
	// docName captures the file, the item, the line, and what marks a test that is only compiled.
	docName  = regexp.MustCompile(`^(.+?) - (.*?) ?\(line (\d+)\)( - compile(?: fail)?)?$`)
	runStart = regexp.MustCompile(`(?m)^running \d+ tests?\r?$`)
	ordinal  = regexp.MustCompile(` #\d+$`)
)

// A doctest is one that rustdoc has printed.
type doctest struct {
	engine.TestResult
	output       string
	onlyCompiled bool
}

func hasDocs(project *cargo.Project) bool {
	return project.Command.Docs && slices.ContainsFunc(project.Targets(), func(target *cargo.Target) bool { return target.Documented })
}

func isDocID(id string) bool { return strings.Contains(id, " - ") }

// docFilter returns a word of the names of all tests of an item. rustdoc splits its arguments at spaces.
func docFilter(project *cargo.Project, id string) string {
	file, item, _ := strings.Cut(ordinal.ReplaceAllString(id, ""), " - ")
	if item == "" || item == ownDocs {
		relative, _ := filepath.Rel(project.Root, filepath.Join(project.Workspace.Dir, file))
		item = lo.Ternary(filepath.Ext(file) == ".rs", relative, filepath.Base(file))
	}
	return lo.MaxBy(strings.Fields(item), func(a, b string) bool { return len(a) > len(b) })
}

// docArguments are cargo's, for the tests that have one of some words in their names.
func docArguments(project *cargo.Project, filters []string) []string {
	if len(filters) == 0 {
		filters = project.Command.Filters
	}
	args := slices.Concat([]string{"--doc", "--", "--test-threads=1", "--color=never"}, project.Command.Harness, filters)
	for _, unsafe := range project.Unsafe {
		if project.Mutating && (isDocID(unsafe) || strings.HasSuffix(unsafe, ".rs")) {
			args = append(args, "--skip="+docFilter(project, unsafe))
		}
	}
	return args
}

// ownDocs stands for the item in the documentation of a crate.
const ownDocs = "(crate)"

// readDoctests names the tests by item and order, since an edit moves their lines.
func readDoctests(project *cargo.Project, printed string) (tests []*doctest) {
	for _, text := range runStart.Split(printed, -1)[1:] {
		entries, _ := readEntries(text, docName.MatchString)
		for _, e := range entries {
			parts := docName.FindStringSubmatch(e.name)
			file, _ := project.File(parts[1])
			line, _ := strconv.Atoi(parts[3])
			tests = append(tests, &doctest{engine.TestResult{
				ID: cmp.Or(file, parts[1]) + " - " + cmp.Or(parts[2], ownDocs), File: file, Line: line, EndLine: fenceEnd(project, file, line), Status: e.status,
			}, e.output, parts[4] != ""})
		}
	}
	for _, ofItem := range lo.GroupBy(tests, func(test *doctest) string { return test.ID }) {
		slices.SortStableFunc(ofItem, func(a, b *doctest) int { return a.Line - b.Line })
		for i, test := range ofItem {
			if i > 0 {
				test.ID += fmt.Sprint(" #", i+1)
			}
			test.Name, test.Group = test.ID, test.ID
		}
	}
	return tests
}

// fenceEnd returns the line of the next fence after one, or zero.
func fenceEnd(project *cargo.Project, file string, line int) int {
	text, _ := project.Workspace.Snapshot.ReadFile(file)
	number := 0
	for next := range bytes.Lines(text) {
		if number++; number > line && (bytes.Contains(next, []byte("```")) || bytes.Contains(next, []byte("~~~"))) {
			return number
		}
	}
	return 0
}

// runDoctests has rustdoc compile and run some.
func runDoctests(ctx context.Context, project *cargo.Project, filters []string, result *engine.TestRun) (tests []engine.TestResult, err error) {
	var printed transcript
	spec := project.Process(project.Line("test", append([]string{"--no-fail-fast"}, docArguments(project, filters)...)...)...)
	spec.Env, spec.Tee = testEnviron(project.Suite), &printed
	ended, err := project.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	failed := false
	for _, test := range readDoctests(project, string(printed.text)) {
		switch test.Status {
		case engine.TestFailed:
			test.Failure, failed = failureOf(project, project.Root, test.output, true), true
		case "":
			continue
		}
		tests = append(tests, test.TestResult)
	}
	switch {
	case ended.TimedOut:
		result.Failure = outOfTime(spec.Timeout)
	// The packages that were chosen may have no library, though others do.
	case ended.ExitCode != 0 && !failed && !strings.Contains(ended.Output, "no library targets found"):
		result.Failure = &engine.Failure{Kind: engine.Crash, Message: process.Tail(ended.Output, 10)}
	}
	if ended.ExitCode != 0 {
		result.Output = ended.Output
	}
	return tests, nil
}

// listDoctests has rustdoc compile them all, and keeps their programs.
func listDoctests(ctx context.Context, project *cargo.Project) (programs []*program, note string, err error) {
	launches, printed, err := project.Record(ctx, filepath.Join(project.Workspace.Scratch, "doctests"), docArguments(project, nil)...)
	if err != nil {
		return nil, "", err
	}
	tests := readDoctests(project, printed)
	if len(tests) == 0 && compilerError.MatchString(printed) && !strings.Contains(printed, "no library targets found") {
		return nil, "", fmt.Errorf("rustdoc failed: %s", compilerError.FindString(printed))
	}
	runs := func(test *doctest) bool {
		return !test.onlyCompiled && test.Status != engine.TestSkipped && !strings.Contains(test.output, "Couldn't compile the test")
	}
	matched := lo.CountBy(tests, runs) == len(launches)
	if !matched {
		note = "This version of cargo does not hand over the programs of documentation tests, so each mutant that the other tests miss is built for them. Rust 1.89 and later do."
	}
	for _, found := range tests {
		next := &program{isDoc: true, tests: []*test{{TestResult: found.TestResult}}}
		own := &next.tests[0].TestResult
		switch {
		case runs(found) && matched:
			// Each was said to have passed, which fails one that should panic.
			next.Launch, launches, next.mustFail, own.Status = launches[0], launches[1:], found.Status == engine.TestFailed, ""
		// The judge runs a test that fails here on the reference path.
		case runs(found) || found.Status == engine.TestFailed:
			own.Status, own.Failure = engine.TestFailed, &engine.Failure{Kind: engine.Build, Message: "it can't run with the mutants woven in"}
		}
		programs = append(programs, next)
	}
	return programs, note, nil
}
