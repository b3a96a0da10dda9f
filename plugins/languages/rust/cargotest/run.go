package cargotest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

func run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	return RunShowing(ctx, suite, selection, nil)
}

// RunShowing is the Runner's Run. Unless outputs is nil, it takes what each test printed, by ID.
func RunShowing(ctx context.Context, suite engine.Suite, selection engine.Selection, outputs map[string]string) (*engine.TestRun, error) {
	project, err := cargo.Open(ctx, suite)
	if err != nil {
		return nil, err
	}
	x, picked := &execution{project: project, failFast: selection.FailFast, outputs: outputs}, choice{project, selection}
	if targets, some := picked.targets(); some {
		if err := x.runTargets(ctx, picked, targets); err != nil {
			return nil, err
		}
	}
	if filters, some := picked.docFilters(); some && !x.over() && x.result.Failure == nil {
		// rustdoc would count the library's build against the tests' time, and its errors as theirs.
		if _, built := picked.targets(); !built || len(selection.Files)+len(selection.IDs) > 0 {
			if build, err := project.Build(ctx, nil, "build", "--lib"); err != nil {
				return nil, err
			} else if len(build.Errors) > 0 && len(build.Errors[0].Spans) > 0 {
				return failedBuild(build), nil
			}
		}
		tests, err := runDoctests(ctx, project, filters, &x.result)
		if err != nil {
			return nil, err
		}
		tests = slices.DeleteFunc(tests, func(test engine.TestResult) bool { return !picked.has(test) })
		x.result.Tests, x.result.Ran = append(x.result.Tests, tests...), x.result.Ran+len(tests)
	}
	if _, failure := x.result.FirstFailure(); failure == nil {
		if absent := lo.Without(selection.IDs, lo.Map(x.result.Tests, func(test engine.TestResult, _ int) string { return test.ID })...); len(absent) > 0 {
			return nil, fmt.Errorf("there is no test %s", absent[0])
		}
	}
	return &x.result, nil
}

func failedBuild(build *cargo.Build) *engine.TestRun {
	return &engine.TestRun{Failure: buildFailure(build.Errors), Output: build.Err().Error()}
}

func (x *execution) runTargets(ctx context.Context, picked choice, targets []string) (err error) {
	build, unbuilt, restore, err := buildAround(ctx, x.project, targets)
	defer func() { err = errors.Join(err, restore()) }()
	if err != nil {
		return err
	}
	if len(build.Errors) > 0 {
		x.result = *failedBuild(build)
		return nil
	}
	x.result.Tests = slices.DeleteFunc(unbuilt, func(test engine.TestResult) bool { return !picked.has(test) })
	programs, err := listPrograms(ctx, x.project, build, targets)
	if failed, ok := errors.AsType[listError](err); ok && ctx.Err() == nil {
		x.result.Failure = &engine.Failure{Kind: engine.Crash, Message: failed.Error()}
		return nil
	}
	for _, p := range programs {
		if err == nil {
			err = x.run(ctx, p, lo.Filter(p.tests, func(t *test, _ int) bool { return picked.has(t.TestResult) }))
		}
	}
	return err
}

// A choice is a selection in one project.
type choice struct {
	project *cargo.Project
	engine.Selection
}

func (c choice) has(test engine.TestResult) bool {
	if len(c.IDs) > 0 {
		return slices.Contains(c.IDs, test.ID)
	}
	// A file that starts a crate of tests may only declare their modules.
	first, _, _ := strings.Cut(test.ID, ":")
	return len(c.Files) == 0 || slices.Contains(c.Files, test.File) || slices.Contains(c.Files, first) && !strings.Contains("/"+first, "/src/")
}

// targets returns the flags that build the crates with the tests, so that no other's error is in their way.
func (c choice) targets() (flags []string, some bool) {
	command := c.project.Command
	if len(c.Files)+len(c.IDs) == 0 || command.OnlyDocs || len(command.Targets) > 0 {
		return command.Targets, !command.OnlyDocs
	}
	for _, target := range c.project.Targets() {
		wanted := slices.ContainsFunc(c.IDs, func(id string) bool { return strings.HasPrefix(id, target.File+":") })
		if len(c.IDs) == 0 && target.Tested {
			wanted = slices.ContainsFunc(rustsyntax.Crate(c.project.Workspace.Snapshot.ReadFile, target.File), func(file rustsyntax.File) bool {
				return slices.Contains(c.Files, file.Path)
			})
		}
		if wanted {
			flags = append(flags, target.Flag())
		}
	}
	return lo.Uniq(flags), len(flags) > 0
}

// docFilters returns words of the names of the documentation tests, or none for all.
func (c choice) docFilters() (filters []string, some bool) {
	names := lo.Filter(c.IDs, func(id string, _ int) bool { return isDocID(id) })
	if len(c.IDs) == 0 {
		names = lo.Filter(c.Files, func(file string, _ int) bool {
			text, _ := c.project.Workspace.Snapshot.ReadFile(file)
			return !strings.Contains("/"+file, "/tests/") && rustsyntax.MayHaveExamples.Match(text)
		})
	}
	filters = lo.UniqMap(names, func(name string, _ int) string { return docFilter(c.project, name) })
	return filters, hasDocs(c.project) && (len(filters) > 0 || len(c.Files)+len(c.IDs) == 0)
}
