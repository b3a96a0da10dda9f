package mutate

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// findReaders returns, by data file, the test files that open it each time they run.
// It runs each test file in turn, and returns none unless all pass.
func (x *execution) findReaders(ctx context.Context) map[string][]string {
	readers, openedOnce := map[string][]string{}, map[string]bool{}
	byFile := lo.PartitionBy(x.coverage.Tests, func(test *coverage.Test) [2]string { return [2]string{test.Group.Name, test.File} })
	for _, tests := range byFile {
		first, sound := x.dataOpenedBy(ctx, tests)
		again := first
		if sound && len(first) > 0 {
			again, sound = x.dataOpenedBy(ctx, tests)
		}
		if !sound || len(x.coverage.BrokenByWeaving) > 0 {
			return map[string][]string{}
		}
		for _, file := range first {
			readers[file] = append(readers[file], tests[0].File)
			// A warm worker has kept it, and may serve it to any test.
			openedOnce[file] = openedOnce[file] || !slices.Contains(again, file)
		}
	}
	maps.DeleteFunc(readers, func(file string, _ []string) bool { return openedOnce[file] })
	return readers
}

func (x *execution) dataOpenedBy(ctx context.Context, tests coverage.Batch) (files []string, sound bool) {
	job, before := x.jobs[0], x.target.opened.Counts()
	var run trial.Result
	err := job.inSlot(ctx, func() (err error) {
		run, err = job.woven.run(ctx, x.coverage.Control(tests))
		return err
	})
	after := x.target.opened.Counts()
	for file, count := range after {
		if lo.HasKey(x.impact.Now.Files, file) && count > before[file] && x.target.session.Plugins.LanguageOf(file) == nil {
			files = append(files, file)
		}
	}
	return files, err == nil && !run.Failed() && after != nil
}
