// Package warm is a worker that keeps a helper process alive between trials.
//
// The two exchange one line of JSON at a time on the helper's standard input
// and output, so the helper must point the tests' own elsewhere. It first
// writes {"ready": true}. Then for each Request it writes one Reply. A helper
// that dies or overruns is started again for the next trial.
package warm

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// grace lets a helper report a trial's timeout itself, and so stay warm.
const grace = 5 * time.Second

// A Worker is an engine.Worker.
type Worker struct {
	// Spec starts the helper. Its Timeout bounds the start alone.
	Spec process.Spec
	// Detail adds to a request what the helper needs beside the trial. It may be nil.
	Detail func(engine.Trial) any
	// InProcess says that tests run in the helper itself, so that its death or
	// overrun during a trial is the trial's result, not an error.
	InProcess bool

	helper *process.Process
	lines  *bufio.Reader
}

// Run runs one trial, and starts the helper if it is not running.
func (w *Worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if w.helper == nil {
		if greeting, err := w.start(ctx); greeting != nil || err != nil {
			return greeting, err
		}
	}
	request := newRequest(trial)
	if w.Detail != nil {
		request.Detail = w.Detail(trial)
	}
	limit := trial.Timeout
	if !w.InProcess {
		limit += grace
	}
	reply, err := w.exchange(ctx, request, limit)
	var ended *endedError
	switch {
	case errors.As(err, &ended) && ended.overran:
		return &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock, Message: ended.Error()}, Output: ended.output}, nil
	case errors.As(err, &ended) && w.InProcess:
		return &engine.TestRun{Failure: &engine.Failure{Kind: engine.Crash, Message: ended.Error()}, Output: ended.output}, nil
	case err != nil:
		return nil, err
	case reply.Retire:
		w.Close()
	}
	return reply.testRun()
}

// start returns a run if the helper, instead of getting ready, reports that the
// tests can't be loaded.
func (w *Worker) start(ctx context.Context) (*engine.TestRun, error) {
	spec := w.Spec
	spec.Timeout = 0
	// The helper outlives this trial; exchange ends it with the context of any.
	helper, err := process.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return nil, err
	}
	w.helper, w.lines = helper, bufio.NewReader(helper.Stdout)
	limit := w.Spec.Timeout
	if limit == 0 {
		limit = 10 * time.Minute
	}
	reply, err := w.exchange(ctx, nil, limit)
	if err != nil {
		return nil, fmt.Errorf("the test helper did not start: %w", err)
	}
	if reply.Ready {
		return nil, nil
	}
	w.Close()
	return reply.testRun()
}

// An endedError says that the helper gave no reply.
type endedError struct {
	overran bool
	code    int
	output  string
}

func (e *endedError) Error() string {
	if e.overran {
		return "it passed its time limit"
	}
	return fmt.Sprintf("it exited %d: %s", e.code, process.Tail(e.output, 30))
}

func (w *Worker) exchange(ctx context.Context, request *Request, limit time.Duration) (*Reply, error) {
	helper := w.helper
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	unwatch := context.AfterFunc(limited, func() { helper.Stop() })
	var err error
	if request != nil {
		err = json.NewEncoder(helper.Stdin).Encode(request)
	}
	var line []byte
	if err == nil {
		line, err = w.lines.ReadBytes('\n')
	}
	if overran := !unwatch(); overran || err != nil {
		result := helper.Stop()
		w.helper = nil
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, &endedError{overran, result.ExitCode, result.Output}
	}
	var reply Reply
	if err := json.Unmarshal(line, &reply); err != nil {
		w.Close()
		return nil, fmt.Errorf("the test helper wrote %.200q: %w", line, err)
	}
	return &reply, nil
}

// Close ends the helper and all that it started.
func (w *Worker) Close() error {
	if w.helper != nil {
		w.helper.Stop()
		w.helper = nil
	}
	return nil
}
