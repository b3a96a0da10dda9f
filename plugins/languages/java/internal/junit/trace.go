package junit

import (
	"context"
	"regexp"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker/opened"
)

// traceGroup traces all of a group, and notes which sources its tests read as text.
func (w *trialWorker) traceGroup(ctx context.Context, a attempt, run *engine.TestRun) (*report, error) {
	r, read, err := w.watching(ctx, a)
	if err != nil {
		return nil, err
	}
	if a.known.trace().sites == nil || !r.failed() {
		a.known.learn(a.group, r)
	}
	if run.Read[a.group.name] = read; len(read) > 0 && !r.failed() {
		run.Readers[a.group.name], err = w.findReaders(ctx, a, r)
	}
	return r, err
}

func (w *trialWorker) watching(ctx context.Context, a attempt) (_ *report, read []string, _ error) {
	stop := opened.Watch(w.project.Workspace.Dir, w.mutated)
	r, err := w.settle(ctx, a)
	return r, lo.Intersect(w.mutated, lo.Keys(stop())), err
}

var namesSource = regexp.MustCompile(`src[/"]|\.java"`)

// findReaders guesses the tests that read sources, and checks that the others read none without them. It returns nil if they do.
func (w *trialWorker) findReaders(ctx context.Context, a attempt, whole *report) ([]string, error) {
	var readers, others []string
	for file, tests := range lo.GroupBy(whole.Tests, func(test engine.TestResult) string { return test.File }) {
		ids := lo.Map(tests, func(test engine.TestResult, _ int) string { return test.ID })
		if text, _ := w.project.Workspace.Snapshot.ReadFile(file); namesSource.Match(text) {
			readers = append(readers, ids...)
		} else {
			others = append(others, ids...)
		}
	}
	if a.Tests, a.Classes = a.group.pick(others); len(readers) == 0 || len(others) == 0 {
		return nil, nil
	}
	r, read, err := w.watching(ctx, a)
	if err != nil || r.failed() || len(read) > 0 {
		return nil, err
	}
	return readers, nil
}
