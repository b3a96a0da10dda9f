package harness

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// Run runs tests in a new process, with no mutant switch.
func (f *Framework) Run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	l, err := f.newLauncher(ctx, suite)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(l.folder)

	asked := request{Request: worker.Request{Tests: selection.IDs, FailFast: selection.FailFast}, Files: filesOf(suite, selection)}
	if len(selection.IDs) == 0 {
		asked.Documented = documentedAmong(suite, selection.Files)
	}
	whole := &engine.TestRun{}
	for {
		part, err := l.runOnce(ctx, l.command(), asked)
		if err == nil {
			err = part.checkKnown()
		}
		if err != nil {
			return nil, err
		}
		whole.Tests, whole.Ran = append(whole.Tests, part.Tests...), whole.Ran+part.Ran
		whole.Failure, whole.Output = cmp.Or(whole.Failure, part.Failure), part.Output
		if !part.died || selection.FailFast || slices.Contains(asked.Done, part.Tests[len(part.Tests)-1].ID) {
			return whole, nil
		}
		for _, test := range part.Tests {
			asked.Done = append(asked.Done, test.ID)
		}
	}
}

// runOnce runs the tests in a new process.
func (l *launcher) runOnce(ctx context.Context, spec process.Spec, asked request) (*eventLog, error) {
	if err := l.post(asked); err != nil {
		return nil, err
	}
	result, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	log, err := l.readEvents()
	if err != nil {
		return nil, err
	}
	// A project that is itself a pytest plugin can fail this early, with a traceback.
	if !log.loaded && !result.TimedOut && !strings.Contains(result.Output, "Traceback (most recent call last)") {
		return nil, l.framework.notStarted(strings.Join(l.Command, " "), result.Output)
	}
	if log.refusal != "" {
		return nil, errors.New(log.refusal)
	}
	log.conclude(result, l.Suite.Mutating && len(asked.Files) == 0)
	return log, nil
}

// filesOf returns the absolute paths that must be collected, or none for all.
func filesOf(suite engine.Suite, selection engine.Selection) []string {
	files := selection.Files
	if len(files) == 0 {
		for _, id := range selection.IDs {
			file, _, _ := strings.Cut(id, "::")
			files = append(files, file)
		}
	}
	return lo.UniqMap(files, func(file string, _ int) string { return filepath.Join(suite.Workspace.Dir, file) })
}

// documentedAmong returns the absolute paths of the files that can have no tests but doctests. The old code of a proof may lack one.
func documentedAmong(suite engine.Suite, files []string) []string {
	return lo.FilterMap(files, func(file string, _ int) (string, bool) {
		text, err := suite.Workspace.Snapshot.ReadFile(file)
		return filepath.Join(suite.Workspace.Dir, file), pyenv.HasOnlyDoctests(file, text) || err != nil && !suite.Mutating && !pyenv.IsTestSide(file)
	})
}
