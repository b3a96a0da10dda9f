// Package flaky keeps a test that fails for reasons of its own from killing mutants:
// by chance, or because another job holds its port or database.
package flaky

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// rounds is how often a test that may be flaky runs with the mutant, and without. One that
// fails half the time by itself then kills about one mutant in two thousand.
const rounds = 10

// A Detector learns which tests are flaky. Repeating every kill would double the cost of a
// run, so a test is checked at its 1st, 2nd, 4th, 8th... kill, and at every kill once one
// has failed to repeat. The zero value is ready for concurrent use.
type Detector struct {
	mutex     sync.Mutex
	histories map[string]*history
	// retest has the kills of tests that have since failed beside other jobs, and not alone.
	retest []int
}

// A Killer is a test, or what stands for one where a failure names none.
type Killer struct{ ID, Name string }

type history struct {
	name  string
	kills int
	// inconsistent says that a kill did not repeat; flaky, that the test failed without a mutant.
	inconsistent, flaky bool
	// These count the controls of measure. Enough that pass put the blame for a kill that did not repeat on its mutant.
	controlsPassed, controlsFailed int
	// killed has the numbers of the mutants that it killed while it was trusted.
	killed []int
}

func (d *Detector) update(id string, change func(*history)) history {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.histories == nil {
		d.histories = map[string]*history{}
	}
	if d.histories[id] == nil {
		d.histories[id] = &history{}
	}
	change(d.histories[id])
	return *d.histories[id]
}

// IsFlaky reports whether a test has been seen to fail without a mutant.
func (d *Detector) IsFlaky(id string) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.histories[id] != nil && d.histories[id].flaky
}

// Mark notes that a test has failed without a mutant.
func (d *Detector) Mark(test Killer) {
	d.update(test.ID, func(h *history) { h.name, h.inconsistent, h.flaky = test.Name, true, true })
}

// Names returns those of the flaky tests, sorted. No check may be running.
func (d *Detector) Names() (names []string) {
	for _, known := range d.histories {
		if known.flaky {
			// A command that fails names no test and no group.
			names = append(names, cmp.Or(known.name, "the suite as a whole"))
		}
	}
	slices.Sort(names)
	return names
}

// NoteKill remembers a mutant by its number, in case its killer turns out flaky.
func (d *Detector) NoteKill(id string, mutant int) {
	d.update(id, func(h *history) {
		if !h.flaky {
			h.killed = append(h.killed, mutant)
		}
	})
}

// TakeRetests returns, once each, the mutants whose killers have lost their trust.
func (d *Detector) TakeRetests() (mutants []int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	mutants, d.retest = d.retest, nil
	for _, id := range slices.Sorted(maps.Keys(d.histories)) {
		if known := d.histories[id]; known.flaky {
			mutants, known.killed = append(mutants, known.killed...), nil
		}
	}
	return mutants
}

// Confirm reports whether a failed run is the mutant's doing. With always, the kill is
// repeated whatever the killer's history. The error may be a *Collision.
func (d *Detector) Confirm(ctx context.Context, e trial.Experiment, killer Killer, failed trial.Result, always bool) (bool, error) {
	known := d.update(killer.ID, func(h *history) { h.kills++ })
	if cleared := !known.flaky && known.controlsPassed >= rounds; !known.inconsistent || cleared {
		var checks []bool
		if known.kills == 1 || known.inconsistent {
			checks = append(checks, true)
		}
		if always || known.inconsistent || failed.LooksContended() || bits.OnesCount(uint(known.kills)) == 1 {
			checks = append(checks, true, false)
		} else if e.Crowded {
			checks = append(checks, true)
		}
		seen, err := repeat(ctx, e, checks, func(seen outcomes) bool { return !seen.consistent() })
		if err != nil || seen.consistent() {
			return err == nil, err
		}
		known = d.update(killer.ID, func(h *history) { h.inconsistent = true })
	}
	if known.flaky || e.Alone == nil {
		return d.measure(ctx, e, killer)
	}
	return d.measureAlone(ctx, e, killer, failed)
}

// measureAlone is measure with the other jobs paused, since they may be the cause.
func (d *Detector) measureAlone(ctx context.Context, e trial.Experiment, killer Killer, failed trial.Result) (killed bool, err error) {
	err = e.Alone(ctx, func() error {
		killed, err = d.measure(ctx, e, killer)
		return err
	})
	switch {
	case err != nil || killed || d.IsFlaky(killer.ID):
		return killed, err
	case failed.LooksContended():
		return false, collisionIn(failed)
	}
	d.update(killer.ID, func(h *history) { d.retest, h.killed = append(d.retest, h.killed...), nil })
	return false, nil
}

// measure tells a flaky test from a mutant that makes a sound test fail some of the time.
func (d *Detector) measure(ctx context.Context, e trial.Experiment, killer Killer) (killed bool, err error) {
	known := d.update(killer.ID, func(*history) {})
	flaky, convincing := known.flaky, known.convincing()
	isKill := func(seen outcomes) bool {
		return seen.mutantPassed == 0 && seen.mutantFailed >= convincing && seen.controlPassed >= convincing/3
	}
	// In pairs, so that a test that fails every other time can't fall in step.
	order := slices.Repeat([]bool{true, true, false, false}, rounds/2)
	seen, err := repeat(ctx, e, order, func(seen outcomes) bool {
		return seen.mutantPassed > 0 && (flaky || seen.controlFailed > 0) || convincing < rounds && isKill(seen)
	})
	if err != nil {
		return false, err
	}
	d.update(killer.ID, func(h *history) {
		h.controlsPassed, h.controlsFailed = h.controlsPassed+seen.controlPassed, h.controlsFailed+seen.controlFailed
	})
	if seen.controlFailed > 0 && seen.controlPassed+seen.mutantPassed > 0 {
		d.Mark(killer)
	}
	sometimes := !flaky && seen.controlFailed == 0 && seen.mutantFailed >= rounds/3
	return isKill(seen) || sometimes, nil
}

// convincing is how many failures in a row come by chance no more often than rounds of them do for a test
// that fails half the time. Its own rate is taken to be somewhat worse than it has shown.
func (h history) convincing() int {
	rate := float64(h.controlsFailed+3) / float64(h.controlsFailed+h.controlsPassed+6)
	return min(rounds, max(4, int(math.Ceil(rounds*math.Log(0.5)/math.Log(rate)))))
}

type outcomes struct{ mutantFailed, mutantPassed, controlFailed, controlPassed int }

func (o outcomes) consistent() bool { return o.mutantPassed+o.controlFailed == 0 }

// repeat runs with the mutant (true) or without, in the given order, until enough says so.
func repeat(ctx context.Context, e trial.Experiment, order []bool, enough func(outcomes) bool) (seen outcomes, err error) {
	for _, mutated := range order {
		run, err := e.Run(ctx, mutated, 0)
		switch {
		case err != nil:
			return seen, err
		case mutated && run.Failed():
			seen.mutantFailed++
		case mutated:
			seen.mutantPassed++
		case run.Failed():
			seen.controlFailed++
		default:
			seen.controlPassed++
		}
		if enough(seen) {
			break
		}
	}
	return seen, nil
}
