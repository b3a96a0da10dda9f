package pytest

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine"
)

const (
	// Beside tests that take longer on average, pytest's own work does not matter.
	smallTest = 20 * time.Millisecond
	// Fewer mutants would not pay for the rehearsal.
	manyMutants = 20
)

// rehearse decides whether trials may run plain tests without pytest's hooks, as
// helper/_cupel/direct.py does. The whole suite must first pass that way.
func (w *worker) rehearse(ctx context.Context, survey *survey) {
	w.rehearsal.Do(func() {
		testing := survey.duration - survey.startup
		if !w.forks || w.count < manyMutants || testing > smallTest*time.Duration(len(survey.tests)) {
			return
		}
		w.direct = true
		trial := engine.Trial{FailFast: true, Steps: survey.Steps, Timeout: time.Minute + 4*survey.duration}
		record, err := w.runAs(ctx, w.roleFor(trial, survey), trial, survey)
		w.leftFiles()
		w.direct = err == nil && !record.failed()
	})
}
