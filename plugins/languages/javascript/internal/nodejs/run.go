package nodejs

import (
	"context"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
)

func (f *Framework) run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	s, err := f.open(suite, false)
	if err != nil {
		return nil, err
	}
	if failed, err := s.build(ctx); failed != nil || err != nil {
		return failed, err
	}
	whole := &engine.TestRun{}
	for step := range s.tests {
		next := job{Files: selection.Files, FailFast: selection.FailFast}
		for _, id := range selection.IDs {
			if at, _ := s.locate(id); at == step {
				next.Tests = append(next.Tests, id)
			}
		}
		if len(selection.IDs) > 0 {
			next.Files = s.filesOf(next.Tests)
		}
		// Files name no step, so the first one runs them.
		if len(selection.IDs) > 0 && len(next.Tests) == 0 || len(selection.IDs) == 0 && len(selection.Files) > 0 && step > 0 {
			continue
		}
		if err := s.runToEnd(ctx, step, next, whole); err != nil {
			return nil, err
		}
		if _, failure := whole.FirstFailure(); failure != nil && selection.FailFast {
			break
		}
	}
	if !suite.Mutating {
		addEndLines(s.root, whole.Tests)
	}
	return whole, unmatched(whole, selection.IDs)
}

// runToEnd starts the framework again after a test that took its process down,
// for the tests that were hidden.
func (s *session) runToEnd(ctx context.Context, step int, next job, whole *engine.TestRun) error {
	for {
		heard, err := s.cold(ctx, step, next, 0)
		if err != nil {
			return err
		}
		absorb(whole, &heard.TestRun)
		if !heard.cutShort || next.FailFast {
			return nil
		}
		for _, test := range heard.Tests {
			next.Skip = append(next.Skip, test.ID)
		}
	}
}

// absorb adds a later run to a whole one.
func absorb(whole, later *engine.TestRun) {
	if _, failure := whole.FirstFailure(); failure == nil {
		whole.Output = later.Output
	}
	if whole.Failure == nil {
		whole.Failure = later.Failure
	}
	whole.Tests = append(whole.Tests, later.Tests...)
	whole.Entered = append(whole.Entered, later.Entered...)
	whole.Ran += later.Ran
	for group, numbers := range later.Startup {
		if whole.Startup == nil {
			whole.Startup = map[string][]int{}
		}
		whole.Startup[group] = numbers
	}
}

// unmatched is the error for a test that was asked for and did not run, unless
// a failure explains that.
func unmatched(run *engine.TestRun, ids []string) error {
	if _, failure := run.FirstFailure(); failure != nil {
		return nil
	}
	ran := make(map[string]bool, len(run.Tests))
	for _, test := range run.Tests {
		ran[test.ID] = true
	}
	if at := slices.IndexFunc(ids, func(id string) bool { return !ran[id] }); at >= 0 {
		return fmt.Errorf("no test matches %q", ids[at])
	}
	return nil
}
