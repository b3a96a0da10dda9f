package phpunit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

// A start is where a trial begins.
type start int

const (
	newProcess start = iota
	// beforeBootstrap is a fork of a PHPUnit that has only read its configuration.
	beforeBootstrap
	// switchedSuite is a fork of one that has loaded the tests and called their data providers.
	switchedSuite
	// tracedSuite is the same, with probes in place of switches.
	tracedSuite
)

// withoutServer tells the user why trials can't begin at a start.
var withoutServer = map[start]string{
	switchedSuite:   "Loading the tests writes a file, opens a connection or starts a program, so each trial loads them again, which is slower.",
	beforeBootstrap: "PHPUnit could not be forked, so each trial starts it anew, which is slower. Forks need PHP's pcntl and posix extensions.",
}

func (w *worker) runFrom(ctx context.Context, from start, asked request, timeout time.Duration) (*record, error) {
	if from == newProcess {
		return w.run(ctx, asked, timeout)
	}
	r, alive, err := w.servers[from].fork(ctx, asked, timeout)
	if !alive {
		delete(w.servers, from)
	}
	return r, err
}

// startFor returns the latest start that has not yet run a trial's mutant, or
// compiled it without a switch. Its server is then running.
func (w *worker) startFor(ctx context.Context, trial engine.Trial) (start, error) {
	mutant, starts := w.program.Mutants[trial.Mutant], []start{switchedSuite, beforeBootstrap}
	if w.survey.Load().loading[trial.Mutant] {
		starts = starts[1:]
	}
	for _, from := range starts {
		switch s, err := w.server(ctx, from); {
		case err != nil:
			return newProcess, err
		case s == nil:
			w.note = withoutServer[from]
		case mutant == nil || !s.loaded[mutant.File]:
			return from, nil
		case from == switchedSuite && mutant.Switchable && w.switched[mutant.File] != nil:
			return from, nil
		}
	}
	return newProcess, nil
}

// server returns the server for a start, or nil if none can wait there.
func (w *worker) server(ctx context.Context, from start) (*server, error) {
	if s, tried := w.servers[from]; tried {
		return s, nil
	}
	point, files := "bootstrap", map[string][]byte{}
	if from != beforeBootstrap {
		if w.rehearsal.Do(func() { w.switched = w.rehearse(ctx) }); w.switched == nil {
			return nil, nil
		}
		if point, files = "suite", w.switched; from == tracedSuite {
			files = w.traced
		}
	}
	restore, err := w.write(files)
	if err != nil {
		return nil, err
	}
	defer restore()
	s, err := w.serve(ctx, request{ForkAt: point, Preload: w.survey.Load().classes, failFast: from != tracedSuite})
	if err == nil {
		w.servers[from] = s
	}
	return s, err
}

// rehearse loads the suite once, to see which files need switches. It returns nil
// if loading writes files, since these are removed between trials.
func (w *worker) rehearse(ctx context.Context) map[string][]byte {
	s, err := w.serve(ctx, request{ForkAt: "suite"})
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
			err = errors.Join(os.WriteFile(name, content, info.Mode().Perm()), w.Workspace.Touch(file))
		}
		if err != nil {
			restore()
			return nil, err
		}
	}
	return restore, nil
}
