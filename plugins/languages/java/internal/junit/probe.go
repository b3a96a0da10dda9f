package junit

import "context"

// isContained reports whether the classes of an attempt that passed leave the same static state as they do without
// the mutant. A class's tests may share its instance, so all of them run, and the state is hashed after each class.
func (w *trialWorker) isContained(ctx context.Context, a attempt, r *report) (_ bool, err error) {
	first := a.known.trace()
	state, known := a.known.stateOf(a.Classes)
	if r.Tainted || known && state == "" || a.known.coldAmong(a.Classes) != "" || !first.repaysProbe(a.Classes) {
		return false, nil
	}
	if !a.Probe {
		a.trial = first.baseline.Widen(a.trial, nil)
		a.Tests, a.Probe, a.StepLimit = nil, true, first.baseline.Request(a.trial, spareSteps).StepLimit
		wide, err := w.inServer(ctx, a)
		if err != nil || wide.failed() || wide.Bypassed {
			return false, err
		}
		r.State, r.outside = wide.State, append(r.outside, wide.outside...)
	}
	if r.State != "" && !known {
		control, err := w.inServer(ctx, a.withoutMutant())
		if err != nil || control.failed() {
			return false, err
		}
		state = control.State
		a.known.noteState(a.Classes, state)
	}
	return r.State != "" && r.State == state, nil
}
