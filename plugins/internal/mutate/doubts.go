package mutate

import (
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// inquiryRounds is how often a doubted test runs each way. A test that fails half
// the time by itself then convicts about one mutant in two thousand.
const inquiryRounds = 10

// doubts keeps flaky tests from killing. Repeating every kill would double the
// cost of a run, so a test is checked at its 1st, 2nd, 4th, 8th... kill, and at
// every kill once it has been seen to waver.
type doubts struct {
	mutex   sync.Mutex
	records map[string]*record
	remarks map[string]string
	// suspect are the kills of tests that have since failed beside other jobs, and not alone.
	suspect []*Mutant
}

// A suspect is a test, or what stands for one where a failure names none.
type suspect struct{ id, name string }

type record struct {
	name  string
	kills int
	// wavered says that it passed with a mutant that it had failed; flaky, that it failed with none.
	wavered, flaky bool
	// unchecked are the mutants that it killed before it wavered.
	unchecked []*Mutant
}

func (d *doubts) update(id string, change func(*record)) record {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.records[id] == nil {
		if d.records == nil {
			d.records = map[string]*record{}
		}
		d.records[id] = &record{}
	}
	change(d.records[id])
	return *d.records[id]
}

func (d *doubts) isFlaky(id string) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.records[id] != nil && d.records[id].flaky
}

func (d *doubts) markFlaky(id, name string) {
	d.update(id, func(r *record) { r.name, r.wavered, r.flaky = name, true, true })
}

// credit notes a kill, to be heard again should the test turn out flaky.
func (d *doubts) credit(id string, mutant *Mutant) {
	d.update(id, func(r *record) {
		if !r.flaky {
			r.unchecked = append(r.unchecked, mutant)
		}
	})
}

func (d *doubts) takeDoubted() (doubted []*Mutant) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	doubted, d.suspect = d.suspect, nil
	for _, id := range slices.Sorted(maps.Keys(d.records)) {
		if record := d.records[id]; record.flaky {
			doubted, record.unchecked = append(doubted, record.unchecked...), nil
		}
	}
	return doubted
}

// confirm returns the failed run if the failure is the mutant's doing, else nil.
// With insist it is checked whatever the suspect's record.
func (d *doubts) confirm(ctx context.Context, e experiment, accused suspect, run trialRun, insist bool) (*trialRun, error) {
	known := d.update(accused.id, func(r *record) { r.kills++ })
	if !known.wavered {
		var checks []bool
		if known.kills == 1 {
			checks = append(checks, true)
		}
		if insist || run.looksContended() || bits.OnesCount(uint(known.kills)) == 1 {
			checks = append(checks, true, false)
		}
		seen, err := e.repeat(ctx, checks, func(seen sightings) bool { return !seen.consistent() })
		if err != nil || seen.consistent() {
			return &run, err
		}
		known = d.update(accused.id, func(r *record) { r.wavered = true })
	}
	if known.flaky || e.isolate == nil {
		return d.inquire(ctx, e, accused, run, known.flaky)
	}
	return d.inquireAlone(ctx, e, accused, run)
}

// inquireAlone is inquire with the other jobs paused, since they may be the cause.
func (d *doubts) inquireAlone(ctx context.Context, e experiment, accused suspect, run trialRun) (found *trialRun, err error) {
	err = e.isolate(ctx, func() error {
		found, err = d.inquire(ctx, e, accused, run, d.isFlaky(accused.id))
		return err
	})
	switch {
	case err != nil || found != nil || d.isFlaky(accused.id):
		return found, err
	case run.looksContended():
		return nil, describeCollision(run)
	}
	d.update(accused.id, func(r *record) { d.suspect, r.unchecked = append(d.suspect, r.unchecked...), nil })
	return nil, nil
}

// inquire tells a flaky test from a mutant that makes a sound test fail some of the time.
func (d *doubts) inquire(ctx context.Context, e experiment, accused suspect, run trialRun, flaky bool) (*trialRun, error) {
	// In pairs, so that a test that fails every other time can't fall in step.
	order := slices.Repeat([]bool{true, true, false, false}, inquiryRounds/2)
	seen, err := e.repeat(ctx, order, func(seen sightings) bool { return seen.mutantPassed > 0 && (flaky || seen.controlFailed > 0) })
	if err != nil {
		return nil, err
	}
	if seen.controlFailed > 0 && seen.controlPassed+seen.mutantPassed > 0 {
		d.markFlaky(accused.id, accused.name)
	}
	always := seen.mutantPassed == 0 && seen.controlPassed >= inquiryRounds/3
	sometimes := !flaky && seen.controlFailed == 0 && seen.mutantFailed >= inquiryRounds/3
	if always || sometimes {
		return &run, nil
	}
	return nil, nil
}

func (d *doubts) noteOnce(topic, note string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.remarks == nil {
		d.remarks = map[string]string{}
	}
	if d.remarks[topic] == "" {
		d.remarks[topic] = note
	}
}

func (d *doubts) notes() []string {
	var flaky []string
	for _, record := range d.records {
		if record.flaky {
			flaky = append(flaky, record.name)
		}
	}
	notes := slices.Sorted(maps.Values(d.remarks))
	if len(flaky) > 0 {
		slices.Sort(flaky)
		notes = append(notes, fmt.Sprintf("These tests sometimes fail without any mutant, so they kill only what they fail every time: %s.", strings.Join(flaky, ", ")))
	}
	return notes
}
