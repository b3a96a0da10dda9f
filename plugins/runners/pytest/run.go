package pytest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

func run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	l, err := newLaunch(ctx, suite)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(l.folder)

	wanted := request{Files: filesOf(suite, selection), Tests: selection.IDs, FailFast: selection.FailFast}
	whole := &engine.TestRun{}
	for {
		part, died, err := l.runOnce(ctx, wanted)
		if err != nil {
			return nil, err
		}
		whole.Tests, whole.Ran = append(whole.Tests, part.Tests...), whole.Ran+part.Ran
		whole.Failure, whole.Output = cmp.Or(whole.Failure, part.Failure), part.Output
		if !died || selection.FailFast {
			return whole, nil
		}
		for _, test := range part.Tests {
			wanted.Done = append(wanted.Done, test.ID)
		}
	}
}

// runOnce also reports whether a test took the process down with it.
func (l *launch) runOnce(ctx context.Context, wanted request) (run *engine.TestRun, died bool, err error) {
	if err := l.ask(wanted); err != nil {
		return nil, false, err
	}
	result, err := process.Run(ctx, l.command())
	if err != nil {
		return nil, false, err
	}
	record, err := l.readRecord()
	switch {
	case err != nil:
		return nil, false, err
	// A project that is itself a pytest plugin can fail this early, with a traceback.
	case !record.loaded && !result.TimedOut && !strings.Contains(result.Output, "Traceback (most recent call last)"):
		return nil, false, l.notStarted(result.Output)
	case len(record.unknown) > 0 && record.Failure == nil:
		return nil, false, fmt.Errorf("pytest has no test %s", strings.Join(record.unknown, ", "))
	}
	died = record.running && !result.TimedOut && !slices.Contains(wanted.Done, record.Tests[len(record.Tests)-1].ID)
	record.end(result, l.Suite.Mutating && len(wanted.Files) == 0)
	return &record.TestRun, died, nil
}

// filesOf returns the absolute paths that pytest must collect, or none for its own choice.
func filesOf(suite engine.Suite, selection engine.Selection) []string {
	files := selection.Files
	if len(files) == 0 {
		for _, id := range selection.IDs {
			file, _, _ := strings.Cut(id, "::")
			files = append(files, file)
		}
	}
	var paths []string
	for _, file := range files {
		if path := filepath.Join(suite.Workspace.Dir, file); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
