package phpunit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/phpproject"
	"github.com/cupel/cupel/plugins/internal/phpweave"
)

// A trial is endless past this many times its usual steps, and this many more.
const (
	stepFactor = 50
	spareSteps = 2_000_000
)

// shared is what the workers of one run have in common.
type shared struct {
	program *phpweave.Program
	survey  atomic.Pointer[survey]

	rehearsal sync.Once
	// switched has the files that PHPUnit loads with its suite, in the form that
	// can switch a mutant on. It is nil if no server may wait there.
	switched map[string][]byte
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	common := &shared{program: preparation.Weaving.Plan.(*phpweave.Program)}
	common.survey.Store(&survey{})
	fast := &engine.FastPath{NotViable: map[int]string{}}
	for number, mutant := range common.program.Mutants {
		if !mutant.Own {
			continue
		}
		complaint, err := phpproject.Lint(ctx, preparation.Suite, common.program.Mutated(number))
		if err != nil {
			return nil, err
		}
		if complaint != "" {
			fast.NotViable[number], mutant.Switchable = complaint, false
		}
	}
	fast.Start = func(_ context.Context, suite engine.Suite) (engine.Worker, error) {
		l, err := newLauncher(suite)
		return &worker{launcher: l, shared: common, servers: map[forkPoint]*server{}}, err
	}
	return fast, nil
}

// A worker runs each trial from the latest point that has not yet run the mutant's code.
type worker struct {
	*launcher
	*shared
	// servers has nil for a point at which none can wait.
	servers map[forkPoint]*server
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if trial.Trace {
		return w.trace(ctx, trial)
	}
	learned, mutant := w.survey.Load(), w.program.Mutants[trial.Mutant]
	point, err := w.forkPoint(ctx, trial)
	if err != nil {
		return nil, err
	}
	asked := request{
		Watch:     trial.Probe && learned.stateless && (mutant == nil || !mutant.Lasting),
		StepLimit: stepFactor*(trial.Steps+learned.outsideSteps) + spareSteps,
		failFast:  trial.FailFast,
	}
	if !trial.Whole {
		asked.Tests = trial.Tests
	}
	var source []byte
	if mutant != nil {
		asked.SwitchOn, source = trial.Mutant, w.program.Mutated(trial.Mutant)
		restore, err := w.write(map[string][]byte{mutant.File: source})
		if err != nil {
			return nil, err
		}
		defer restore()
	}

	r, err := w.runAt(ctx, point, asked, trial)
	if err != nil {
		return nil, err
	}
	_, failure := r.FirstFailure()
	if failure == nil && r.suite != nil && len(r.suite.Unmatched) > 0 {
		return nil, fmt.Errorf("PHPUnit has no test %s", r.suite.Unmatched[0])
	}
	if r.Failure != nil && r.Failure.Kind == engine.Build && mutant != nil {
		// PHP reports a name that is declared twice as it does a syntax error.
		if complaint, err := phpproject.Lint(ctx, w.Suite, source); err == nil && complaint == "" {
			r.Failure.Kind = engine.Crash
		}
	}
	r.Contained = asked.Watch && failure == nil && w.leftNothing(r)
	return &r.TestRun, nil
}

func (w *worker) runAt(ctx context.Context, point forkPoint, asked request, trial engine.Trial) (*record, error) {
	if point == "" {
		return w.run(ctx, asked, trial.Timeout)
	}
	r, alive, err := w.servers[point].fork(ctx, asked, trial.Timeout)
	if !alive {
		delete(w.servers, point)
	}
	return r, err
}

// forkPoint returns the point from which a trial may fork, with its server
// started, or "" if it needs a new process.
func (w *worker) forkPoint(ctx context.Context, trial engine.Trial) (forkPoint, error) {
	learned, mutant := w.survey.Load(), w.program.Mutants[trial.Mutant]
	points := []forkPoint{atSuite, atBootstrap}
	if learned.loading[trial.Mutant] || trial.Fresh && (mutant == nil || learned.loading == nil) {
		points = points[1:]
	}
	for _, point := range points {
		s, err := w.server(ctx, point)
		switch {
		case err != nil:
			return "", err
		case s == nil:
		case mutant == nil || !s.loaded[mutant.File]:
			return point, nil
		case point == atSuite && mutant.Switchable && w.switched[mutant.File] != nil:
			return point, nil
		}
	}
	return "", nil
}

func (w *worker) server(ctx context.Context, point forkPoint) (*server, error) {
	if s, tried := w.servers[point]; tried {
		return s, nil
	}
	if point == atSuite {
		if w.rehearsal.Do(func() { w.switched = w.rehearse(ctx) }); w.switched == nil {
			return nil, nil
		}
		restore, err := w.write(w.switched)
		if err != nil {
			return nil, err
		}
		defer restore()
	}
	s, err := w.serve(ctx, point, w.survey.Load().classes)
	if err == nil {
		w.servers[point] = s
	}
	return s, err
}

// rehearse loads the suite once, to see which files need switches. It returns nil
// if loading writes files, since these are removed between trials.
func (w *worker) rehearse(ctx context.Context) map[string][]byte {
	_, _ = w.Workspace.Reset() // The next one reports any error.
	s, err := w.serve(ctx, atSuite, nil)
	s.stop()
	temporary, _ := os.ReadDir(w.Workspace.Temp)
	if wrote, failed := w.Workspace.Reset(); s == nil || err != nil || wrote || failed != nil || len(temporary) > 0 {
		return nil
	}
	switched := map[string][]byte{}
	for file := range s.loaded {
		if source := w.program.Switched(file); source != nil {
			if complaint, err := phpproject.Lint(ctx, w.Suite, source); complaint == "" && err == nil {
				switched[file] = source
			}
		}
	}
	return switched
}

// write replaces files until restore is called. The originals are moved aside and
// back, so the stage sees only what the tests themselves changed.
func (w *worker) write(files map[string][]byte) (restore func(), err error) {
	aside := map[string]string{}
	restore = func() {
		for name, kept := range aside {
			os.Remove(name)
			_ = os.Rename(kept, name) // The stage's Reset mends what this can't.
		}
	}
	for file, content := range files {
		name := filepath.Join(w.Workspace.Dir, filepath.FromSlash(file))
		kept := filepath.Join(w.Workspace.Scratch, fmt.Sprint("php-original-", len(aside)))
		info, err := os.Stat(name)
		if err == nil {
			err = os.Rename(name, kept)
		}
		if err == nil {
			aside[name] = kept
			err = os.WriteFile(name, content, info.Mode().Perm())
		}
		if err != nil {
			restore()
			return nil, err
		}
	}
	return restore, nil
}

func (w *worker) Close() error {
	for _, s := range w.servers {
		s.stop()
	}
	return nil
}
