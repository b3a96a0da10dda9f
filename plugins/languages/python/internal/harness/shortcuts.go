package harness

import (
	"context"
	"fmt"
	"time"
)

const (
	// Beside tests that take longer on average, pytest's own work matters only to a great many trials.
	smallTest = 20 * time.Millisecond
	// Fewer mutants would not pay for the rehearsal.
	manyMutants = 20
	// perMutant is about what shortcuts save on each, and a rehearsal takes as long as the suite.
	perMutant = 50 * time.Millisecond
	// A worker waits so long for another's rehearsal. Beside a longer one, it goes on without shortcuts.
	shortWait = 3 * time.Second
)

// shortcuts spare trials some work. The whole suite must first pass with them.
type shortcuts struct {
	// direct says that plain tests run without pytest's hooks, as in helper/_cupel/direct.py.
	direct bool
	// warm says that trials may start from a warm server.
	warm bool
}

// chooseShortcuts takes the most that the suite allows.
func (w *warmWorker) chooseShortcuts(ctx context.Context, baseline *baseline) {
	if w.count >= max(manyMutants, int((baseline.Duration-baseline.Startup)/perMutant)) && w.tool == Pytest && w.canFork() && w.suite.OnlyFile == "" &&
		(baseline.Duration < shortWait || !w.rehearsals.UnderWay()) {
		direct := min(baseline.Busy, baseline.Duration-baseline.Startup) <= smallTest*time.Duration(max(len(baseline.tests), w.count/2))
		warm := baseline.Warm != nil && len(baseline.Warm.Fixtures)+len(baseline.Warm.Modules) > 0 && !baseline.Hazard
		for _, w.shortcuts = range []shortcuts{{direct, warm}, {direct, false}, {false, warm}} {
			if w.shortcuts != (shortcuts{}) && w.passRehearsal(ctx, baseline) {
				return
			}
		}
	}
	w.shortcuts = shortcuts{}
}

func (w *warmWorker) passRehearsal(ctx context.Context, baseline *baseline) bool {
	return w.rehearsals.Trusted(fmt.Sprint(w.shortcuts), w.suite.Workspace, func() bool {
		trial := baseline.Rehearsal()
		if w.warm {
			// A warm server starts for some tests too, where the whole suite would not use it.
			trial.Tests = baseline.ids()
		}
		log, err := w.runFrom(ctx, w.startOf(trial, baseline), trial, baseline)
		return err == nil && !log.failed()
	})
}
