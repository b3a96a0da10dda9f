package gotest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A plainRun is one Run: as many calls of go test as its modules, filters and crashes need.
type plainRun struct {
	project  *gotool.Project
	failFast bool
	result   engine.TestRun
	output   process.Window
}

func run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	project, err := gotool.Open(suite)
	if err != nil {
		return nil, err
	}
	if _, err := project.Anchor(); err != nil {
		return nil, err
	}
	if suite.Mutating {
		// Only the fast path knows the parts of a test.
		selection.IDs = lo.UniqMap(selection.IDs, func(id string, _ int) string {
			folder, name := splitID(id)
			return folder + ":" + topLevel(name)
		})
	}
	runs, err := selectRuns(ctx, project, selection)
	if err != nil {
		return nil, err
	}
	p := &plainRun{project: project, failFast: selection.FailFast}
	for len(runs) > 0 && !p.isOver() {
		var batch []groupRun
		batch, runs = p.nextBatch(runs)
		again, err := p.goTest(ctx, batch)
		if err != nil {
			return nil, err
		}
		runs = append(again, runs...)
	}
	return p.finish(selection.IDs)
}

func (p *plainRun) isOver() bool {
	_, failure := p.result.FirstFailure()
	return p.failFast && failure != nil || p.result.Failure != nil && p.result.Failure.Kind == engine.Clock
}

// nextBatch takes the first run and those that one call of go test can run with it.
func (p *plainRun) nextBatch(runs []groupRun) (batch, rest []groupRun) {
	flags := p.filterFlags(runs[0])
	for _, r := range runs {
		if r.Target.Dir == runs[0].Target.Dir && slices.Equal(p.filterFlags(r), flags) {
			batch = append(batch, r)
		} else {
			rest = append(rest, r)
		}
	}
	return batch, rest
}

func (p *plainRun) filterFlags(r groupRun) []string {
	run, skip := r.filters(p.project.Command, r.names, r.finished)
	return slices.Concat(optional("-run=", run), optional("-skip=", skip))
}

func optional(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag + value}
}

// goTest runs one batch, and returns what its crashes kept from running.
func (p *plainRun) goTest(ctx context.Context, batch []groupRun) (again []groupRun, err error) {
	command := p.project.Command
	args := slices.Concat([]string{"-json", "-vet=off", "-count=1"}, command.Test, optional("-exec=", command.Exec), p.filterFlags(batch[0]))
	if p.failFast {
		args = append(args, "-failfast")
	}
	events := newEvents(&p.output)
	for _, r := range batch {
		args = append(args, r.ImportPath)
	}
	if len(command.Args) > 0 {
		args = slices.Concat(args, []string{"-args"}, command.Args)
	}
	spec := p.project.Go(batch[0].Target, "test", args...)
	spec.Stdout, spec.Launcher = events, p.project.Process().Launcher
	ended, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	keep(&p.output, ended.Output)

	explained, unbuilt := false, false
	if ended.TimedOut {
		p.result.Failure, explained = &engine.Failure{Kind: engine.Clock, Message: "go test passed its time limit"}, true
	}
	for _, r := range batch {
		seen := events.packages[r.ImportPath]
		if seen == nil {
			continue
		}
		outcome := seen.conclude(failureReader{p.project, r.group}, ended.TimedOut)
		p.add(outcome.tests)
		if outcome.failure != nil && p.result.Failure == nil {
			p.result.Failure = outcome.failure
		}
		unbuilt = unbuilt || seen.unbuilt
		explained = explained || outcome.failure != nil || slices.ContainsFunc(outcome.tests, hasFailed)
		if fresh := slices.DeleteFunc(outcome.finished, func(name string) bool { return slices.Contains(r.finished, name) }); len(fresh) > 0 {
			r.finished = slices.Concat(r.finished, fresh)
			again = append(again, r)
		}
	}
	if (unbuilt || ended.ExitCode != 0 && !explained) && p.result.Failure == nil {
		p.result.Failure = buildFailure(p.project, spec.Dir, events.build.String()+ended.Output)
	}
	return again, nil
}

func hasFailed(test engine.TestResult) bool { return test.Status == engine.TestFailed }

// add records results. A test that ran more than once keeps its first failure.
func (p *plainRun) add(tests []engine.TestResult) {
	known := make(map[string]int, len(p.result.Tests))
	for i, test := range p.result.Tests {
		known[test.ID] = i
	}
	for _, test := range tests {
		switch i, ok := known[test.ID]; {
		case !ok:
			known[test.ID] = len(p.result.Tests)
			p.result.Tests = append(p.result.Tests, test)
		case hasFailed(test) && !hasFailed(p.result.Tests[i]):
			p.result.Tests[i] = test
		}
	}
}

func (p *plainRun) finish(wanted []string) (*engine.TestRun, error) {
	result := &p.result
	if _, failure := result.FirstFailure(); failure == nil {
		for _, id := range wanted {
			if !slices.ContainsFunc(result.Tests, func(test engine.TestResult) bool { return test.ID == id }) {
				return nil, fmt.Errorf("no test has the ID %q", id)
			}
		}
	}
	if p.project.Mutating {
		// Mutation knows whole tests only, as the fast path does.
		result.Tests = slices.DeleteFunc(result.Tests, func(test engine.TestResult) bool { return strings.Contains(test.Name, "/") })
	}
	result.Ran, result.Output = len(result.Tests), p.output.String()
	return result, nil
}
