package harness

import (
	"context"
	"hash/maphash"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// A state describes what some tests left behind for others. They report none
// after a call that may keep state out of sight.
type state struct {
	// Digests compare only among the forks of one Server.
	Server int
	Digest string
}

// forkCost is about what a trial takes beside its tests.
const forkCost = 15 * time.Millisecond

// maxFruitless is by how many the probes that tell nothing may outnumber the others, before a worker stops probing.
const maxFruitless = 6

var seed = maphash.MakeSeed()

func hash(ids []string) uint64 { return maphash.String(seed, strings.Join(ids, "\n")) }

// probe runs a trial, and finds out whether the rest of the suite could notice
// its mutant: not if the tests leave the same state behind as they do without it.
func (w *warmWorker) probe(ctx context.Context, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	trial.Probe = !baseline.Unwatchable && !baseline.OwnEnding && !baseline.Shared.has(w.mark(trial))
	if trial.Probe = trial.Probe && w.fruitless < maxFruitless; !trial.Probe {
		return w.runLoaded(ctx, trial, baseline)
	}
	if w.probedWith != trial.Mutant {
		w.probed, w.probedWith = map[string]bool{}, trial.Mutant
	}
	for _, id := range trial.Tests {
		w.probed[id] = true
	}
	// In the suite, other tests may have changed what the mutant's code works on.
	wider := baseline.Widen(trial, baseline.inContext(w.mark(trial), w.probed))
	if wider.Tests == nil {
		return w.runWatched(ctx, trial, baseline)
	}

	// A failure counts only among the tests that were asked for. They go first if
	// they are likely to fail, as a single one is, or cost little beside the others.
	trial.Probe = false
	var asked *eventLog
	var err error
	cheap := baseline.durationOf(wider.Tests) > 2*baseline.durationOf(trial.Tests)+forkCost
	if len(trial.Tests) == 1 || cheap || slices.ContainsFunc(trial.Tests, func(id string) bool { return !slices.Contains(wider.Tests, id) }) {
		asked, err = w.runLoaded(ctx, trial, baseline)
		if err != nil || asked.failed() || w.leftFiles() {
			return asked, err
		}
	}
	log, err := w.runWatched(ctx, wider, baseline)
	if err == nil && !log.failed() {
		return log, nil
	}
	w.leftFiles()
	if asked != nil {
		return asked, nil
	}
	return w.runLoaded(ctx, trial, baseline)
}

// runWatched needs the state without the mutant too, even if nothing changed with
// it: the mutant may have taken away a call that restores what another test set.
func (w *warmWorker) runWatched(ctx context.Context, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	if known, ok := w.controls[hash(trial.Tests)]; ok && known.Digest == "" {
		trial.Probe = false
	}
	log, err := w.runLoaded(ctx, trial, baseline)
	if err != nil || log.failed() || !trial.Probe || w.leftFiles() {
		return log, err
	}
	if log.state == nil {
		w.fruitless++
		// Most likely these tests always make such a call, and watching them again would only cost time.
		if _, ok := w.controls[hash(trial.Tests)]; !ok {
			w.controls[hash(trial.Tests)] = state{}
		}
		return log, nil
	}
	w.fruitless--
	log.Contained = *log.state == w.control(ctx, trial, baseline, log.state.Server)
	return log, nil
}

// inContext returns the tests that reach a mutant or its mark, and the earlier ones that change
// shared state. It is nil if there are no such others, or until all are among the probed.
func (b *baseline) inContext(mutant int, probed map[string]bool) []string {
	var all []string
	reaching, others := false, false
	for _, test := range slices.Backward(b.tests) {
		switch {
		case test.Status == engine.TestFailed:
		case numbers(test.Reached).has(mutant):
			if !probed[test.ID] {
				return nil
			}
			all, reaching = append(all, test.ID), true
		case reaching && b.disturbing[test.ID]:
			all, others = append(all, test.ID), true
		}
	}
	if !others {
		return nil
	}
	return all
}

// control returns the state that a trial's tests leave without its mutant.
func (w *warmWorker) control(ctx context.Context, trial engine.Trial, baseline *baseline, server int) state {
	key := hash(trial.Tests)
	if known, ok := w.controls[key]; ok && known.Server == server {
		return known
	}
	trial.Mutant = 0
	w.controls[key] = state{Server: server}
	if log, err := w.runLoaded(ctx, trial, baseline); err == nil && !w.leftFiles() && log.state != nil {
		w.controls[key] = *log.state
	}
	return w.controls[key]
}

// leftFiles removes what tests wrote, and reports whether another test could have read any.
func (w *warmWorker) leftFiles() bool {
	workspace := w.suite.Workspace
	temporary, _ := os.ReadDir(workspace.Temp)
	changed, err := workspace.Reset()
	// Each test has its own folder in pytest's.
	return changed || err != nil || slices.ContainsFunc(temporary, func(entry os.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), "pytest-of-")
	})
}
