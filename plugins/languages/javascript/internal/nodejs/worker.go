package nodejs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

const (
	spareSteps       = 5_000_000
	serverStartLimit = 2 * time.Minute
	// After so many trials in a row that each cost a process, the user is told why.
	maxSpentInARow = 4
)

// A warmWorker runs trials in a server where that is sound, and else in a new process. It has
// one server for each step of the script, which waits when the framework is up (worker.Started).
type warmWorker struct {
	*fastPath
	*launcher
	servers worker.Pool
	// preloaded has the mutants that its servers reached before they were ready.
	preloaded []int
	// note says why trials are slower than they could be.
	note string
	// spentInARow counts the latest trials after which a server could not go on.
	spentInARow int
}

func (w *warmWorker) Close() error {
	w.servers.Close()
	return nil
}

func (w *warmWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if len(trial.Tests) == 0 {
		return w.runAll(ctx, trial)
	}
	step, file := w.locate(trial.Tests[0])
	log, err := w.tryServer(ctx, step, file, trial)
	if log == nil && err == nil {
		log, err = w.runOnce(ctx, step, w.request(trial), w.baseline.TimeLimit(trial, worker.NewProcess))
	}
	if err != nil {
		return nil, err
	}
	log.Followed, log.Note = trial.Follow, cmp.Or(w.servers.Note, w.note)
	if trial.Whole && trial.Mutant != 0 && (log.Ran > 0 || log.reached) {
		// A mutant may rename or remove tests that are made from the project's data.
		return &log.TestRun, nil
	}
	return &log.TestRun, unmatched(&log.TestRun, trial.Tests)
}

func (w *warmWorker) request(trial engine.Trial) request {
	asked := request{Request: w.baseline.Request(trial, spareSteps)}
	if only := w.suite.OnlyFile; only != "" {
		asked.Files = []string{only}
	} else if !trial.Whole || !w.OneProcess {
		asked.Files = w.filesOf(trial.Tests)
	}
	return asked
}

// runAll runs the whole suite with the framework's own command. The first traced run is the baseline.
func (w *warmWorker) runAll(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	trial.Tests = nil
	asked, limit := request{Request: w.baseline.Request(trial, spareSteps), Reading: trial.Trace}, trial.Timeout
	if only := w.suite.OnlyFile; only != "" {
		asked.Files = []string{only}
	}
	if !trial.Trace {
		limit = w.baseline.TimeLimit(trial, worker.NewProcess) + 2*w.baseline.Startup
	}
	whole, began := &engine.TestRun{Followed: trial.Follow}, time.Now()
	var early []int
	var startupSteps int64
	for step := range w.tests {
		log, err := w.runOnce(ctx, step, asked, limit)
		if err != nil {
			return nil, err
		}
		// Every test depends on what the build, a global setup or a configuration ran.
		for _, test := range lo.UniqBy(log.Tests, func(test engine.TestResult) string { return test.Group }) {
			log.Startup[test.Group] = sorted(log.Startup[test.Group], log.early, w.built)
		}
		merge(whole, &log.TestRun)
		early, startupSteps = append(early, log.early...), startupSteps+log.startupSteps
	}
	if trial.Trace {
		addEndLines(w.root, whole.Tests)
		w.traced.Do(func() {
			w.baseline = worker.NewBaseline(whole.Tests, time.Since(began), startupSteps)
			w.baseline.ReachedAfter(worker.NewProcess, early)
		})
	}
	return whole, nil
}

// tryServer returns nil, with the workspace put back, unless a server gave an
// answer that a new process would give too.
func (w *warmWorker) tryServer(ctx context.Context, step int, file string, trial engine.Trial) (*eventLog, error) {
	group := w.group(step, file)
	trusted, known := w.rehearsals.Known(group)
	if known && !trusted {
		return nil, nil
	}
	log, err := w.runInServer(ctx, step, trial, !known)
	if log == nil {
		return nil, err
	}
	// The rehearsal comes second, to show that the group passes in a server that has run it before.
	trusted = w.rehearsals.Trusted(group, w.suite.Workspace, func() bool {
		rehearsal := w.baseline.Rehearsal()
		rehearsal.Tests, rehearsal.Whole = trial.Tests, true
		again, _ := w.runInServer(ctx, step, rehearsal, false)
		return again != nil && again.passed() && again.Ran > 0
	})
	switch {
	case !trusted:
		w.note = cmp.Or(w.note, fmt.Sprintf("Some tests, such as those of %s, do not pass in a process that was used before. "+
			"Each of their trials starts %s anew, which is slower.", file, w.Name))
	case trial.Mutant == 0 && log.failed():
		// A second try would hide a flaky test from the judge. If the server is to blame, the next will show that.
		w.servers.Close()
		return log, nil
	// Without the mutant's code, neither a failure nor a pass says anything of it.
	case (log.reached || trial.Mutant == 0) && (log.passed() || log.failed()):
		return log, nil
	}
	_, err = w.suite.Workspace.Reset()
	return nil, err
}

// runInServer returns nil if no server can take the trial. first says that the trial's group has not run in one yet.
func (w *warmWorker) runInServer(ctx context.Context, step int, trial engine.Trial, first bool) (*eventLog, error) {
	point := min(w.baseline.StartPoint(trial.Mutant), worker.Started)
	server, err := w.servers.Latest(ctx, prefix(step), point, func(worker.StartPoint) (*worker.Server, error) {
		first = true
		return w.startServer(ctx, step)
	})
	if server == nil || slices.Contains(w.preloaded, trial.Mutant) {
		return nil, err
	}
	if first {
		// It has yet to fill its caches, which takes as long as in a new process.
		point = worker.NewProcess
	}
	if err := w.post(step, w.request(trial)); err != nil {
		return nil, err
	}
	result, _, err := server.Run(ctx, w.baseline.TimeLimit(trial, point))
	if err != nil {
		return nil, err
	}
	log, err := w.readEvents(step)
	if err != nil {
		return nil, err
	}
	// A server's exit code is not that of the tests, so only the clock adds to the events.
	if result.TimedOut && !log.failed() {
		log.conclude(result)
	}
	if log.spent == "" {
		w.spentInARow = 0
	} else if w.spentInARow++; w.spentInARow == maxSpentInARow {
		w.note = cmp.Or(w.note, fmt.Sprintf("Many trials need a new process of %s, which is slower, because %s.", w.Name, log.spent))
	}
	return log, nil
}

// startServer traces the start, since a preload or a file of settings may run the project's code.
func (w *warmWorker) startServer(ctx context.Context, step int) (*worker.Server, error) {
	asked := request{Request: worker.Request{ServeAt: worker.Started, Trace: true}}
	if err := w.post(step, asked); err != nil {
		return nil, err
	}
	spec := w.command(step, asked)
	spec.Timeout = serverStartLimit
	server, err := worker.Start(ctx, w.Name, spec, worker.Socket)
	if err != nil {
		return nil, err
	}
	log, err := w.readEvents(step)
	if err != nil {
		server.Stop()
		return nil, err
	}
	w.preloaded = sorted(w.preloaded, log.outsideFiles())
	return server, nil
}
