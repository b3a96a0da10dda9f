package junit

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// A probed is a run of whole classes that passed with a mutant.
type probed struct {
	mutant    int
	classes   []string
	report    *report
	contained bool
}

// probe runs an attempt, and finds out whether the rest of its group could notice its mutant: not if its classes leave the
// same static state as they do without it. Tests share their class's instance and context, so all that do run.
func (w *trialWorker) probe(ctx context.Context, a attempt) (_ *report, contained bool, err error) {
	first, wide := a.known.trace(), a
	wide.Classes = first.withSharers(a.Classes, a.group.classes)
	if last := w.probed; last.report != nil && last.mutant == a.Mutant && slices.Equal(last.classes, wide.Classes) {
		return last.report.only(a.trial.Tests), last.contained, nil
	}
	state, known := a.known.stateOf(wide.Classes)
	if known && state == "" || a.known.coldAmong(wide.Classes) != "" || !first.repaysProbe(wide.Classes) {
		r, err := w.settle(ctx, a)
		return r, false, err
	}
	// Most attempts fail, so their tests go first where that costs much less. A context's start costs the same for few as for all.
	var narrow *report
	all := first.count(wide.Classes)
	isWide := len(a.Tests) == all
	if !isWide && (len(a.Tests) == 1 || 2*len(a.Tests) < all && len(first.contextsOf(wide.Classes)) == 0) {
		if narrow, err = w.settle(ctx, a); err != nil || narrow.failed() || narrow.Leaks {
			return narrow, false, err
		}
	}
	wide.trial = first.baseline.Widen(a.trial, nil)
	wide.Tests, wide.Probe, wide.StepLimit = nil, true, first.baseline.Request(wide.trial, spareSteps).StepLimit
	r, err := w.settle(ctx, wide)
	switch {
	case err != nil || r.failed() && isWide:
		return r, false, err
	case !r.failed():
		contained, err = w.leavesTheSame(ctx, wide, r)
		w.probed = probed{a.Mutant, wide.Classes, r, contained}
		return r.only(a.trial.Tests), contained, err
	case known && r.Failure == nil && r.only(a.trial.Tests).failed():
		// These classes have passed without a mutant.
		return r.only(a.trial.Tests), false, nil
	case narrow == nil:
		narrow, err = w.settle(ctx, a)
	}
	return narrow, false, err
}

func (w *trialWorker) leavesTheSame(ctx context.Context, a attempt, r *report) (bool, error) {
	for top := range r.classes {
		// A trace in a JVM of its own does not show who shares a context.
		if len(a.known.trace().classes[top].contexts) == 0 {
			return false, nil
		}
	}
	state, known := a.known.stateOf(a.Classes)
	if r.Leaks && !known {
		a.known.noteState(a.Classes, "")
	} else if !known {
		control, err := w.inServer(ctx, a.withoutMutant())
		if err != nil || control.failed() {
			return false, err
		}
		state = control.State
		a.known.noteState(a.Classes, state)
	}
	return r.State != "" && r.State == state, nil
}

// only returns a copy of a report with just some of its tests.
func (r *report) only(ids []string) *report {
	part, asked := *r, lo.Keyify(ids)
	part.Tests = lo.Filter(r.Tests, func(test engine.TestResult, _ int) bool { return lo.HasKey(asked, test.ID) })
	return &part
}
