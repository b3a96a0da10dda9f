package pytest

import (
	"context"

	"github.com/cupel/cupel/engine"
)

// runNarrow collects only the files of a trial's tests. It runs the whole suite
// if the mutant renames them, or if the one that fails needs the other files.
func (w *worker) runNarrow(ctx context.Context, as role, trial engine.Trial, survey *survey) (*record, error) {
	record, err := w.runAs(ctx, as, trial, survey)
	if err != nil {
		return nil, err
	}
	killer, failure := record.FirstFailure()
	control := engine.Trial{Tests: trial.Tests, FailFast: true, Steps: trial.Steps, Timeout: trial.Timeout}
	if killer != nil {
		control.Tests = []string{killer.ID}
	}
	if failure == nil && len(record.unknown) == 0 || failure != nil && w.passesNarrow(ctx, as, control, survey) {
		record.unknown = nil
		return record, nil
	}
	w.leftFiles()
	trial.Tests, trial.Steps, trial.Timeout = nil, survey.Steps, trial.Timeout+4*survey.duration
	return w.runAs(ctx, as, trial, survey)
}

func (w *worker) passesNarrow(ctx context.Context, as role, control engine.Trial, survey *survey) bool {
	key := hash(control.Tests)
	if known, ok := w.narrow.Load(key); ok {
		return known.(bool)
	}
	w.leftFiles()
	passes := false
	if record, err := w.runAs(ctx, as, control, survey); err == nil {
		passes = !record.failed() && len(record.unknown) == 0
	}
	w.narrow.Store(key, passes)
	return passes
}
