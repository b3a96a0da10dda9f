package gotest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// trace runs a group without a mutant, and finds out which mutants each test reaches.
func (w *worker) trace(ctx context.Context, g *group, names []string, trial engine.Trial) (*engine.TestRun, error) {
	known := &baseline{clean: map[string]bool{}}
	orders := "trace\n"
	// The race detector would object to the harness reading what a finished goroutine wrote.
	if !w.plan.Unwatched[g.Folder] && !strings.Contains(strings.Join(w.Command.Build, " ")+w.goflags, "-race") {
		orders += "probe\n"
	}
	log, ended, err := w.execute(ctx, g, names, fmt.Sprintf("%sstack %d\n", orders, shallowStack), trial.FailFast, trial.Timeout)
	if known.deep = err == nil && ended.ExitCode != 0 && !ended.TimedOut; known.deep {
		// A child's overflow need not show in the output, so any failure gets a second run.
		if _, err := w.Workspace.Reset(); err != nil {
			return nil, err
		}
		log, ended, err = w.execute(ctx, g, names, orders, trial.FailFast, trial.Timeout)
	}
	if err != nil {
		return nil, err
	}
	result := log.conclude(place{w.Project, g}, ended)
	if _, failure := result.FirstFailure(); failure == nil {
		if err := w.separate(ctx, g, log, trial); err != nil {
			return nil, err
		}
	}
	for i := range result.Tests {
		test := &result.Tests[i]
		logged := log.byName[test.Name]
		test.Reached, test.Steps, test.Duration, known.clean[test.Name] = w.mutantsAt(logged.sites), logged.steps, logged.duration, logged.clean
	}
	result.Startup, known.startupSteps = map[string][]int{g.Folder: w.mutantsAt(log.outside.sites)}, log.outside.steps
	if len(names) == 0 {
		w.shared.baselines.Store(g.Folder, known)
	}
	return result, nil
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
		alone, ended, err := w.execute(ctx, g, []string{test.name}, "trace\n", true, trial.Timeout)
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
