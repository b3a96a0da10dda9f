package phpunit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// Recursion would take seconds to use up the spare steps, so its depth has a budget of its own.
const spareSteps, spareDepth = 2_000_000, 50_000

// A fastPath is what the workers of one run have in common.
type fastPath struct {
	program    *phpweave.Program
	baseline   atomic.Pointer[baseline]
	rehearsals worker.Rehearsals
	// switched has the files that PHPUnit loads with its tests, in the form that can switch a mutant on.
	switched map[string][]byte
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	shared := &fastPath{program: preparation.Weaving.Plan.(*phpweave.Program), switched: map[string][]byte{}}
	shared.baseline.Store(&baseline{})
	notViable := map[int]string{}
	for number, mutant := range shared.program.Mutants {
		if !mutant.Own {
			continue
		}
		complaint, err := phpproject.Lint(ctx, preparation.Suite, shared.program.Mutated(number))
		if err != nil {
			return nil, err
		}
		if complaint != "" {
			notViable[number], mutant.Switchable = complaint, false
		}
	}
	return &engine.FastPath{NotViable: notViable, Start: func(_ context.Context, suite engine.Suite) (engine.Worker, error) {
		l, err := newLauncher(suite)
		return &warmWorker{launcher: l, fastPath: shared}, err
	}}, nil
}

// A warmWorker runs each trial in a fork of PHPUnit. Its servers wait when PHPUnit has read its
// configuration (Started), and when it has run the bootstrap, loaded the tests and called their data providers (Loaded).
type warmWorker struct {
	*launcher
	*fastPath
	servers worker.Pool
	// traced has the files with probes.
	traced map[string][]byte
}

func (w *warmWorker) Close() error {
	w.servers.Close()
	return nil
}

func (w *warmWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if trial.Trace {
		return w.trace(ctx, trial)
	}
	server, err := w.serverFor(ctx, trial)
	if err != nil {
		return nil, err
	}
	mutant, files := w.program.Mutants[trial.Mutant], map[string][]byte{}
	if mutant != nil {
		files[mutant.File] = w.program.Mutated(trial.Mutant)
	}
	restore, err := w.write(files)
	if err != nil {
		return nil, err
	}
	defer restore()
	log, err := w.runOn(ctx, server, trial)
	if err != nil {
		return nil, err
	}
	if _, failure := log.FirstFailure(); failure == nil && log.suite != nil && len(log.suite.Unmatched) > 0 {
		return nil, fmt.Errorf("PHPUnit has no test %s", log.suite.Unmatched[0])
	}
	log.Tests, log.Note = distinct(log.Tests), w.servers.Note
	if log.Failure != nil && log.Failure.Kind == engine.Build && mutant != nil {
		// PHP reports a name that is declared twice as it does a syntax error.
		if complaint, err := phpproject.Lint(ctx, w.Suite, files[mutant.File]); err == nil && complaint == "" {
			log.Failure.Kind = engine.Crash
		}
	}
	return &log.TestRun, nil
}

// runOn runs a trial in a fork of a server, or without one in a new process.
func (w *warmWorker) runOn(ctx context.Context, server *worker.Server, trial engine.Trial) (*eventLog, error) {
	baseline := w.baseline.Load()
	asked := request{Request: baseline.Request(trial, spareSteps), DepthLimit: baseline.Request(trial, spareDepth).StepLimit, ListLoaded: isFirst(trial)}
	limit := baseline.TimeLimit(trial, server.Point())
	if server == nil {
		return w.run(ctx, asked, limit)
	}
	if err := w.post(asked); err != nil {
		return nil, err
	}
	result, answered, err := server.Run(ctx, limit)
	if err != nil || !answered && !result.TimedOut {
		return nil, cmp.Or(err, fmt.Errorf("PHPUnit's server ended: %s", process.Tail(result.Output, 10)))
	}
	return w.readEvents(result)
}

// write replaces files until restore is called. The originals are moved aside and
// back, so the stage sees only what the tests themselves changed.
func (w *warmWorker) write(files map[string][]byte) (restore func(), err error) {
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
			err = errors.Join(os.WriteFile(name, content, info.Mode().Perm()), w.Workspace.Touch(file))
		}
		if err != nil {
			restore()
			return nil, err
		}
	}
	return restore, nil
}
