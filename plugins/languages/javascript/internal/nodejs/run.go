package nodejs

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

func (f *Framework) run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	l, err := f.newLauncher(suite, false)
	if err != nil {
		return nil, err
	}
	if failed, err := l.build(ctx); failed != nil || err != nil {
		return failed, err
	}
	whole := &engine.TestRun{}
	for step := range l.tests {
		asked := request{Request: worker.Request{FailFast: selection.FailFast}, Files: selection.Files}
		for _, id := range selection.IDs {
			if at, _ := l.locate(id); at == step {
				asked.Tests = append(asked.Tests, id)
			}
		}
		if len(selection.IDs) > 0 {
			asked.Files = l.filesOf(asked.Tests)
		}
		// Files name no step, so the first one runs them.
		if len(selection.IDs) > 0 && len(asked.Tests) == 0 || len(selection.IDs) == 0 && len(selection.Files) > 0 && step > 0 {
			continue
		}
		if err := l.runToEnd(ctx, step, asked, whole); err != nil {
			return nil, err
		}
		if _, failure := whole.FirstFailure(); failure != nil && selection.FailFast {
			break
		}
	}
	if !suite.Mutating {
		addEndLines(l.root, whole.Tests)
	}
	return whole, unmatched(whole, selection.IDs)
}

// runToEnd starts the framework again after a test that took its process down,
// for the tests that were hidden.
func (l *launcher) runToEnd(ctx context.Context, step int, asked request, whole *engine.TestRun) error {
	for {
		log, err := l.runOnce(ctx, step, asked, 0)
		if err != nil {
			return err
		}
		merge(whole, &log.TestRun)
		if !log.cutShort || asked.FailFast {
			return nil
		}
		for _, test := range log.Tests {
			asked.Skip = append(asked.Skip, test.ID)
		}
	}
}

// merge adds a later run to a whole one.
func merge(whole, later *engine.TestRun) {
	if _, failure := whole.FirstFailure(); failure == nil {
		whole.Output = later.Output
	}
	if whole.Failure == nil {
		whole.Failure = later.Failure
	}
	whole.Tests = append(whole.Tests, later.Tests...)
	whole.Entered = append(whole.Entered, later.Entered...)
	whole.Ran += later.Ran
	whole.Startup, whole.Read = lo.Assign(whole.Startup, later.Startup), lo.Assign(whole.Read, later.Read)
}

// unmatched is the error for a test that was asked for and did not run, unless
// a failure explains that.
func unmatched(run *engine.TestRun, ids []string) error {
	if _, failure := run.FirstFailure(); failure != nil {
		return nil
	}
	ran := lo.SliceToMap(run.Tests, func(test engine.TestResult) (string, bool) { return test.ID, true })
	if at := slices.IndexFunc(ids, func(id string) bool { return !ran[id] }); at >= 0 {
		return fmt.Errorf("no test matches %q", ids[at])
	}
	return nil
}
