package phpunit

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
)

func runSelection(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	l, err := newLauncher(suite)
	if err != nil {
		return nil, err
	}
	// PHPUnit 9 takes only one path, so each file gets a process.
	files := selection.Files
	if len(files) == 0 {
		files = []string{""}
	}
	all := &engine.TestRun{}
	for _, file := range files {
		log, err := l.runToEnd(ctx, request{Request: worker.Request{Tests: selection.IDs, FailFast: selection.FailFast}, File: file, ListLoaded: true})
		if err != nil {
			return nil, err
		}
		all.Tests, all.Failure, all.Output = append(all.Tests, log.Tests...), cmp.Or(all.Failure, log.Failure), all.Output+log.Output
		if _, failure := all.FirstFailure(); failure != nil && selection.FailFast {
			break
		}
	}
	all.Tests = distinct(all.Tests)
	all.Ran = len(all.Tests)
	if _, failure := all.FirstFailure(); failure == nil {
		for _, id := range selection.IDs {
			if !slices.ContainsFunc(all.Tests, func(test engine.TestResult) bool { return test.ID == id }) {
				return nil, fmt.Errorf("PHPUnit has no test %s", id)
			}
		}
	}
	return all, nil
}

// runToEnd goes on in a new process after a test that ended the last one, but not past the time limit.
func (l *launcher) runToEnd(ctx context.Context, asked request) (*eventLog, error) {
	first, err := l.run(ctx, asked, 0)
	for last := first; err == nil && !asked.FailFast && last.endedEarly(); {
		for _, test := range last.Tests {
			asked.Except = append(asked.Except, test.ID)
		}
		if last, err = l.run(ctx, asked, 0); err == nil {
			first.Tests, first.Failure, first.Output = append(first.Tests, last.Tests...), cmp.Or(first.Failure, last.Failure), first.Output+last.Output
		}
	}
	return first, err
}

func (log *eventLog) endedEarly() bool {
	failed, _ := log.FirstFailure()
	return failed != nil && !log.result.TimedOut && log.suite != nil && len(log.Tests) < log.suite.Count
}

// run runs PHPUnit once, in a new process. A timeout of zero is the suite's.
func (l *launcher) run(ctx context.Context, asked request, timeout time.Duration) (*eventLog, error) {
	if err := l.post(asked); err != nil {
		return nil, err
	}
	spec := l.Process(l.command(asked)...)
	spec.Timeout = cmp.Or(timeout, spec.Timeout)
	result, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	log, err := l.readEvents(result)
	if err != nil {
		return nil, err
	}
	if log.exit == nil && log.suite == nil && result.ExitCode == 0 && asked.ListLoaded {
		return nil, fmt.Errorf("%s did not start PHPUnit with cupel's --bootstrap: %s", l.words[0], process.Tail(result.Output, 10))
	}
	return log, l.checkOrigin(log.exit)
}

// checkOrigin refuses a run that loaded code from the user's tree, where no mutant or fix is.
func (l *launcher) checkOrigin(exit *event) error {
	origin, err := filepath.EvalSymlinks(l.Workspace.Origin)
	if exit == nil || err != nil {
		return nil
	}
	for _, file := range exit.Files {
		name, fromOrigin := strings.CutPrefix(file, origin+string(filepath.Separator))
		if entry, known := l.Workspace.Snapshot.Entry(filepath.ToSlash(name)); fromOrigin && known && !entry.Installed {
			return fmt.Errorf("the tests load %s and not cupel's copy of it: make the path that leads there relative, "+
				"in the bootstrap, the autoloader or the test command", file)
		}
	}
	return nil
}

// distinct merges the runs of a test that several suites hold.
func distinct(tests []engine.TestResult) []engine.TestResult {
	var merged []engine.TestResult
	places := map[string]int{}
	for _, test := range tests {
		place, seen := places[test.ID]
		if !seen {
			places[test.ID], merged = len(merged), append(merged, test)
			continue
		}
		first := &merged[place]
		first.Reached, first.Steps, first.Duration = append(first.Reached, test.Reached...), first.Steps+test.Steps, first.Duration+test.Duration
		if first.Failure == nil && test.Failure != nil {
			first.Status, first.Failure = test.Status, test.Failure
		}
	}
	return merged
}
