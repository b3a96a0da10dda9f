package nodejs

import (
	"context"

	"github.com/cupel/cupel/engine"
)

// StartAhead runs the suite's only file in a server, whose first run has to load and compile all that it imports.
// That stands for the rehearsal: a preview has controls of its own, and a run follows it.
func (w *warmWorker) StartAhead(ctx context.Context) {
	rehearsal, passed := w.baseline.Rehearsal(), false
	rehearsal.Whole = true
	// The first trial meets any error again.
	_ = w.suite.Guard(ctx, engine.Unchanged, func() (string, error) {
		log, err := w.runInServer(ctx, 0, rehearsal, true)
		passed = log != nil && log.passed() && log.Ran > 0
		return "", err
	})
	if _, err := w.suite.Workspace.Reset(); err == nil && passed {
		w.rehearsals.Trusted(w.group(0, w.suite.OnlyFile), w.suite.Workspace, func() bool { return true })
	}
}
