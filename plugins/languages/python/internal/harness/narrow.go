package harness

import (
	"context"
	"fmt"

	"github.com/cupel/cupel/engine"
)

// runNarrow collects only the files of a trial's tests. It runs the whole suite
// if the mutant renames them, or if the one that fails needs the other files.
func (w *warmWorker) runNarrow(ctx context.Context, from start, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	log, err := w.runFrom(ctx, from, trial, baseline)
	if err != nil {
		return nil, err
	}
	killer, failure := log.FirstFailure()
	control := engine.Trial{Tests: trial.Tests, FailFast: true, Steps: trial.Steps, Timeout: trial.Timeout}
	if killer != nil {
		control.Tests = []string{killer.ID}
	}
	if failure == nil && len(log.unknown) == 0 || failure != nil && w.passesNarrow(ctx, from, control, baseline) {
		log.unknown = nil
		return log, nil
	}
	w.leftFiles()
	return w.runFrom(ctx, from, baseline.Widen(trial, nil), baseline)
}

func (w *warmWorker) passesNarrow(ctx context.Context, from start, control engine.Trial, baseline *baseline) bool {
	return w.rehearsals.Trusted(fmt.Sprint(from, hash(control.Tests)), w.suite.Workspace, func() bool {
		log, err := w.runFrom(ctx, from, control, baseline)
		return err == nil && !log.failed() && len(log.unknown) == 0
	})
}
