package gotest

import (
	"context"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
)

// trace runs a group without a mutant, and finds out which mutants each test reaches.
func (w *worker) trace(ctx context.Context, g *group, names []string, trial engine.Trial) (*engine.TestRun, error) {
	known := &baseline{clean: map[string]bool{}}
	var crashed []engine.TestResult
	for j := (job{group: g, names: names}); ; {
		log, result, err := w.traceOnce(ctx, j, known, trial)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(result.Tests, endsProcess); i >= 0 && !trial.FailFast && !slices.Contains(j.finished, result.Tests[i].Name) {
			// The tests after it did not run, so the group runs again without it.
			crashed, j.finished = append(crashed, result.Tests[i]), append(j.finished, result.Tests[i].Name)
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
		}
		result.Tests, result.Entered = append(result.Tests, crashed...), w.entered(log)
		result.Startup, known.startupSteps = map[string][]int{g.Folder: w.mutantsAt(log.outside.sites)}, log.outside.steps
		if len(names) == 0 {
			result.Read = map[string][]string{g.Folder: known.read}
			w.shared.baselines.Store(g.Folder, known)
		}
		return result, nil
	}
}

func endsProcess(test engine.TestResult) bool {
	return test.Failure != nil && test.Failure.Kind == engine.Crash
}

// traceOnce also finds out whether the tests make do with a shallow stack.
func (w *worker) traceOnce(ctx context.Context, j job, known *baseline, trial engine.Trial) (*trialLog, *engine.TestRun, error) {
	orders := "trace\n"
	if len(j.names) == 0 && w.canHashState(j.group) {
		orders += "probe\n"
	}
	if len(j.names) == 0 && !known.deep {
		orders += fmt.Sprintf("stack %d\n", shallowStack)
	}
	read := func() []string { return nil }
	if len(j.names) == 0 {
		j.logsOpens, read = true, w.watchReading(j.group)
	}
	log, ended, err := w.execute(ctx, j, orders, trial)
	known.read = append(known.read, read()...)
	if err != nil {
		return nil, nil, err
	}
	if len(j.names) == 0 && !known.deep && ended.ExitCode != 0 && !ended.TimedOut {
		// A child's overflow need not show in the output, so any failure gets a second run.
		known.deep = true
		if _, err := w.Workspace.Reset(); err != nil {
			return nil, nil, err
		}
		return w.traceOnce(ctx, j, known, trial)
	}
	return log, log.conclude(place{w.Project, j.group}, ended), nil
}

// separate shares out the work that was done while tests overlapped, by running
// each of them alone. What none of them does alone is put down to all.
func (w *worker) separate(ctx context.Context, g *group, log *trialLog, trial engine.Trial) error {
	unexplained := map[int]bool{}
	for _, site := range log.shared.sites {
		unexplained[site] = true
	}
	overlapped := slices.DeleteFunc(slices.Clone(log.tests), func(test *loggedTest) bool { return !test.overlapped })
	for _, test := range overlapped {
		if _, err := w.Workspace.Reset(); err != nil {
			return err
		}
		alone, ended, err := w.execute(ctx, job{group: g, names: []string{test.name}}, "trace\n", trial)
		if err != nil {
			return err
		}
		own := alone.byName[test.name]
		if own == nil || ended.ExitCode != 0 {
			test.sites, test.steps = slices.Concat(test.sites, log.shared.sites), test.steps+log.shared.steps
			continue
		}
		test.sites, test.steps, test.duration = slices.Concat(test.sites, own.sites), test.steps+own.steps, own.duration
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
func (w *worker) mutantsAt(sites []int) []int {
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
func (w *worker) entered(log *trialLog) []int {
	sites := slices.Concat(log.outside.sites, log.shared.sites)
	for _, test := range log.tests {
		sites = append(sites, test.sites...)
	}
	return w.mutantsAt(slices.DeleteFunc(sites, func(site int) bool { return site < w.plan.FirstBody }))
}
