package pytest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// spareSteps are few, as a step of Python's is slow.
const spareSteps = 1_000_000

// A warmWorker runs each trial in a fork of pytest. Its servers wait when pytest has loaded its
// plugins (Started), when it is about to collect the tests (Configured), and when it has (Loaded).
type warmWorker struct {
	*fastPath
	*launcher
	// suite is as the stage gave it.
	suite engine.Suite
	// marks is the file in which its processes note what they run.
	marks   string
	servers worker.Pool
	// direct says that plain tests run without pytest's hooks.
	direct bool
	// controls has the state that tests leave without a mutant, by a hash of their IDs.
	controls map[uint64]state
	// probed has the tests that were probed with the mutant numbered probedWith.
	probed     map[string]bool
	probedWith int
}

func (f *fastPath) start(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
	l, err := newLauncher(ctx, suite)
	if err != nil {
		return nil, err
	}
	marks := filepath.Join(suite.Workspace.Scratch, "pytest-marks")
	l.Preload("_cupel.switch")
	l.Set("CUPEL_PYTHON_BUILD", f.code)
	l.Set("CUPEL_PYTHON_MARKS", marks)
	return &warmWorker{fastPath: f, launcher: l, suite: suite, marks: marks, controls: map[uint64]state{}, probed: map[string]bool{}}, nil
}

func (w *warmWorker) Close() error {
	w.servers.Close()
	return nil
}

func (w *warmWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if trial.Trace && len(trial.Tests) == 0 {
		return w.trace(ctx, trial)
	}
	baseline := w.baseline.Load()
	w.direct = w.mayRunDirect(ctx, baseline)
	if trial.Whole {
		trial.Tests = nil
	}
	if trial.Mutant != 0 && slices.Contains(baseline.Plain, w.mutants[trial.Mutant-1].File) {
		return w.runWritten(ctx, trial, baseline)
	}

	log, err := w.follow(trial, baseline, func() (*eventLog, error) {
		server, err := w.serverAt(ctx, w.startPoint(trial, baseline), baseline)
		switch from := server.Point(); {
		case err != nil:
			return nil, err
		case from == worker.Loaded && trial.Probe && len(trial.Tests) > 0:
			return w.probe(ctx, trial, baseline)
		case from != worker.Loaded && trial.Mutant != 0 && len(trial.Tests) > 0:
			return w.runNarrow(ctx, from, trial, baseline)
		default:
			return w.runFrom(ctx, from, trial, baseline)
		}
	})
	if err != nil {
		return nil, err
	}
	log.Note = cmp.Or(w.servers.Note, baseline.note())
	return &log.TestRun, log.checkKnown()
}

// mark is reached wherever a trial's mutant can make a difference.
func (f *fastPath) mark(trial engine.Trial) int {
	return cmp.Or(f.watches[trial.Mutant].Mark, trial.Mutant)
}

// startPoint returns the latest from which a trial gives what a new process would.
func (w *warmWorker) startPoint(trial engine.Trial, baseline *baseline) worker.StartPoint {
	point := baseline.StartPoint(w.mark(trial))
	// A fork of the collected tests would share with its server what the project's own ending takes down.
	toTheEnd := len(trial.Tests) == 0
	switch {
	case baseline.Hazard || toTheEnd && baseline.OwnEnding:
		return min(point, worker.Started)
	case toTheEnd && baseline.Shared.has(w.mark(trial)):
		return min(point, worker.Configured)
	}
	return point
}

// canFork is false too once a server was given up: a command that does not pass on its streams fails at every point.
func (w *warmWorker) canFork() bool { return runtime.GOOS != "windows" && w.servers.Note == "" }

func (w *warmWorker) serverAt(ctx context.Context, point worker.StartPoint, baseline *baseline) (*worker.Server, error) {
	return w.servers.Latest(ctx, group, point, func(point worker.StartPoint) (*worker.Server, error) {
		if !w.canFork() {
			return nil, nil
		}
		err := w.post(request{
			Request: worker.Request{ServeAt: point, FailFast: true},
			Woven:   true, Modules: baseline.Modules, Patterns: baseline.Patterns, Deselected: baseline.Deselected,
		})
		if err != nil {
			return nil, err
		}
		return worker.Start(ctx, "pytest", w.command(), worker.Pipes)
	})
}

func (w *warmWorker) runFrom(ctx context.Context, point worker.StartPoint, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	server, err := w.serverAt(ctx, point, baseline)
	if err != nil {
		return nil, err
	}
	asked, limit := request{Request: baseline.Request(trial, spareSteps), Woven: true}, baseline.TimeLimit(trial, server.Point())
	if server == nil {
		asked.Deselected = baseline.Deselected
		return w.runOnce(ctx, w.process(trial, limit), asked)
	}
	asked.Direct = w.direct && !trial.Trace
	if err := w.post(asked); err != nil {
		return nil, err
	}
	result, answered, err := server.Run(ctx, limit)
	if err != nil || !answered {
		return nil, cmp.Or(err, fmt.Errorf("pytest stopped answering: %s", process.Tail(result.Output, 30)))
	}
	log, err := w.readEvents()
	if err == nil {
		log.conclude(result, true)
	}
	return log, err
}

// process describes a new pytest process for a trial.
func (w *warmWorker) process(trial engine.Trial, limit time.Duration) process.Spec {
	spec, mode := w.command(), strconv.Itoa(trial.Mutant)
	if trial.Trace {
		mode = "trace"
	}
	spec.Env, spec.Timeout = append(spec.Env, "CUPEL_PYTHON_TRIAL="+mode), limit
	return spec
}

// runWritten writes the mutant into its file, and runs the tests on plain source.
func (w *warmWorker) runWritten(ctx context.Context, trial engine.Trial, baseline *baseline) (*engine.TestRun, error) {
	suite, mutant := w.suite, w.mutants[trial.Mutant-1]
	source, err := suite.Workspace.Snapshot.ReadFile(mutant.File)
	if err == nil {
		err = suite.Workspace.Write(mutant.File, slices.Concat(source[:mutant.Start], []byte(mutant.Replacement), source[mutant.End:]))
	}
	if err != nil {
		return nil, err
	}
	suite.Timeout.Duration = baseline.TimeLimit(trial, worker.NewProcess)
	result, err := run(ctx, suite, engine.Selection{IDs: trial.Tests, FailFast: trial.FailFast})
	if err == nil {
		result.Note = baseline.note()
	}
	return result, err
}
