package watch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A job is the work for some requests. Each ends by getting ready for the next.
type job struct {
	// pick is nil if no run is needed.
	pick    *Pick
	known   *schema.Mutants
	changed []string
	// tests and policy say that such files are among the changed.
	tests, policy bool
	// failure is shown in place of any work.
	failure error

	stopRun, stopPreparing context.CancelCauseFunc
	ended                  chan struct{}
	// superseded says that it was stopped before its run had ended.
	superseded bool
}

// join returns a job that does the work of two. Either may be nil.
func (j *job) join(later *job) *job {
	if j == nil || later == nil {
		return cmp.Or(j, later)
	}
	pick := cmp.Or(later.pick, j.pick)
	if j.pick != nil && later.pick != nil {
		// Chosen mutants are among the survivors, and those among all.
		switch {
		case len(j.pick.Mutants) > 0 && len(later.pick.Mutants) > 0:
			pick = &Pick{Mutants: lo.Union(j.pick.Mutants, later.pick.Mutants)}
		case len(later.pick.Mutants) > 0 || len(j.pick.Mutants) == 0 && !j.pick.Survivors:
			pick = j.pick
		}
	}
	return &job{
		pick: pick, known: cmp.Or(later.known, j.known), changed: lo.Union(j.changed, later.changed),
		tests: j.tests || later.tests, policy: j.policy || later.policy, failure: later.failure,
	}
}

// leftOver returns what a job that has ended did not get done, or nil.
func (j *job) leftOver() *job {
	if !j.superseded {
		return nil
	}
	return &job{pick: j.pick, tests: j.tests}
}

func (l *Loop) start(ctx context.Context, j *job) {
	if j.policy && j.failure == nil {
		j.failure = l.moveHome(ctx)
	}
	// A signal must not leave half a run in the output folder either, so only the loop ends these.
	running, stopRun := context.WithCancelCause(context.WithoutCancel(ctx))
	preparing, stopPreparing := context.WithCancelCause(context.WithoutCancel(ctx))
	j.stopRun, j.stopPreparing, j.ended = stopRun, stopPreparing, make(chan struct{})
	now := l.seen
	go func() {
		defer close(j.ended)
		defer stopRun(nil)
		defer stopPreparing(nil)
		l.known, l.tried = cmp.Or(j.known, l.known), cmp.Or(l.tried, now)
		if j.failure != nil {
			l.Display.Ended(nil, j.failure)
			return
		}
		if j.pick != nil {
			l.Display.Began(j.changed)
			l.preview(running, j, now)
			if j.superseded = !l.run(running, *j.pick, now); j.superseded {
				return
			}
		}
		if l.known != nil {
			l.warn(preparing, l.standby.Prepare(preparing, l.known))
		}
	}()
}

// preview tries the edited tests on the missed mutants.
func (l *Loop) preview(ctx context.Context, j *job, now *world.Snapshot) {
	if !j.tests || l.known == nil {
		return
	}
	left := *l.known
	left.List = slices.Clone(left.List)
	l.warn(ctx, l.standby.Try(ctx, l.tried, l.known, func(mutant schema.Mutant, killer schema.TestName) {
		left.List = slices.DeleteFunc(left.List, func(other schema.Mutant) bool { return other.ID == mutant.ID && other.Block == mutant.Block })
		l.Display.Killed(l.known, mutant, killer)
	}))
	if l.known = &left; ctx.Err() == nil {
		l.tried = now
	}
}

// run reports whether it came to an end.
func (l *Loop) run(ctx context.Context, pick Pick, now *world.Snapshot) bool {
	run, err := l.Open(ctx, pick)
	var results *engine.Results
	if err == nil {
		defer run.Close()
		if run.Policy.Digest == l.home.Policy.Digest {
			run.ShareIsolation(l.home.Session)
		}
		results, err = run.Execute(ctx)
	}
	if results == nil && errors.Is(context.Cause(ctx), engine.ErrSuperseded) {
		return false
	}
	if results != nil {
		// An editor shows all that is known, and a terminal what it was asked for.
		judged := lo.Ternary(l.OnlySurvivors, results, cmp.Or(results.Own, results)).Mutants
		// After failing tests there is no mutant, and the mended tests should meet the earlier ones.
		if judged != nil && len(judged.List) > 0 {
			l.known, l.tried = judged, now
		}
	}
	l.Display.Ended(results, err)
	return true
}

func (l *Loop) warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		l.Display.Warn(err)
	}
}
