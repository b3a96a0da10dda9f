package mutate

import (
	"context"
	"errors"
	"time"

	"github.com/cupel/cupel/engine"
)

// A bench is the workspaces and the worker of one job.
type bench struct {
	*campaign
	// woven holds the weaving, and plain the project as it is. Each is opened when first needed.
	woven, plain engine.Suite
	worker       engine.Worker
	// evidence gathers the code that the current mutant's trials ran.
	evidence *evidence
	// release gives back the job slot that it holds.
	release func()
}

// A trialRun is a run of tests, as a bench saw it.
type trialRun struct {
	*engine.TestRun
	elapsed time.Duration
	// tests are those that a failure needs, where it has been put down to a mutant.
	tests batch
}

func (r trialRun) failed() bool {
	_, failure := r.FirstFailure()
	return failure != nil
}

func (r trialRun) failedBy(kind engine.FailureKind) bool {
	_, failure := r.FirstFailure()
	return failure != nil && failure.Kind == kind
}

func (b *bench) start(ctx context.Context) (err error) {
	if b.woven.Workspace == nil {
		if b.woven, err = b.openSuite(ctx, b.area); err != nil {
			return err
		}
		if err := b.writeWeaving(); err != nil {
			return err
		}
	}
	worker, err := b.fast.Start(ctx, b.woven)
	if err == nil {
		b.worker = worker
	}
	return err
}

func (b *bench) writeWeaving() error {
	for name, content := range b.weaving.Files {
		if err := b.woven.Workspace.Write(name, content); err != nil {
			return err
		}
	}
	// A cache that goes by a file's time would hide its mutants, whoever weaves them.
	for _, name := range b.mutated {
		if _, written := b.weaving.Files[name]; written {
			continue
		}
		if err := b.woven.Workspace.Touch(name); err != nil {
			return err
		}
	}
	return b.woven.Workspace.Keep()
}

// trial runs one trial, and puts back whatever it wrote: a test that a mutant
// stopped halfway must not fail the next one.
func (b *bench) trial(ctx context.Context, trial engine.Trial) (trialRun, error) {
	began := time.Now()
	run, err := b.worker.Run(ctx, trial)
	elapsed := time.Since(began)
	wrote, resetErr := b.woven.Workspace.Reset()
	if ctx.Err() != nil {
		return trialRun{}, context.Cause(ctx)
	}
	if resetErr == nil && b.woven.Workspace.Disturbed() {
		return b.trial(ctx, trial)
	}
	if err != nil {
		return trialRun{}, errors.Join(&workerError{err}, resetErr)
	}
	if trial.Mutant != 0 {
		b.evidence.add(run)
	}
	if run.Note != "" {
		b.doubts.noteOnce("slow worker", run.Note)
	}
	run.Contained = run.Contained && !wrote
	return trialRun{TestRun: run, elapsed: elapsed}, resetErr
}

// A workerError says that the fast path can't tell what a trial gives.
type workerError struct{ error }

func (b *bench) close() (err error) {
	if b.worker != nil {
		err = b.worker.Close()
	}
	for _, suite := range []engine.Suite{b.woven, b.plain} {
		if suite.Workspace != nil {
			err = errors.Join(err, suite.Workspace.Close())
		}
	}
	b.worker, b.woven, b.plain = nil, engine.Suite{}, engine.Suite{}
	return err
}
