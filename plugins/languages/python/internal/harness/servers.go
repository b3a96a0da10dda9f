package harness

import (
	"context"
	"runtime"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// fewEarly is how many mutants of a file must run at import to pay for a server of their own.
func (f *fastPath) fewEarly() int { return lo.Ternary(f.tool.hasPlugins, 4, 1) }

// A start is where a trial's fork is taken: at a point, or some way past it if the suite allows.
type start struct {
	point worker.StartPoint
	// before is a file. The server goes on from an early point until the first site of that is about to run.
	before string
	// warm says that a loaded server has set up what the suite's first test does for all others.
	warm bool
}

// A warmth is what a server sets up to be warm.
type warmth struct{ Fixtures, Modules []string }

// startOf returns the latest from which a trial gives what a new process would.
func (w *warmWorker) startOf(trial engine.Trial, baseline *baseline) start {
	mark := w.mark(trial)
	point, shared := baseline.StartPoint(mark), baseline.Shared.has(mark)
	// A fork of the collected tests would share with its server what the project's own ending takes down.
	toTheEnd := len(trial.Tests) == 0
	switch {
	case baseline.Hazard || toTheEnd && baseline.OwnEnding:
		return start{point: min(point, worker.Started)}
	case point >= worker.Configured && baseline.Databases == kept:
		return start{point: worker.Configured}
	case point == worker.Loaded && toTheEnd && shared && baseline.Databases == "":
		return start{point: worker.Configured}
	case point == worker.Loaded:
		return start{point: point, warm: w.warm && !shared && !baseline.Shared.has(trial.Mutant)}
	case point == worker.Configured && baseline.Databases != "":
	case point > worker.NewProcess && !baseline.ReachedOut && baseline.early[w.mutants[trial.Mutant-1].File] >= w.fewEarly():
		return start{point: worker.Started, before: w.mutants[trial.Mutant-1].File}
	}
	return start{point: point}
}

// canFork is false too once a server was given up: a command that does not pass on its streams fails at every point.
func (w *warmWorker) canFork() bool { return runtime.GOOS != "windows" && w.servers.Note == "" }

// serverAt returns nil if the trial needs a new process.
func (w *warmWorker) serverAt(ctx context.Context, from start, baseline *baseline) (*worker.Server, error) {
	if from.warm || from.before != "" {
		// Such a server ends if it holds what forks can't share. The plain one then serves as well, only slower.
		server, err := w.further.Latest(ctx, from.before, from.point, func(point worker.StartPoint) (*worker.Server, error) {
			if point != from.point {
				return nil, nil
			}
			return w.startServer(ctx, from, baseline)
		})
		if server != nil || err != nil {
			return server, err
		}
	}
	return w.servers.Latest(ctx, group, from.point, func(point worker.StartPoint) (*worker.Server, error) {
		return w.startServer(ctx, start{point: point}, baseline)
	})
}

func (w *warmWorker) startServer(ctx context.Context, at start, baseline *baseline) (*worker.Server, error) {
	if !w.canFork() || at == (start{point: worker.Started}) && !w.tool.hasPlugins {
		return nil, nil
	}
	asked := request{
		Request: worker.Request{ServeAt: at.point, FailFast: true}, Before: at.before, Program: baseline.Program,
		Woven: true, Modules: baseline.Modules, Patterns: baseline.Patterns, Deselected: baseline.Deselected,
	}
	if at.warm {
		asked.Warm = baseline.Warm
	}
	if err := w.post(asked); err != nil {
		return nil, err
	}
	server, err := worker.Start(ctx, w.tool.name, w.command(), worker.Pipes)
	if err != nil || !at.warm {
		return server, err
	}
	// Only the mutants that are known to run in shared fixtures avoid this server.
	log, err := w.readEvents()
	if err != nil || slices.ContainsFunc(log.warmed, func(mark int) bool { return !baseline.Shared.has(mark) }) {
		server.Stop()
		return nil, err
	}
	return server, nil
}
