package mutate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

func closeSuite(suite *engine.Suite) error {
	workspace := suite.Workspace
	*suite = engine.Suite{}
	if workspace == nil {
		return nil
	}
	return workspace.Close()
}

// A woven is one job's side of the fast path: a workspace with the weaving, and the worker in it.
type woven struct {
	suite  engine.Suite
	worker engine.Worker
	notes  *notes
}

// write puts a weaving into the workspace. mutated has the files whose mutants it holds.
func (w *woven) write(weaving *engine.Weaving, mutated []string) error {
	for name, content := range weaving.Files {
		if err := w.suite.Workspace.Write(name, content); err != nil {
			return err
		}
	}
	// A cache that goes by a file's time would hide its mutants, whoever weaves them.
	for _, name := range mutated {
		if _, written := weaving.Files[name]; written {
			continue
		}
		if err := w.suite.Workspace.Touch(name); err != nil {
			return err
		}
	}
	return w.suite.Workspace.Keep()
}

// run runs one trial, and puts back whatever it wrote: a test that a mutant
// stopped halfway must not fail the next one.
func (w *woven) run(ctx context.Context, asked engine.Trial) (trial.Result, error) {
	var run *engine.TestRun
	var elapsed time.Duration
	err := w.suite.Guard(ctx, lo.Ternary(asked.Mutant == 0, engine.Unchanged, engine.Switched), func() (_ string, err error) {
		began := time.Now()
		run, err = w.worker.Run(ctx, asked)
		elapsed = time.Since(began)
		return run.Complaint(), err
	})
	wrote, resetErr := w.suite.Workspace.Reset()
	switch {
	case ctx.Err() != nil:
		return trial.Result{}, context.Cause(ctx)
	case resetErr != nil:
		return trial.Result{}, resetErr
	case w.suite.Workspace.Disturbed():
		return w.run(ctx, asked)
	case err != nil:
		return trial.Result{}, trial.Undecided(err)
	}
	if run.Note != "" {
		w.notes.once("slow worker", run.Note)
	}
	// What tests left in a server is out of any worker's sight.
	run.Contained = run.Contained && !wrote && len(w.suite.Services) == 0
	return trial.Result{TestRun: run, Elapsed: elapsed}, nil
}

func (w *woven) stopWorker() error {
	worker := w.worker
	w.worker = nil
	if worker == nil {
		return nil
	}
	return worker.Close()
}

// A plain is one job's side of the reference path: a workspace with the project as it is,
// which is opened when first needed.
type plain struct {
	target *target
	suite  engine.Suite
	// abroad says that its processes run in the user's own tree.
	abroad bool
}

// run runs tests as the user would. No two of the mutants may overlap, and a limit of zero is the test block's.
func (p *plain) run(ctx context.Context, mutants []*Mutant, selection engine.Selection, limit time.Duration) (run trial.Result, err error) {
	err = p.with(ctx, mutants, func() error {
		return p.suite.Guard(ctx, lo.Ternary(mutants == nil && !p.abroad, engine.Unchanged, engine.Mutated), func() (_ string, err error) {
			run, err = p.timed(ctx, selection, limit)
			return run.Complaint(), err
		})
	})
	if errors.As(err, new(*engine.Refusal)) {
		err = trial.Undecided(err)
	}
	return run, err
}

// fit runs the unchanged tests, and loosens the sandbox if they need that.
func (p *plain) fit(ctx context.Context, selection engine.Selection) (run trial.Result, err error) {
	err = p.with(ctx, nil, func() error {
		return p.suite.Fit(ctx, engine.OnFailure, func() (_ string, err error) {
			run, err = p.timed(ctx, selection, 0)
			return run.Complaint(), err
		})
	})
	return run, err
}

func (p *plain) timed(ctx context.Context, selection engine.Selection, limit time.Duration) (trial.Result, error) {
	suite, began := p.suite, time.Now()
	if limit > 0 {
		suite.Timeout.Duration = limit
	}
	run, err := p.target.runner.Run(ctx, suite, selection)
	return trial.Result{TestRun: run, Elapsed: time.Since(began)}, err
}

// compiles reports whether a mutant is a program at all. Only a failure outside any test raises the question.
func (p *plain) compiles(ctx context.Context, mutant *Mutant, run trial.Result) (builds bool, err error) {
	check := p.target.language.Compiles
	if run.Failure == nil || check == nil {
		return run.Failure == nil || run.Failure.Kind != engine.Build, nil
	}
	err = p.with(ctx, []*Mutant{mutant}, func() error {
		builds, err = check(ctx, p.suite, mutant.File)
		return err
	})
	return builds, err
}

// with does some work while some mutants, in the order of their places, are written into their files.
func (p *plain) with(ctx context.Context, mutants []*Mutant, work func() error) (err error) {
	if p.suite.Workspace == nil {
		if p.suite, err = p.target.openSuite(ctx); err != nil {
			return err
		}
	}
	// A service's seed may run the project's code.
	if err := p.suite.Ready(ctx); err != nil {
		return err
	}
	for _, inFile := range ByFile(mutants) {
		text := inFile[0].source
		for _, mutant := range slices.Backward(inFile) {
			text = text[:mutant.Start] + mutant.Replacement + text[mutant.End:]
		}
		if err := p.suite.Workspace.Write(inFile[0].File, []byte(text)); err != nil {
			return err
		}
	}
	if err = work(); err != nil && mutants != nil {
		err = trial.Undecided(err)
	}
	_, resetErr := p.suite.Workspace.Reset()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if resetErr == nil && p.suite.Workspace.Disturbed() {
		return p.with(ctx, mutants, work)
	}
	return errors.Join(err, resetErr)
}
