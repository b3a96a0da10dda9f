package junit

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// warmth says how far a server is from a new JVM.
type warmth int

const (
	unused warmth = iota
	used
	// tainted is a server in whose libraries a trial may have left something.
	tainted
)

// wovenOptions suit classes that are thrown away before the slow compiler could repay its work. javac made them, so they need no check.
var wovenOptions = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:-PrintWarnings",
	"-XX:TieredStopAtLevel=1", "-XX:-DontCompileHugeMethods", "-XX:-BytecodeVerificationRemote",
	"-XX:MetaspaceSize=256m", "-XX:ReservedCodeCacheSize=160m", "-XX:SoftRefLRUPolicyMSPerMB=20",
}

// settle runs an attempt in the warm JVM, and again in a cleaner one wherever that could have changed the outcome.
func (w *trialWorker) settle(ctx context.Context, a attempt) (*report, error) {
	if a.known.coldAmong(a.Classes) != "" {
		return w.inNewProcess(ctx, a)
	}
	server, err := w.server(ctx, a)
	if err != nil {
		return nil, err
	}
	before := w.warmth[server]
	r, err := w.inServer(ctx, a)
	if err != nil || server == nil {
		return r, err
	}
	switch _, failure := r.FirstFailure(); {
	case r.Bypassed:
		a.known.markCold(a.group, lo.CoalesceOrEmpty(lo.LastOrEmpty(r.Tests).ID, a.Classes[0]))
		return w.inNewProcess(ctx, a)
	case failure == nil:
		// A library's cache may have kept the mutant's code from running.
		if before == tainted && a.Switched && !r.Hit && slices.ContainsFunc(r.Tests, func(test engine.TestResult) bool { return a.known.trace().reaches(test.ID, a.Site) }) {
			return w.inNewProcess(ctx, a)
		}
	case a.Trace:
		return w.findCold(ctx, a, server, r)
	case a.mutant == nil:
		server.Stop()
	case before == tainted && !r.Recovered && failure.Kind != engine.Clock && failure.Kind != engine.Endless:
		return w.confirm(ctx, a, server, r)
	}
	return r, nil
}

// confirm keeps a failure if the same server passes without the mutant. Otherwise a new one decides.
func (w *trialWorker) confirm(ctx context.Context, a attempt, server *worker.Server, failed *report) (*report, error) {
	if same, err := w.server(ctx, a); err != nil {
		return nil, err
	} else if same == server {
		control := a.withoutMutant()
		if control.Probe = false; len(failed.Tests) > 0 {
			control.Tests, control.Classes = a.group.pick(lo.Map(failed.Tests, func(test engine.TestResult, _ int) string { return test.ID }))
		}
		if r, err := w.inServer(ctx, control); err != nil || !r.failed() {
			return failed, err
		}
		server.Stop()
	}
	return w.inServer(ctx, a)
}

// findCold repeats a trace that failed in a JVM of its own. Tests that pass there, and fail when a server runs them twice, always get one.
func (w *trialWorker) findCold(ctx context.Context, a attempt, server *worker.Server, warm *report) (*report, error) {
	cold, err := w.inNewProcess(ctx, a)
	if err != nil {
		return nil, err
	}
	failures := func(r *report) []string {
		return lo.FilterMap(r.Tests, func(test engine.TestResult, _ int) (string, bool) { return test.ID, test.Status == engine.TestFailed })
	}
	if len(lo.Without(failures(warm), failures(cold)...)) == 0 && (warm.Failure == nil || cold.Failure != nil) {
		return cold, nil
	}
	server.Stop()
	for range 2 {
		if warm, err = w.inServer(ctx, a); err != nil {
			return nil, err
		}
	}
	for _, id := range append(lo.Without(failures(warm), failures(cold)...), lo.Ternary(warm.Failure != nil && cold.Failure == nil, a.Classes, nil)...) {
		a.known.markCold(a.group, id)
	}
	return cold, nil
}

func (w *trialWorker) spec(ctx context.Context, task *build.Task, warm bool) (process.Spec, error) {
	core, platform, err := helpers(ctx, w.project, task)
	if err != nil {
		return process.Spec{}, err
	}
	classPath := helper.ClassPath(append(slices.Clip(task.ClassPath), platform)...)
	options := []string{"-Xbootclasspath/a:" + core, "-classpath", classPath}
	if warm {
		options = append(options[:2], core, "-javaagent:"+core, "-Djava.system.class.loader=cupel.jvm.LibraryLoader", "-Dcupel.class.path="+classPath)
	}
	spec, err := JVM(w.project, task, append(options, wovenOptions...)...)
	spec.Args = append(spec.Args, mainClass, requestFile(w.project))
	return spec, err
}

// server returns nil if none can be kept running.
func (w *trialWorker) server(ctx context.Context, a attempt) (*worker.Server, error) {
	return w.pool.Latest(ctx, a.group.prefix, worker.Started, func(point worker.StartPoint) (*worker.Server, error) {
		spec, err := w.spec(ctx, a.group.task, true)
		if err != nil {
			return nil, err
		}
		start := newRequest(w.project, a.group)
		start.ServeAt = point
		start.ClassFolders = lo.Filter(a.group.task.ClassPath, func(entry string, _ int) bool { _, inside := w.project.Workspace.Relative(entry); return inside })
		if err := start.write(w.project); err != nil {
			return nil, err
		}
		return worker.Start(ctx, "The JVM", spec, worker.Socket)
	})
}

func (w *trialWorker) inServer(ctx context.Context, a attempt) (*report, error) {
	server, err := w.server(ctx, a)
	if err != nil {
		return nil, err
	}
	if server == nil {
		return w.inNewProcess(ctx, a)
	}
	return w.execute(a, func() (*report, error) {
		baseline := a.known.trace().baseline
		result, _, err := server.Run(ctx, baseline.TimeLimit(a.trial, lo.Ternary(w.warmth[server] == unused, worker.NewProcess, worker.Loaded)))
		if err != nil {
			return nil, err
		}
		r, err := w.readReport(a.group, a.request, result)
		if err == nil {
			w.warmth[server] = max(w.warmth[server], lo.Ternary(r.Tainted, tainted, used))
		}
		return r, err
	})
}

func (w *trialWorker) inNewProcess(ctx context.Context, a attempt) (*report, error) {
	spec, err := w.spec(ctx, a.group.task, false)
	if err != nil {
		return nil, err
	}
	baseline := a.known.trace().baseline
	spec.Timeout = baseline.TimeLimit(a.trial, worker.NewProcess)
	return w.execute(a, func() (*report, error) {
		result, err := process.Run(ctx, spec)
		if err != nil {
			return nil, err
		}
		return w.readReport(a.group, a.request, result)
	})
}
