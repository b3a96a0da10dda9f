package phpunit

import (
	"context"
	"os"
	"runtime"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

// redirect gives the helper cupel's pipes as descriptors 3 and 4, and the
// tests an empty input, which PHP can't do for itself.
const redirect = `exec "$@" 3<&0 4>&1 </dev/null 2>&1`

const (
	errWindows = worker.Unavailable("PHPUnit can't be forked on Windows, so each trial starts it anew, which is slower.")
	errLoading = worker.Unavailable("Loading the tests writes a file, opens a connection or starts a program, so each trial loads them again, which is slower.")
)

// serverFor returns the latest server that has neither run a trial's mutant nor
// compiled it without a switch. It is nil if the trial needs a new process.
func (w *warmWorker) serverFor(ctx context.Context, trial engine.Trial) (*worker.Server, error) {
	mutant := w.program.Mutants[trial.Mutant]
	for point := w.baseline.Load().StartPoint(trial.Mutant); ; {
		server, err := w.servers.Latest(ctx, "switched", point, func(point worker.StartPoint) (*worker.Server, error) {
			switch {
			case point == worker.Configured:
				return nil, nil
			case point == worker.Started:
				return w.serve(ctx, worker.Request{ServeAt: point, FailFast: true}, nil)
			case !w.mayLoadOnce(ctx):
				return nil, errLoading
			}
			return w.serve(ctx, worker.Request{ServeAt: point, FailFast: true}, w.switched)
		})
		if server == nil || mutant == nil || !slices.Contains(server.Files, w.absolute(mutant.File)) ||
			server.Point() == worker.Loaded && mutant.Switchable && w.switched[mutant.File] != nil {
			return server, err
		}
		point = server.Point() - 1
	}
}

// tracedServer returns one that has loaded the tests with probes in place of switches, or nil.
func (w *warmWorker) tracedServer(ctx context.Context) (*worker.Server, error) {
	return w.servers.Latest(ctx, "traced", worker.Loaded, func(point worker.StartPoint) (*worker.Server, error) {
		if point != worker.Loaded || !w.mayLoadOnce(ctx) {
			return nil, nil
		}
		return w.serve(ctx, worker.Request{ServeAt: point}, w.traced)
	})
}

// serve starts a server, which finds some files replaced as it loads them.
func (w *warmWorker) serve(ctx context.Context, asked worker.Request, files map[string][]byte) (*worker.Server, error) {
	if runtime.GOOS == "windows" {
		return nil, errWindows
	}
	restore, err := w.write(files)
	if err != nil {
		return nil, err
	}
	defer restore()
	posted := request{Request: asked, Preload: w.baseline.Load().classes}
	if err := w.post(posted); err != nil {
		return nil, err
	}
	return worker.Start(ctx, "PHPUnit", w.Process(append([]string{"/bin/sh", "-c", redirect, "sh"}, w.command(posted)...)...), worker.Pipes)
}

// mayLoadOnce reports whether trials may share the loaded tests. They may not if loading writes
// files, since these are removed between trials. The rehearsal also shows which files need switches.
func (w *warmWorker) mayLoadOnce(ctx context.Context) bool {
	return w.rehearsals.Trusted("load once", w.Workspace, func() bool {
		server, err := w.serve(ctx, worker.Request{ServeAt: worker.Loaded}, nil)
		if err != nil {
			return false
		}
		server.Stop()
		temporary, _ := os.ReadDir(w.Workspace.Temp)
		if wrote, err := w.Workspace.Reset(); wrote || err != nil || len(temporary) > 0 {
			return false
		}
		for _, name := range server.Files {
			file, _ := w.relative(name)
			if source := w.program.Switched(file); source != nil {
				if complaint, err := phpproject.Lint(ctx, w.Suite, source); complaint == "" && err == nil {
					w.switched[file] = source
				}
			}
		}
		return true
	})
}
