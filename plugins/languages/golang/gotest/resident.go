package gotest

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// Starting a test binary takes longer than most trials. So one may stay for the
// next, but only while a hash of its state shows it to be as it started.
type resident struct {
	*process.Process
	// starts and stays count how often it began anew, and how often it did not have to.
	starts, stays int
}

const (
	// maxResidents bounds the idle processes of one worker.
	maxResidents = 6
	// trialStarts is how often a group gets to show that its binary can stay.
	trialStarts = 24
)

// trialEnd is what a binary that stays prints after a trial, by its exit code.
var trialEnd = [][]byte{[]byte("\x00cupel 0\n"), []byte("\x00cupel 1\n")}

// residentFor returns the group's resident, or nil if the trial needs a process of its own.
func (w *worker) residentFor(g *group, trial engine.Trial) *resident {
	if trial.Fresh || trial.Trace || !w.canHashState(g) || !w.plan.Resident[g.Folder] || runtime.GOOS == "windows" || w.Command.Has("cpu") || w.Command.Exec != "" {
		return nil
	}
	if w.residents[g] == nil {
		w.residents[g] = &resident{}
	}
	if r := w.residents[g]; r.Process != nil || r.starts < trialStarts+4*r.stays {
		return r
	}
	w.note = fmt.Sprintf("The tests of some packages, such as %s, seldom leave their process as they found it. Each of their trials starts a new one, which is slower.", g.ImportPath)
	return nil
}

// ask has a resident run a trial. It is false when only a new process can tell.
func (w *worker) ask(ctx context.Context, r *resident, j job, orders string, trial engine.Trial) (ended process.Result, ok bool, err error) {
	if r.Process == nil {
		if err := w.settle(ctx, r, j.group); err != nil {
			return ended, false, err
		}
	}
	running, began := r.Process, time.Now()
	limit := time.AfterFunc(w.timeout(trial), func() { running.Stop() })
	// A process that is gone shows in its output.
	_, _ = fmt.Fprintf(running.Stdin, "%q %q %t\n", orders, w.runFilter(j), trial.FailFast)
	output, code, stayed := w.readTrial(running)
	inTime := limit.Stop()
	if stayed && inTime {
		r.stays++
		return process.Result{ExitCode: code, Output: output, Duration: time.Since(began)}, true, nil
	}
	ended, r.Process = running.Stop(), nil
	ended.Output, ended.TimedOut = output+ended.Output, !inTime
	// Stop itself may be the signal, if the tests only closed their output.
	return ended, ended.ExitCode >= 0 || ended.TimedOut, context.Cause(ctx)
}

func (w *worker) settle(ctx context.Context, r *resident, g *group) error {
	idle := 0
	for _, other := range w.residents {
		if other.Process != nil {
			idle++
		}
	}
	if idle >= maxResidents {
		w.stopResidents()
	}
	spec, err := w.spec(ctx, job{group: g}, "resident\n", false)
	if err != nil {
		return err
	}
	spec.Timeout = 0
	r.starts++
	r.Process, err = process.Start(w.lifetime, spec)
	return err
}

// readTrial reads up to the end of a trial, or of the process.
func (w *worker) readTrial(from *process.Process) (output string, code int, stayed bool) {
	var printed tail
	for {
		count, err := from.Stdout.Read(w.buffer[:])
		printed.add(string(w.buffer[:count]))
		for code, end := range trialEnd {
			if before, ok := bytes.CutSuffix(printed.text, end); ok {
				return string(before), code, true
			}
		}
		if err != nil {
			return printed.String(), 0, false
		}
	}
}

func (w *worker) stopResidents() {
	for _, r := range w.residents {
		if r.Process != nil {
			r.Stop()
			r.Process = nil
		}
	}
}
