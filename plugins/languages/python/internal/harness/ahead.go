package harness

import (
	"context"

	"github.com/cupel/cupel/engine"
)

// StartAhead starts the server of most trials, going by an earlier trace.
func (w *warmWorker) StartAhead(ctx context.Context) {
	earlier := *w.baseline.Load()
	// Other tests were left out then.
	earlier.Deselected = nil
	// The first trial meets any error again.
	_, _ = w.serverAt(ctx, w.startOf(engine.Trial{Tests: []string{""}}, &earlier), &earlier)
}
