package mutate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A slowTrial is a mutant that waits for the reference path.
type slowTrial struct {
	mutant    *Mutant
	selection engine.Selection
	// otherwise is its status if these tests pass.
	otherwise schema.MutantStatus
	// missed says that the fast path has run, and no test noticed it there.
	missed bool
}

func (c *campaign) postpone(selection engine.Selection, mutants ...*Mutant) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, mutant := range mutants {
		c.slow = append(c.slow, slowTrial{mutant, selection, schema.Survived, false})
	}
}

// runSlow writes each waiting mutant into a world, and runs the tests as the user would.
func (c *campaign) runSlow(ctx context.Context, fellBack bool) error {
	for _, trial := range c.slow {
		trial.mutant.FellBack = fellBack
	}
	c.say("%s on the reference path", count(len(c.slow), "mutant"))
	expected, err := c.benches[0].baseline(ctx)
	if err == nil && len(c.slow) > 1 {
		err = c.alone(ctx, func() error { return c.collides(ctx, plainControl(c.method.Selection), false) })
	}
	if err != nil {
		return err
	}
	c.tally.add(0)
	hear := func(ctx context.Context, bench *bench, trial slowTrial) error {
		return bench.inSlot(ctx, func() error { return bench.judgeSlowly(ctx, trial, expected) })
	}
	err = share(ctx, c.benches, c.slow, hear)
	for doubted := c.reopen(c.doubts.takeDoubted()); err == nil && len(doubted) > 0; doubted = c.reopen(c.doubts.takeDoubted()) {
		trials := make([]slowTrial, len(doubted))
		for i, mutant := range doubted {
			trials[i] = slowTrial{mutant, c.method.Selection, schema.Survived, false}
			if at := slices.IndexFunc(c.slow, func(first slowTrial) bool { return first.mutant == mutant }); at >= 0 {
				trials[i] = c.slow[at]
			}
		}
		err = share(ctx, c.benches, trials, hear)
	}
	return err
}

func (b *bench) judgeSlowly(ctx context.Context, trial slowTrial, expected time.Duration) error {
	trial.selection.FailFast = true
	e := experiment{expected: expected, isolate: b.isolate(plainControl(trial.selection)), run: func(ctx context.Context, mutated bool, limit time.Duration) (trialRun, error) {
		if limit = max(limit, backstop(expected)); !mutated {
			return b.runPlain(ctx, nil, trial.selection, patience*limit)
		}
		return b.runPlain(ctx, trial.mutant, trial.selection, limit)
	}}
	err := b.hearSlowly(ctx, trial, e)
	if errors.As(err, new(*workerError)) && ctx.Err() == nil {
		b.settle(trial.mutant, schema.RuntimeError, err.Error(), nil)
		return nil
	}
	return err
}

func (b *bench) hearSlowly(ctx context.Context, trial slowTrial, e experiment) error {
	for range maxExcuses {
		run, err := e.run(ctx, true, 0)
		if err != nil {
			return err
		}
		began := time.Now()
		builds, err := b.compiles(ctx, trial.mutant, run)
		if err != nil {
			return err
		}
		if !builds {
			b.settle(trial.mutant, schema.CompileError, run.Failure.Message, nil)
			b.cache.keep(trial.mutant, nil)
			return nil
		}
		// The time may have gone on a long build, which is now in the compiler's cache.
		if run.failedBy(engine.Clock) && time.Since(began) > time.Second {
			run, err = e.run(ctx, true, 0)
		}
		if err == nil {
			run, err = e.outwait(ctx, run)
		}
		if err != nil {
			return err
		}
		if !run.failed() {
			reason := ""
			if trial.missed && trial.otherwise == schema.Survived {
				reason = b.whyItLived(trial.mutant)
			}
			b.settle(trial.mutant, trial.otherwise, reason, nil)
			b.cache.keep(trial.mutant, nil)
			return nil
		}
		b.explainTextKill(trial, run)
		if guilty, err := b.blameSlowly(ctx, trial.mutant, e, run); guilty || err != nil {
			return err
		}
	}
	return &workerError{errors.New("its tests keep failing, with the mutant or without")}
}

// blameSlowly convicts a mutant if the failure is its doing. Runs are dear here, so
// the suite as a whole is the suspect.
func (b *bench) blameSlowly(ctx context.Context, mutant *Mutant, e experiment, run trialRun) (bool, error) {
	accused := suspect{"suite", "the " + b.area.runner.Name + " suite"}
	if !run.failedBy(engine.Clock) {
		killer, _ := run.FirstFailure()
		if killer != nil && b.doubts.isFlaky(killer.ID) {
			accused = suspect{killer.ID, nameOf(killer)}
		}
		if found, err := b.doubts.confirm(ctx, e, accused, run, false); found == nil || err != nil {
			return false, err
		}
	}
	mutant.suspect = accused.id
	b.convict(mutant, run, nil)
	b.doubts.credit(accused.id, mutant)
	return true, nil
}

// compiles reports whether a mutant is a program at all. Only a failure outside any test raises the question.
func (b *bench) compiles(ctx context.Context, mutant *Mutant, run trialRun) (builds bool, err error) {
	if run.Failure == nil || b.area.language.Compiles == nil {
		return run.Failure == nil || run.Failure.Kind != engine.Build, nil
	}
	err = b.withMutant(ctx, mutant, func() error {
		builds, err = b.area.language.Compiles(ctx, b.plain, mutant.File)
		return err
	})
	return builds, err
}

// runPlain runs tests in the workspace without a weaving. mutant may be nil, and a
// limit of zero is the test block's.
func (b *bench) runPlain(ctx context.Context, mutant *Mutant, selection engine.Selection, limit time.Duration) (run trialRun, err error) {
	err = b.withMutant(ctx, mutant, func() error {
		suite, began := b.plain, time.Now()
		if limit > 0 {
			suite.Timeout.Duration = limit
		}
		run.TestRun, err = b.area.runner.Run(ctx, suite, selection)
		run.elapsed = time.Since(began)
		return err
	})
	return run, err
}

func (b *bench) withMutant(ctx context.Context, mutant *Mutant, work func() error) (err error) {
	if b.plain.Workspace == nil {
		if b.plain, err = b.openSuite(ctx, b.area); err != nil {
			return err
		}
	}
	if mutant != nil {
		text := b.Sources[mutant.File].Text
		if err := b.plain.Workspace.Write(mutant.File, []byte(text[:mutant.Start]+mutant.Replacement+text[mutant.End:])); err != nil {
			return err
		}
	}
	if err = work(); err != nil && mutant != nil {
		err = &workerError{err}
	}
	_, resetErr := b.plain.Workspace.Reset()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if resetErr == nil && b.plain.Workspace.Disturbed() {
		return b.withMutant(ctx, mutant, work)
	}
	return errors.Join(err, resetErr)
}
