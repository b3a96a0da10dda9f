package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// wholeCommand is the ID of the one test that a worker knows.
const wholeCommand = "command"

// A worker runs the command in a woven workspace.
type worker struct {
	engine.Suite
	*engine.Wiring
}

// prepare has the command build once, where the language can switch mutants on from outside.
func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	if preparation.Weaving.Wire == nil {
		return nil, errors.ErrUnsupported
	}
	first, err := wire(ctx, preparation.Suite, preparation.Weaving)
	if err != nil {
		return nil, err
	}
	fast := &engine.FastPath{Opaque: true, TracesOnly: !first.Switches, Alone: first.Alone}
	if first.Switches {
		building, err := first.build(ctx)
		if err != nil {
			return nil, err
		}
		fast.Alone = append(fast.Alone, lo.Filter(building, func(mark, _ int) bool { return mark <= len(preparation.Mutants) })...)
	}
	fast.Start = func(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
		if suite.Workspace == first.Workspace {
			return first, nil
		}
		own, err := wire(ctx, suite, preparation.Weaving)
		if err == nil && own.Switches {
			_, err = own.keepOutput(ctx)
		}
		return own, err
	}
	return fast, nil
}

func wire(ctx context.Context, suite engine.Suite, weaving *engine.Weaving) (*worker, error) {
	wiring, err := weaving.Wire(ctx, suite)
	if err != nil {
		return nil, err
	}
	for name, text := range wiring.Files {
		err = errors.Join(err, suite.Workspace.Write(name, text))
	}
	suite.Environ = slices.Concat(suite.Environ, wiring.Env)
	return &worker{suite, wiring}, errors.Join(err, suite.Workspace.Keep())
}

// keepOutput runs the command, and keeps what it wrote, as a developer's tree would. It returns what that reached.
func (w *worker) keepOutput(ctx context.Context) ([]int, error) {
	reached, passed, err := w.traceApart(ctx)
	if err != nil || !passed {
		// The first trace will fail too, and be looked into.
		_, resetErr := w.Workspace.Reset()
		return nil, errors.Join(err, resetErr)
	}
	return reached, w.Workspace.Keep()
}

// build returns the marks that ran for the output that it keeps. No switch can show those.
func (w *worker) build(ctx context.Context) (building []int, err error) {
	first, err := w.keepOutput(ctx)
	if err != nil || first == nil {
		return nil, err
	}
	again, _, err := w.traceApart(ctx)
	counts := lo.CountValues(again)
	for mark, count := range lo.CountValues(first) {
		if counts[mark] < count {
			building = append(building, mark)
		}
	}
	_, resetErr := w.Workspace.Reset()
	return building, errors.Join(err, resetErr)
}

// traceApart is a trace that the judge did not ask for.
func (w *worker) traceApart(ctx context.Context) (reached []int, passed bool, err error) {
	err = w.Guard(ctx, engine.Unchanged, func() (string, error) {
		run, err := w.Run(ctx, engine.Trial{Trace: true})
		if passed = err == nil && run.Complaint() == ""; passed {
			reached = run.Tests[0].Reached
		}
		return run.Complaint(), err
	})
	return reached, passed, err
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if others := lo.Without(trial.Tests, wholeCommand); len(others) > 0 {
		return nil, fmt.Errorf("a command can't be told to run the test %q", others[0])
	}
	if err := w.Select(trial.Mutant); err != nil {
		return nil, err
	}
	suite, began := w.Suite, time.Now()
	suite.Timeout.Duration = cmp.Or(trial.Timeout, suite.Timeout.Duration)
	result, err := run(ctx, suite, engine.Selection{})
	if err != nil || !trial.Trace {
		return result, err
	}
	if _, failure := result.FirstFailure(); failure != nil {
		return &engine.TestRun{Failure: failure, Output: result.Output}, nil
	}
	reached, err := w.Reached()
	name := strings.Join(lo.Without(w.Command, filesArgument), " ")
	whole := engine.TestResult{ID: wholeCommand, Name: name, Status: engine.TestPassed, Duration: time.Since(began), Reached: reached}
	return &engine.TestRun{Tests: []engine.TestResult{whole}, Ran: 1}, err
}

func (*worker) Close() error { return nil }
