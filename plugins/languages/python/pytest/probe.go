package pytest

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

var seed = maphash.MakeSeed()

func hash(ids []string) uint64 { return maphash.String(seed, strings.Join(ids, "\n")) }

// probe runs a trial, and finds out whether the rest of the suite could notice
// its mutant: not if the tests leave the same state behind as they do without it.
func (w *worker) probe(ctx context.Context, trial engine.Trial, survey *survey) (*record, error) {
	trial.Probe = !survey.Unwatchable && !survey.OwnEnding && !survey.Shared.has(w.mark(trial))
	if !trial.Probe {
		return w.runAs(ctx, collected, trial, survey)
	}
	if w.probedWith != trial.Mutant {
		w.probed, w.probedWith = map[string]bool{}, trial.Mutant
	}
	for _, id := range trial.Tests {
		w.probed[id] = true
	}
	// In the suite, other tests may have changed what the mutant's code works on.
	wider := trial
	wider.Tests, wider.Timeout = survey.inContext(w.mark(trial), w.probed), trial.Timeout+4*survey.duration
	if wider.Tests == nil {
		return w.runWatched(ctx, trial, survey)
	}

	// A failure counts only among the tests that were asked for. They go first if
	// they are likely to fail, as a single one is, or cost little beside the others.
	trial.Probe = false
	var asked *record
	var err error
	cheap := survey.durationOf(wider.Tests) > 2*survey.durationOf(trial.Tests)+forkCost
	if len(trial.Tests) == 1 || cheap || slices.ContainsFunc(trial.Tests, func(id string) bool { return !slices.Contains(wider.Tests, id) }) {
		if asked, err = w.runAs(ctx, collected, trial, survey); err != nil || asked.failed() || w.leftFiles() {
			return asked, err
		}
	}
	record, err := w.runWatched(ctx, wider, survey)
	if err == nil && !record.failed() {
		return record, nil
	}
	if w.leftFiles(); asked != nil {
		return asked, nil
	}
	return w.runAs(ctx, collected, trial, survey)
}

// runWatched needs the state without the mutant too, even if nothing changed with
// it: the mutant may have taken away a call that restores what another test set.
func (w *worker) runWatched(ctx context.Context, trial engine.Trial, survey *survey) (*record, error) {
	if known, ok := w.controls[hash(trial.Tests)]; ok && known.Digest == "" {
		trial.Probe = false
	}
	record, err := w.runAs(ctx, collected, trial, survey)
	if err != nil || record.failed() || !trial.Probe || w.leftFiles() {
		return record, err
	}
	if record.state == nil {
		// Most likely these tests always make such a call, and watching them again would only cost time.
		if _, ok := w.controls[hash(trial.Tests)]; !ok {
			w.controls[hash(trial.Tests)] = state{}
		}
		return record, nil
	}
	record.Contained = *record.state == w.control(ctx, trial, survey, record.state.Server)
	return record, nil
}

// inContext returns the tests that reach a mutant or its mark, and the earlier ones that change
// shared state. It is nil if there are no such others, or until all are among the probed.
func (s *survey) inContext(mutant int, probed map[string]bool) []string {
	var all []string
	reaching, others := false, false
	for _, test := range slices.Backward(s.tests) {
		switch {
		case test.Status == engine.TestFailed:
		case numbers(test.Reached).has(mutant):
			if !probed[test.ID] {
				return nil
			}
			all, reaching = append(all, test.ID), true
		case reaching && s.disturbing[test.ID]:
			all, others = append(all, test.ID), true
		}
	}
	if !others {
		return nil
	}
	return all
}

// control returns the state that a trial's tests leave without its mutant.
func (w *worker) control(ctx context.Context, trial engine.Trial, survey *survey, server int) state {
	key := hash(trial.Tests)
	if known, ok := w.controls[key]; ok && known.Server == server {
		return known
	}
	trial.Mutant = 0
	w.controls[key] = state{Server: server}
	if record, err := w.runAs(ctx, collected, trial, survey); err == nil && !w.leftFiles() && record.state != nil {
		w.controls[key] = *record.state
	}
	return w.controls[key]
}

// leftFiles removes what tests wrote, and reports whether another test could have read any.
func (w *worker) leftFiles() bool {
	workspace := w.suite.Workspace
	temporary, _ := os.ReadDir(workspace.Temp)
	changed, err := workspace.Reset()
	// Each test has its own folder in pytest's.
	return changed || err != nil || slices.ContainsFunc(temporary, func(entry os.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), "pytest-of-")
	})
}
