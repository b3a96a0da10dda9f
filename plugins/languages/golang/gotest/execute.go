package gotest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// longestFilter fits on the command line of every system.
const longestFilter = 24_000

// execute runs tests under some orders for the switchboard.
func (w *worker) execute(ctx context.Context, j job, orders string, trial engine.Trial) (*trialLog, process.Result, error) {
	var ended process.Result
	done, err := false, w.log.Truncate(0)
	if r := w.residentFor(j.group, trial); r != nil && err == nil {
		ended, done, err = w.ask(ctx, r, j, orders, trial)
	}
	if !done && err == nil {
		ended, err = w.startAnew(ctx, j, orders, trial)
	}
	if err != nil {
		return nil, ended, err
	}
	log, err := readLog(io.NewSectionReader(w.log, 0, 1<<62), ended.TimedOut || ended.ExitCode != 0)
	return log, ended, err
}

func (w *worker) startAnew(ctx context.Context, j job, orders string, trial engine.Trial) (process.Result, error) {
	spec, err := w.spec(ctx, j, orders, trial.FailFast)
	if err != nil {
		return process.Result{}, err
	}
	spec.Timeout = w.timeout(trial)
	return process.Run(ctx, spec)
}

func (w *worker) timeout(trial engine.Trial) time.Duration {
	return cmp.Or(trial.Timeout, w.Timeout.Duration, 10*time.Minute)
}

// spec describes a test binary as go test would start it, and leaves it its orders.
func (w *worker) spec(ctx context.Context, j job, orders string, failFast bool) (process.Spec, error) {
	binary, err := w.binary(ctx, j.group, w.shared.first)
	spec := w.Process(slices.Concat(strings.Fields(w.Command.Exec), []string{binary}, w.testFlags(j, failFast), w.Command.Args)...)
	spec.Dir = w.Path(j.Folder)
	spec.Env = w.Environment(j.Target, spec.Dir)
	spec.Env = append(spec.Env, "PATH="+filepath.Join(w.shared.goroot, "bin")+string(filepath.ListSeparator)+process.Getenv(spec.Env, "PATH"))
	// Even a trial without orders is logged.
	return spec, errors.Join(err, overwrite(w.orders, orders+"\n"), w.log.Truncate(0))
}

func overwrite(file *os.File, text string) error {
	_, err := file.WriteAt([]byte(text), 0)
	return errors.Join(err, file.Truncate(int64(len(text))))
}

// testFlags set no time limit of their own: without a timer, the runtime
// notices a deadlock at once.
func (w *worker) testFlags(j job, failFast bool) []string {
	_, skip := j.filters(w.Command, nil, j.finished)
	flags := slices.Concat([]string{"-test.paniconexit0"}, optional("-test.run=", w.runFilter(j)), optional("-test.skip=", skip))
	for _, flag := range w.Command.Test {
		flags = append(flags, "-test."+flag[1:])
	}
	if j.logsOpens {
		flags = append(flags, "-test.testlogfile="+w.testLog())
	}
	if failFast {
		flags = append(flags, "-test.failfast")
	}
	return flags
}

func (w *worker) runFilter(j job) string {
	run, _ := j.filters(w.Command, j.names, nil)
	if len(run) > longestFilter {
		// More tests than were asked for can only tell more.
		return w.Command.Run
	}
	return run
}

// canHashState is false under the race detector, which would object to the
// harness reading what a finished goroutine wrote.
func (w *worker) canHashState(g *group) bool {
	return !w.plan.Unwatched[g.Folder] && !w.Command.Has("race") && !strings.Contains(w.goflags, "-race")
}
