package junit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

// An Addition gives a task's JVM more options and more jars. core is the helper's jar.
type Addition func(project *build.Project, task *build.Task, core string) (options, classPath []string, err error)

// Run is the Runner's. The addition may be nil.
func Run(ctx context.Context, suite engine.Suite, selection engine.Selection, add Addition) (*engine.TestRun, error) {
	project, err := build.Open(ctx, suite)
	if failure, failed := errors.AsType[*build.Failure](err); failed {
		return unbuilt(suite, failure.Error()), nil
	} else if err != nil {
		return nil, err
	}
	compiled, err := project.Compile(ctx, !suite.Mutating && len(selection.Files)+len(selection.IDs) > 0)
	if err != nil {
		return nil, err
	}
	if err := compiled.Err(); err != nil {
		return unbuilt(suite, err.Error()), nil
	}
	run, places := &engine.TestRun{}, newPlaces(project)
	for _, g := range groupsOf(project) {
		asked := newRequest(project, g)
		asked.FailFast = selection.FailFast
		if len(selection.IDs) > 0 {
			asked.Tests, asked.Classes = g.pick(selection.IDs)
		} else if len(selection.Files) > 0 {
			asked.Classes = lo.Filter(asked.Classes, func(class string, _ int) bool { return slices.Contains(selection.Files, places.fileOf(g.task, class)) })
		}
		for _, problem := range compiled.LeftOut {
			if slices.ContainsFunc(asked.Classes, func(class string) bool { return places.fileOf(g.task, class) == problem.File }) {
				run.Failure = unbuilt(suite, problem.String()).Failure
			}
		}
		if _, failure := run.FirstFailure(); failure != nil && selection.FailFast {
			break
		}
		if err := runGroup(ctx, places, g, asked, add, run); err != nil {
			return nil, err
		}
	}
	return run, absent(selection.IDs, run)
}

func unbuilt(suite engine.Suite, output string) *engine.TestRun {
	_, isMissing := missing.Name(suite.Languages, output)
	return &engine.TestRun{Failure: &engine.Failure{Kind: lo.Ternary(isMissing && !suite.Mutating, engine.Missing, engine.Build), Message: output}, Output: output}
}

// runGroup starts a JVM. If a test ends it, another runs the tests that were left.
func runGroup(ctx context.Context, places *places, g *group, asked request, add Addition, run *engine.TestRun) error {
	if len(asked.Classes) == 0 {
		return nil
	}
	project := places.project
	core, platform, err := helpers(ctx, project, g.task)
	var options, jars []string
	if err == nil && add != nil {
		options, jars, err = add(project, g.task, core)
	}
	if err != nil {
		return err
	}
	spec, err := JVM(project, g.task)
	if err != nil {
		return err
	}
	spec.Args = slices.Concat(spec.Args, options, paths(project, g.task, append(jars, core, platform)...), []string{mainClass, requestFile(project)})
	for {
		if err := asked.write(project); err != nil {
			return err
		}
		result, err := process.Run(ctx, spec)
		if err != nil {
			return err
		}
		r, err := places.readReport(g, asked, result)
		if err != nil {
			return err
		}
		if r.join(run); r.Done || r.Failure != nil || asked.FailFast || result.TimedOut {
			return nil
		}
		for _, test := range r.Tests {
			asked.Unsafe = append(asked.Unsafe, strings.TrimPrefix(test.ID, g.prefix))
		}
	}
}
