package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// A fallback is a mutant that waits for the reference path.
type fallback struct {
	mutant    *Mutant
	selection engine.Selection
	// ifPassed is its status if those tests pass.
	ifPassed schema.MutantStatus
	// missed says that the fast path has run, and no test noticed it there.
	missed bool
	// planned says that all such mutants of its suite come here, and quiet that the trace saw it change no value.
	planned, quiet bool
	// readersOnly says that it is written only for the tests that read it as text, and that a worker can run those.
	readersOnly bool
}

func (x *execution) addFallback(next fallback) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.fallbacks = append(x.fallbacks, next)
}

func (x *execution) fallBack(selection engine.Selection, mutants ...*Mutant) {
	for _, mutant := range mutants {
		x.addFallback(fallback{mutant: mutant, selection: selection, ifPassed: schema.Survived})
	}
}

// BodyAround returns the function that has a range of a file's bytes.
func BodyAround(weaving *engine.Weaving, file string, start, end int) (engine.Body, bool) {
	return lo.Find(weaving.Bodies, func(body engine.Body) bool { return body.File == file && body.Start <= start && end <= body.End })
}

// fallBackWithCoverage gives a mutant that has no switch the coverage of the function around it.
func (x *execution) fallBackWithCoverage(mutant *Mutant) {
	next := fallback{mutant: mutant, ifPassed: schema.Survived}
	if body, found := BodyAround(x.weaving, mutant.File, mutant.Start, mutant.End); found {
		mutant.mark, mutant.CoveredBy = body.Mark, x.coverage.CoveredBy(body.Mark)
		if len(mutant.CoveredBy) == 0 {
			next.ifPassed = schema.NoCoverage
		}
		if !x.disputed[mutant.ID] {
			next.selection = x.coverage.TestsAround(body.Mark, mutant.File)
		}
	}
	x.addFallback(next)
}

// A pathState says how far the reference path is.
type pathState int

const (
	unopened pathState = iota
	opening
	open
)

// openReferencePath checks that the tests, run as the user would, can judge mutants.
func (x *execution) openReferencePath(ctx context.Context, job *job) error {
	x.mutex.Lock()
	waiting := len(x.fallbacks)
	x.mutex.Unlock()
	x.analysis.say("%s on the reference path", count(waiting, "mutant"))
	_, err := x.checkBaseline(ctx, job)
	if err == nil && waiting > 1 && x.mayCollide() {
		err = alone(ctx, x.target.session, func() error { return x.findCollision(ctx, plainControl(x.method.Selection), false) })
	}
	if err != nil {
		return err
	}
	x.progress.add(0)
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.reference = open
	return nil
}

// judgeFallback writes a mutant into a world, and runs the tests as the user would.
func (x *execution) judgeFallback(next fallback) task {
	return func(ctx context.Context, job *job) error {
		next.mutant.FellBack = x.hasFastPath() && !next.planned
		err := job.inSlot(ctx, func() error { return x.judgeWritten(ctx, job, next) })
		if trial.IsUndecided(err) && ctx.Err() == nil {
			x.record(next.mutant, schema.RuntimeError, err.Error())
			return nil
		}
		return err
	}
}

func (x *execution) fallbackOf(mutant *Mutant) fallback {
	if at := slices.IndexFunc(x.fallbacks, func(first fallback) bool { return first.mutant == mutant }); at >= 0 {
		return x.fallbacks[at]
	}
	return fallback{mutant: mutant, selection: x.method.Selection, ifPassed: schema.Survived}
}

// writtenExperiment runs a fallback's tests with its mutant in the file.
func (x *execution) writtenExperiment(job *job, next fallback) trial.Experiment {
	if next.readersOnly {
		return x.readersExperiment(job, next.mutant)
	}
	mutant, selection, expected := next.mutant, next.selection, x.baseline.elapsed
	selection.FailFast = true
	e := trial.Experiment{Expected: expected, Alone: x.pauseFor(job, plainControl(selection)), Crowded: x.crowded()}
	e.Run = func(ctx context.Context, mutated bool, limit time.Duration) (trial.Result, error) {
		if !mutated {
			return job.plain.run(ctx, nil, selection, trial.ControlFactor*trial.TimeLimit(expected))
		}
		run, err := job.plain.run(ctx, []*Mutant{mutant}, selection, max(limit, trial.TimeLimit(expected)))
		mutant.Took += run.Elapsed
		return run, err
	}
	return e
}

// judgeWritten decides one mutant on the reference path.
func (x *execution) judgeWritten(ctx context.Context, job *job, next fallback) error {
	mutant, e := next.mutant, x.writtenExperiment(job, next)
	for range maxFalseAlarms {
		run, builds, err := runWritten(ctx, &job.plain, mutant, e)
		switch {
		case err != nil:
			return err
		case !builds:
			x.record(mutant, schema.CompileError, run.Failure.Message)
		case !run.Failed() && next.missed:
			x.record(mutant, next.ifPassed, x.whyMissed(mutant, next.ifPassed))
		case !run.Failed():
			x.record(mutant, next.ifPassed, "")
		default:
			if killed, err := x.blameWritten(ctx, next, e, run); killed || err != nil {
				return err
			}
			continue
		}
		x.remember(mutant, nil)
		return nil
	}
	return errKeepsFailing
}

// runWritten runs a mutant until neither its build nor a busy machine can be why it times out.
func runWritten(ctx context.Context, in *plain, mutant *Mutant, e trial.Experiment) (run trial.Result, builds bool, err error) {
	if run, err = e.Run(ctx, true, 0); err != nil {
		return run, false, err
	}
	began := time.Now()
	if builds, err = in.compiles(ctx, mutant, run); !builds || err != nil {
		return run, builds, err
	}
	// The time may have gone on a long build, which is now in the compiler's cache.
	if run.FailedBy(engine.Clock) && time.Since(began) > time.Second {
		if run, err = e.Run(ctx, true, 0); err != nil {
			return run, true, err
		}
	}
	run, err = e.RuleOutLoad(ctx, run)
	return run, true, err
}

// readsText starts the reason of a kill that no switch could give.
const readsText = "this test reads the source as text, and may only compare that: "

// blameWritten records a kill if the failure is the mutant's doing. Runs are slow here, so
// the suite as a whole is checked for flakiness, and not each test.
func (x *execution) blameWritten(ctx context.Context, next fallback, e trial.Experiment, run trial.Result) (bool, error) {
	killer := flaky.Killer{ID: "suite", Name: "the " + x.target.runner.Name + " suite"}
	failed, failure := run.FirstFailure()
	if !run.FailedBy(engine.Clock) {
		if failed != nil && x.flaky.IsFlaky(failed.ID) {
			killer = flaky.Killer{ID: failed.ID, Name: trial.NameOf(failed)}
		}
		if confirmed, err := x.flaky.Confirm(ctx, e, killer, run, false); !confirmed {
			return false, err
		}
	}
	if next.missed && failed != nil && x.coverage.ReadsAsText(failed.Group, next.mutant.File) {
		failed.Failure = &engine.Failure{Kind: failure.Kind, Message: readsText + failure.Message, Stack: failure.Stack}
	}
	next.mutant.killerID = killer.ID
	x.recordKill(next.mutant, run, nil)
	x.flaky.NoteKill(killer.ID, next.mutant.number)
	return true, nil
}
