package pytest

import (
	"context"
	"time"
)

const (
	// Beside tests that take longer on average, pytest's own work does not matter.
	smallTest = 20 * time.Millisecond
	// Fewer mutants would not pay for the rehearsal.
	manyMutants = 20
)

// mayRunDirect reports whether trials may run plain tests without pytest's hooks, as
// helper/_cupel/direct.py does. The whole suite must first pass that way.
func (w *warmWorker) mayRunDirect(ctx context.Context, baseline *baseline) bool {
	if w.count < manyMutants || baseline.Duration-baseline.Startup > smallTest*time.Duration(len(baseline.tests)) || !w.canFork() {
		return false
	}
	return w.rehearsals.Trusted("direct", w.suite.Workspace, func() bool {
		w.direct = true
		trial := baseline.Rehearsal()
		log, err := w.runFrom(ctx, w.startPoint(trial, baseline), trial, baseline)
		return err == nil && !log.failed()
	})
}
