package gotest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A session is one Run: as many calls of go test as its modules, filters and crashes need.
type session struct {
	project  *gotool.Project
	failFast bool
	result   engine.TestRun
	output   tail
}

func run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	project, err := gotool.Open(suite)
	if err != nil {
		return nil, err
	}
	if _, err := project.Anchor(); err != nil {
		return nil, err
	}
	jobs, err := selectJobs(ctx, project, selection)
	if err != nil {
		return nil, err
	}
	s := &session{project: project, failFast: selection.FailFast}
	for len(jobs) > 0 && !s.isOver() {
		var batch []job
		batch, jobs = s.nextBatch(jobs)
		again, err := s.goTest(ctx, batch)
		if err != nil {
			return nil, err
		}
		jobs = append(again, jobs...)
	}
	return s.finish(selection.IDs)
}

func (s *session) isOver() bool {
	_, failure := s.result.FirstFailure()
	return s.failFast && failure != nil || s.result.Failure != nil && s.result.Failure.Kind == engine.Clock
}

// nextBatch takes the first job and those that one call of go test can run with it.
func (s *session) nextBatch(jobs []job) (batch, rest []job) {
	flags := s.filterFlags(jobs[0])
	for _, j := range jobs {
		if j.Target.Dir == jobs[0].Target.Dir && slices.Equal(s.filterFlags(j), flags) {
			batch = append(batch, j)
		} else {
			rest = append(rest, j)
		}
	}
	return batch, rest
}

func (s *session) filterFlags(j job) []string {
	run, skip := j.filters(s.project.Command, j.names, j.finished)
	return slices.Concat(optional("-run=", run), optional("-skip=", skip))
}

func optional(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag + value}
}

// goTest runs one batch, and returns what its crashes kept from running.
func (s *session) goTest(ctx context.Context, batch []job) (again []job, err error) {
	command := s.project.Command
	args := slices.Concat([]string{"-json", "-vet=off", "-count=1"}, command.Test, optional("-exec=", command.Exec), s.filterFlags(batch[0]))
	if s.failFast {
		args = append(args, "-failfast")
	}
	events := newEvents(&s.output)
	for _, j := range batch {
		args = append(args, j.ImportPath)
	}
	if len(command.Args) > 0 {
		args = slices.Concat(args, []string{"-args"}, command.Args)
	}
	spec := s.project.Go(batch[0].Target, "test", args...)
	spec.Stdout = events
	ended, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	s.output.add(ended.Output)

	explained, unbuilt := false, false
	if ended.TimedOut {
		s.result.Failure, explained = &engine.Failure{Kind: engine.Clock, Message: "go test passed its time limit"}, true
	}
	for _, j := range batch {
		seen := events.packages[j.ImportPath]
		if seen == nil {
			continue
		}
		outcome := seen.conclude(place{s.project, j.group}, ended.TimedOut)
		s.add(outcome.tests)
		if outcome.failure != nil && s.result.Failure == nil {
			s.result.Failure = outcome.failure
		}
		unbuilt = unbuilt || seen.unbuilt
		explained = explained || outcome.failure != nil || slices.ContainsFunc(outcome.tests, hasFailed)
		if fresh := slices.DeleteFunc(outcome.finished, func(name string) bool { return slices.Contains(j.finished, name) }); len(fresh) > 0 {
			j.finished = slices.Concat(j.finished, fresh)
			again = append(again, j)
		}
	}
	if (unbuilt || ended.ExitCode != 0 && !explained) && s.result.Failure == nil {
		s.result.Failure = buildFailure(s.project, spec.Dir, events.build.String()+ended.Output)
	}
	return again, nil
}

func hasFailed(test engine.TestResult) bool { return test.Status == engine.TestFailed }

// add records results. A test that ran more than once keeps its first failure.
func (s *session) add(tests []engine.TestResult) {
	known := make(map[string]int, len(s.result.Tests))
	for i, test := range s.result.Tests {
		known[test.ID] = i
	}
	for _, test := range tests {
		switch i, ok := known[test.ID]; {
		case !ok:
			known[test.ID] = len(s.result.Tests)
			s.result.Tests = append(s.result.Tests, test)
		case hasFailed(test) && !hasFailed(s.result.Tests[i]):
			s.result.Tests[i] = test
		}
	}
}

func (s *session) finish(wanted []string) (*engine.TestRun, error) {
	result := &s.result
	if _, failure := result.FirstFailure(); failure == nil {
		for _, id := range wanted {
			if !slices.ContainsFunc(result.Tests, func(test engine.TestResult) bool { return test.ID == id }) {
				return nil, fmt.Errorf("no test has the ID %q", id)
			}
		}
	}
	if s.project.Mutating {
		// Mutation knows whole tests only, as the fast path does.
		result.Tests = slices.DeleteFunc(result.Tests, func(test engine.TestResult) bool { return strings.Contains(test.Name, "/") })
	}
	result.Ran, result.Output = len(result.Tests), s.output.String()
	return result, nil
}
