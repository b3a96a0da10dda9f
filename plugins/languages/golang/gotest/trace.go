package gotest

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// trace runs a group without a mutant, and finds out which mutants each test reaches.
func (w *warmWorker) trace(ctx context.Context, g *group, names []string, trial engine.Trial) (*engine.TestRun, error) {
	known := &baseline{clean: map[string]bool{}}
	var crashed []engine.TestResult
	for r := (groupRun{group: g, names: names}); ; {
		log, result, err := w.traceOnce(ctx, r, known, trial)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(result.Tests, endsProcess); i >= 0 && !trial.FailFast && !slices.Contains(r.finished, result.Tests[i].Name) {
			// The tests after it did not run, so the group runs again without it.
			crashed, r.finished = append(crashed, result.Tests[i]), append(r.finished, result.Tests[i].Name)
			continue
		}
		if result.Failure == nil {
			if err := w.separate(ctx, g, log, trial); err != nil {
				return nil, err
			}
		}
		for i := range result.Tests {
			test := &result.Tests[i]
			logged := log.byName[test.Name]
			test.Reached, test.Steps, test.Duration, known.clean[test.Name] = w.mutantsAt(logged.sites), logged.steps, logged.duration, logged.clean
			test.Assigns = lo.Compact(logged.assigns)
		}
		result.Tests, result.Entered = append(result.Tests, crashed...), w.entered(log)
		result.Startup = map[string][]int{g.Folder: w.mutantsAt(log.outside.sites)}
		if known.divided = w.shared.baseline(g).divided; known.divided == nil {
			known.divided = log.divided()
		}
		w.split(result, log, known.divided)
		if len(names) == 0 {
			result.Read = map[string][]string{g.Folder: known.read}
			known.Baseline = worker.NewBaseline(result.Tests, known.Duration, log.outside.steps)
			w.shared.baselines.Store(g.Folder, known)
		}
		return result, nil
	}
}

func endsProcess(test engine.TestResult) bool {
	return test.Failure != nil && test.Failure.Kind == engine.Crash
}

// traceOnce also finds out whether the tests make do with a shallow stack.
func (w *warmWorker) traceOnce(ctx context.Context, r groupRun, known *baseline, trial engine.Trial) (*eventLog, *engine.TestRun, error) {
	asked := request{Request: worker.Request{Trace: true, FailFast: trial.FailFast}, groupRun: r}
	read := func() []string { return nil }
	if len(r.names) == 0 {
		asked.Probe, asked.logsOpens, read = w.canReadState(r.group), true, w.watchReading(r.group)
		if !known.deep {
			asked.stack = shallowStack
		}
	}
	log, ended, err := w.execute(ctx, asked, trial)
	known.read, known.Duration = append(known.read, read()...), ended.Duration
	if err != nil {
		return nil, nil, err
	}
	if asked.stack > 0 && ended.ExitCode != 0 && !ended.TimedOut {
		// A child's overflow need not show in the output, so any failure gets a second run.
		known.deep = true
		if _, err := w.Workspace.Reset(); err != nil {
			return nil, nil, err
		}
		return w.traceOnce(ctx, r, known, trial)
	}
	return log, log.conclude(failureReader{w.Project, r.group}, ended), nil
}

// separate shares out the work that was done while tests overlapped, by running
// each of them alone. What none of them does alone is put down to all.
func (w *warmWorker) separate(ctx context.Context, g *group, log *eventLog, trial engine.Trial) error {
	unexplained := map[int]bool{}
	for _, site := range log.shared.sites {
		unexplained[site] = true
	}
	overlapped := slices.DeleteFunc(slices.Clone(log.tests), func(test *loggedTest) bool { return !test.overlapped })
	for _, test := range overlapped {
		if _, err := w.Workspace.Reset(); err != nil {
			return err
		}
		asked := request{Request: worker.Request{Trace: true}, groupRun: groupRun{group: g, names: []string{test.name}}}
		alone, ended, err := w.execute(ctx, asked, trial)
		if err != nil {
			return err
		}
		own := alone.byName[test.name]
		if own == nil || ended.ExitCode != 0 {
			test.sites, test.steps, test.parts.tangled = slices.Concat(test.sites, log.shared.sites), test.steps+log.shared.steps, true
			continue
		}
		test.sites, test.steps, test.duration = slices.Concat(test.sites, own.sites), test.steps+own.steps, own.duration
		test.parts = own.parts
		for _, site := range own.sites {
			delete(unexplained, site)
		}
	}
	for _, test := range overlapped {
		for site := range unexplained {
			test.sites = append(test.sites, site)
		}
	}
	return nil
}

// mutantsAt returns the sorted numbers of the mutants that change some sites.
func (w *warmWorker) mutantsAt(sites []int) []int {
	var mutants []int
	for _, site := range sites {
		if site < len(w.plan.Sites) {
			mutants = append(mutants, w.plan.Sites[site]...)
		}
	}
	slices.Sort(mutants)
	return slices.Compact(mutants)
}

// entered returns the marks of the functions that ran.
func (w *warmWorker) entered(log *eventLog) []int {
	sites := slices.Concat(log.outside.sites, log.shared.sites)
	for _, test := range log.tests {
		sites = append(sites, test.sites...)
	}
	return w.mutantsAt(slices.DeleteFunc(sites, func(site int) bool { return site < w.plan.FirstBody }))
}
