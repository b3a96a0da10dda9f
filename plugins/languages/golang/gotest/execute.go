package gotest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// longestFilter fits on the command line of every system.
const longestFilter = 24_000

// A request is one run of a test binary.
type request struct {
	worker.Request
	groupRun
	// stack is the limit of a goroutine's, in bytes, or zero for Go's own.
	stack int
	// logsOpens asks the test binary to list the files that it opens.
	logsOpens bool
}

// execute runs a request in the group's server, or else in a new process.
func (w *warmWorker) execute(ctx context.Context, asked request, trial engine.Trial) (*eventLog, process.Result, error) {
	ended, err := w.runFromLatest(ctx, asked, trial)
	if err != nil {
		return nil, ended, err
	}
	log, err := parseEvents(io.NewSectionReader(w.events, 0, 1<<62), ended.TimedOut || ended.ExitCode != 0)
	return log, ended, err
}

func (w *warmWorker) runFromLatest(ctx context.Context, asked request, trial engine.Trial) (process.Result, error) {
	known := w.shared.baseline(asked.group)
	server, err := w.serverFor(ctx, asked.group, trial)
	if err != nil {
		return process.Result{}, err
	}
	if server != nil {
		if err := w.post(asked); err != nil {
			return process.Result{}, err
		}
		ended, answered, err := server.Run(ctx, known.TimeLimit(trial, server.Point()))
		if answered {
			w.credit[asked.group] += startsPerAnswer
		}
		// One whose state has changed gives its verdict by its exit. A signal may be cupel's own.
		if err != nil || ended.ExitCode >= 0 || ended.TimedOut {
			return ended, err
		}
	}
	spec, err := w.launch(ctx, asked)
	if err != nil {
		return process.Result{}, err
	}
	spec.Timeout = known.TimeLimit(trial, worker.NewProcess)
	return process.Run(ctx, spec)
}

// A group's binary gets freeStarts to show that it can stay, and earns more with each trial that it stays for.
const (
	freeStarts      = 24
	startsPerAnswer = 4
)

// serverFor returns nil if a trial needs a process of its own. Starting a test binary takes longer than
// most trials, so one may stay for the next, but only while it can put its state back as it started.
func (w *warmWorker) serverFor(ctx context.Context, g *group, trial engine.Trial) (*worker.Server, error) {
	if trial.Fresh || trial.Trace || !w.canReadState(g) || !w.plan.CanServe[g.Folder] || runtime.GOOS == "windows" || w.Command.Has("cpu") || w.Command.Exec != "" {
		return nil, nil
	}
	return w.servers.Latest(ctx, g.Folder, worker.Loaded, func(point worker.StartPoint) (*worker.Server, error) {
		if point != worker.Loaded {
			return nil, nil
		}
		if freeStarts+w.credit[g] <= 0 {
			return nil, worker.Unavailable("The tests of some packages, such as " + g.ImportPath +
				", seldom leave their process as they found it. Each of their trials starts a new one, which is slower.")
		}
		w.credit[g]--
		spec, err := w.launch(ctx, request{Request: worker.Request{ServeAt: point}, groupRun: groupRun{group: g}})
		if err != nil {
			return nil, err
		}
		return worker.Start(ctx, "The test binary of "+g.ImportPath, spec, worker.Pipes)
	})
}

// launch posts a request, and describes its test binary as go test would start it.
func (w *warmWorker) launch(ctx context.Context, asked request) (process.Spec, error) {
	binary, err := w.binary(ctx, asked.group, w.shared.first)
	spec := w.Process(slices.Concat(strings.Fields(w.Command.Exec), []string{binary}, w.testFlags(asked), w.Command.Args)...)
	spec.Dir = w.Path(asked.Folder)
	spec.Env = w.Environment(asked.Target, spec.Dir)
	spec.Env = append(spec.Env, "PATH="+filepath.Join(w.shared.goroot, "bin")+string(filepath.ListSeparator)+process.Getenv(spec.Env, "PATH"))
	return spec, errors.Join(err, w.post(asked))
}

// post writes a request where the switchboard reads it, and empties the log of events. It is lines
// of words, since a JSON reader would be linked into every program that has a mutant.
func (w *warmWorker) post(asked request) error {
	var text bytes.Buffer
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			fmt.Fprintf(&text, format+"\n", args...)
		}
	}
	add(true, "run %q", w.runFilter(asked.groupRun))
	add(asked.ServeAt != worker.NewProcess, "serve")
	add(asked.Trace, "trace")
	add(asked.Probe, "probe")
	add(asked.FailFast, "failfast")
	text.Write(w.plan.SwitchOn(asked.Mutant))
	add(asked.StepLimit > 0, "steps %d %d", asked.StepLimit-spareSteps+softSpareSteps, asked.StepLimit)
	add(asked.stack > 0, "stack %d", asked.stack)
	add(asked.Follow, "follow %d", w.plan.FirstBody)
	return errors.Join(worker.Overwrite(filepath.Join(w.folder, "request"), text.Bytes()), w.events.Truncate(0))
}

// testFlags set no time limit of their own: without a timer, the runtime
// notices a deadlock at once.
func (w *warmWorker) testFlags(r request) []string {
	_, skip := r.filters(w.Command, nil, r.finished)
	flags := slices.Concat([]string{"-test.paniconexit0"}, optional("-test.run=", w.runFilter(r.groupRun)), optional("-test.skip=", skip))
	for _, flag := range w.Command.Test {
		flags = append(flags, "-test."+flag[1:])
	}
	if w.plan.Ginkgo[r.Folder] {
		// The order of its specs must be the same in every trial.
		_, focus := specsApart(r.names, w.shared.baseline(r.group).divided)
		flags = slices.Concat(flags, focus, []string{"-ginkgo.seed=1", "-ginkgo.fail-fast=" + strconv.FormatBool(r.FailFast)})
	}
	if r.logsOpens {
		flags = append(flags, "-test.testlogfile="+w.testLog())
	}
	if r.FailFast {
		flags = append(flags, "-test.failfast")
	}
	return flags
}

func (w *warmWorker) runFilter(r groupRun) string {
	names, _ := specsApart(r.names, w.shared.baseline(r.group).divided)
	run, _ := r.filters(w.Command, names, nil)
	if len(run) > longestFilter {
		// More tests than were asked for can only tell more.
		return w.Command.Run
	}
	return run
}

// canReadState is false under the race detector, which would object to the
// harness reading what a finished goroutine wrote.
func (w *warmWorker) canReadState(g *group) bool {
	return !w.plan.Unwatched[g.Folder] && !w.Command.Has("race") && !strings.Contains(w.goflags, "-race")
}
