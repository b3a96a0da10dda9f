package harness

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
)

const (
	// spareSteps are few, as a step of Python's is slow.
	spareSteps  = 1_000_000
	spareMemory = 512 << 20
)

// A warmWorker runs each trial in a fork. Its servers wait when pytest has loaded its plugins (Started),
// when it is about to collect the tests or Django to make their databases (Configured), and when they are about to run (Loaded).
type warmWorker struct {
	*fastPath
	*launcher
	// suite is as the stage gave it.
	suite engine.Suite
	// marks is the file in which its processes note what they run.
	marks string
	// further has the servers that wait past their point.
	servers, further worker.Pool
	shortcuts
	// controls has the state that tests leave without a mutant, by a hash of their IDs.
	controls map[uint64]state
	// probed has the tests that were probed with the mutant numbered probedWith.
	probed     map[string]bool
	probedWith int
	// fruitless counts the probes that told nothing, less those that did.
	fruitless   int
	passedWhole *wholeRun
}

func (f *fastPath) start(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
	l, err := f.tool.newLauncher(ctx, suite)
	if err != nil {
		return nil, err
	}
	marks := filepath.Join(suite.Workspace.Scratch, "python-marks")
	l.Preload("_cupel.switch")
	l.Set("CUPEL_PYTHON_BUILD", f.code)
	l.Set("CUPEL_PYTHON_MARKS", marks)
	return &warmWorker{fastPath: f, launcher: l, suite: suite, marks: marks, controls: map[uint64]state{}, probed: map[string]bool{}}, nil
}

func (w *warmWorker) Close() error {
	w.servers.Close()
	w.further.Close()
	return nil
}

func (w *warmWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if run := w.takeWhole(trial); run != nil {
		return run, nil
	}
	if trial.Trace && len(trial.Tests) == 0 {
		return w.trace(ctx, trial)
	}
	baseline := w.baseline.Load()
	w.chooseShortcuts(ctx, baseline)
	if trial.Whole {
		trial.Tests = nil
	}
	if trial.Mutant != 0 && slices.Contains(baseline.Plain, w.mutants[trial.Mutant-1].File) {
		return w.runWritten(ctx, trial, baseline)
	}

	if run, err := w.runWholeInstead(ctx, trial, baseline); run != nil || err != nil {
		return run, err
	}

	log, err := w.follow(trial, baseline, func() (*eventLog, error) {
		from := w.startOf(trial, baseline)
		server, err := w.serverAt(ctx, from, baseline)
		// A trial that starts elsewhere than its controls do needs one of its own.
		switch usual := server.Point() == worker.Loaded && from.warm == w.warm; {
		case err != nil:
			return nil, err
		case usual && trial.Probe && len(trial.Tests) > 0:
			return w.probe(ctx, trial, baseline)
		case !usual && trial.Mutant != 0 && len(trial.Tests) > 0:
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

// runLoaded runs a trial from where those without a mutant start.
func (w *warmWorker) runLoaded(ctx context.Context, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	return w.runFrom(ctx, start{point: worker.Loaded, warm: w.warm}, trial, baseline)
}

// mark is reached wherever a trial's mutant can make a difference.
func (f *fastPath) mark(trial engine.Trial) int {
	return cmp.Or(f.watches[trial.Mutant].Mark, trial.Mutant)
}

func (w *warmWorker) runFrom(ctx context.Context, from start, trial engine.Trial, baseline *baseline) (*eventLog, error) {
	server, err := w.serverAt(ctx, from, baseline)
	if err != nil {
		return nil, err
	}
	asked, limit := request{Request: baseline.Request(trial, spareSteps), Woven: true}, baseline.TimeLimit(trial, server.Point())
	if server == nil {
		asked.Deselected = baseline.Deselected
		return w.runOnce(ctx, w.process(trial, limit), asked)
	}
	if trial.Mutant != 0 && baseline.Memory > 0 {
		asked.MemoryLimit = 4*baseline.Memory + spareMemory
	}
	asked.Direct = w.direct && !trial.Trace
	if err := w.post(asked); err != nil {
		return nil, err
	}
	result, answered, err := server.Run(ctx, limit)
	if err != nil || !answered {
		return nil, cmp.Or(err, fmt.Errorf("%s stopped answering: %s", w.tool.name, process.Tail(result.Output, 30)))
	}
	log, err := w.readEvents()
	if err == nil {
		log.conclude(result, true)
	}
	return log, err
}

// process describes a new process for a trial.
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
	result, err := w.tool.Run(ctx, suite, engine.Selection{IDs: trial.Tests, FailFast: trial.FailFast})
	if err == nil {
		result.Note = baseline.note()
	}
	return result, err
}
