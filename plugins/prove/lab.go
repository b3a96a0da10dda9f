package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// Without a timeout in the test block, a suite's first run has firstLimit. Later
// ones have what it took many times over, so that a bug that hangs costs little.
const (
	firstLimit = 5 * time.Minute
	grace      = 30 * time.Second
	slowdown   = 5
)

// A lab runs tests in one world after another, all at the same path.
type lab struct {
	call      *engine.Call
	change    *change
	workspace *world.Workspace
	// setUp says that setup commands ran in the workspace.
	setUp bool
	// spent is the time that tests took.
	spent time.Duration
}

// enter makes the workspace a fresh copy of a world.
func (l *lab) enter(ctx context.Context, next *engine.World) (err error) {
	if l.workspace != nil && !l.setUp && len(next.Setup) == 0 {
		return l.workspace.Switch(ctx, next.Snapshot)
	}
	if err := l.close(); err != nil {
		return err
	}
	l.setUp = len(next.Setup) > 0
	l.workspace, err = l.call.Open(ctx, next)
	return err
}

func (l *lab) close() error {
	workspace := l.workspace
	if l.workspace = nil; workspace == nil {
		return nil
	}
	return workspace.Close()
}

// runFiles runs each suite's files, or those of them that keep is true of.
func (l *lab) runFiles(ctx context.Context, suites []*suite, keep func(string) bool) (*run, error) {
	all := &run{}
	for index, suite := range suites {
		files := slices.DeleteFunc(slices.Clone(suite.files), func(file string) bool { return keep != nil && !keep(file) })
		if len(files) == 0 && !suite.runsAll() {
			continue
		}
		together, err := l.execute(ctx, suite, engine.Selection{Files: files})
		if err != nil {
			return nil, err
		}
		all.add(index, together, l)
		blamed := false
		// One file that does not load can stop the others, which must not lose their proof by it.
		for _, file := range silentFiles(together, files) {
			single := together
			if len(files) > 1 {
				if single, err = l.execute(ctx, suite, engine.Selection{Files: []string{file}}); err != nil {
					return nil, err
				}
				all.add(index, single, l)
			}
			blamed = all.blame(index, file, single.Failure, l) || blamed
		}
		if !blamed {
			all.blame(index, "", together.Failure, l)
		}
	}
	return all, nil
}

// silentFiles returns the files that gave no test in a run that failed as a whole.
func silentFiles(testRun *engine.TestRun, files []string) []string {
	if testRun.Failure == nil || testRun.Failure.Kind == engine.Clock {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return slices.ContainsFunc(testRun.Tests, func(test engine.TestResult) bool { return test.File == file || test.File == "" })
	})
}

// runAlone runs the outermost test around a test, and no other.
func (l *lab) runAlone(ctx context.Context, suites []*suite, test *history) (*run, error) {
	return l.runSome(ctx, suites, map[key]string{test.rootKey(): test.file})
}

// runSome runs some outermost tests, which are given with their files.
func (l *lab) runSome(ctx context.Context, suites []*suite, tests map[key]string) (*run, error) {
	some := &run{}
	for index, suite := range suites {
		var selection engine.Selection
		for test, file := range tests {
			if test.suite == index {
				selection.IDs, selection.Files = append(selection.IDs, test.id), append(selection.Files, file)
			}
		}
		if len(selection.IDs) == 0 {
			continue
		}
		if slices.Sort(selection.IDs); lo.Every(suite.files, selection.Files) {
			selection.Files = lo.Filter(suite.files, func(file string, _ int) bool { return slices.Contains(selection.Files, file) })
		} else {
			selection.Files = suite.files
		}
		testRun, err := l.execute(ctx, suite, selection)
		if err != nil {
			return nil, err
		}
		some.add(index, testRun, l)
	}
	return some, nil
}

func (l *lab) execute(ctx context.Context, suite *suite, selection engine.Selection) (*engine.TestRun, error) {
	release, err := l.call.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	test := suite.Test
	if test.Timeout.Duration == 0 {
		test.Timeout.Duration = firstLimit
	}
	var testRun *engine.TestRun
	var took time.Duration
	placed := l.call.Suite(test, l.workspace)
	tests := func() (_ string, err error) {
		started := time.Now()
		testRun, err = suite.runner.Run(ctx, placed, selection)
		took = time.Since(started)
		l.spent += took
		return testRun.Complaint(), err
	}
	// Only today's code shows what the suite needs: what the old code tries may be its bug.
	if l.workspace.Snapshot == l.change.after.Snapshot {
		err = placed.Fit(ctx, engine.OnEvidence, tests)
	} else {
		err = placed.Guard(ctx, engine.Unchanged, tests)
	}
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return nil, fmt.Errorf("the %s runner: %w", suite.Runner, err)
	}
	if suite.Timeout.Duration == 0 && testRun.Failure == nil {
		suite.Timeout.Duration = grace + slowdown*took
	}
	return testRun, nil
}
