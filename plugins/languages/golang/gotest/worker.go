package gotest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

const (
	// A loop is endless once it has taken stepFactor times the steps that it takes
	// without a mutant, and then either hardSteps more, or softSteps more and a
	// spell of processor time, which ends loops with costly bodies.
	stepFactor = 50
	softSteps  = 100_000
	hardSteps  = 10_000_000
	// Tests that make do with a stack of shallowStack get mutantStack, and not
	// Go's gigabyte, which endless recursion takes seconds to fill.
	shallowStack = 2 << 20
	mutantStack  = 32 << 20
)

// A worker runs trials in the test binaries of one workspace.
type worker struct {
	*bench
	shared      *fastPath
	orders, log *os.File

	// lifetime ends the residents.
	lifetime  context.Context
	residents map[*group]*resident
	buffer    [32 << 10]byte
}

func newWorker(ctx context.Context, shared *fastPath, own *bench) (*worker, error) {
	orders, ordersErr := os.Create(filepath.Join(own.folder, "orders"))
	log, logErr := os.Create(filepath.Join(own.folder, "log"))
	return &worker{bench: own, shared: shared, orders: orders, log: log, lifetime: ctx, residents: map[*group]*resident{}}, errors.Join(ordersErr, logErr)
}

func (w *worker) Close() error {
	w.stopResidents()
	return errors.Join(w.orders.Close(), w.log.Close())
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if w.shared.failure != nil {
		return w.shared.failure, nil
	}
	groups, names, err := w.resolve(trial.Tests)
	if err != nil {
		return nil, err
	}
	if trial.Whole {
		names = nil
	}
	whole := &engine.TestRun{Startup: map[string][]int{}, Read: map[string][]string{}, Contained: trial.Probe, Followed: trial.Follow}
	var output tail
	for _, g := range groups {
		run := w.try
		if trial.Trace {
			run = w.trace
		}
		part, err := run(ctx, g, names, trial)
		if err != nil {
			return nil, err
		}
		whole.Tests, whole.Ran, whole.Contained = append(whole.Tests, part.Tests...), whole.Ran+part.Ran, whole.Contained && part.Contained
		whole.Startup[g.Folder], whole.Entered = part.Startup[g.Folder], append(whole.Entered, part.Entered...)
		maps.Copy(whole.Read, part.Read)
		if whole.Failure == nil {
			whole.Failure = part.Failure
		}
		if _, failure := part.FirstFailure(); failure != nil {
			if output.add(part.Output); trial.FailFast {
				break
			}
		}
	}
	whole.Output, whole.Note = output.String(), w.note
	return whole, nil
}

// resolve returns the group and the names of some tests, or all groups.
func (w *worker) resolve(ids []string) (groups []*group, names []string, err error) {
	if len(ids) == 0 {
		return w.shared.groups, nil, nil
	}
	folder, _ := splitID(ids[0])
	i := slices.IndexFunc(w.shared.groups, func(g *group) bool { return g.Folder == folder })
	for _, id := range ids {
		name, ours := strings.CutPrefix(id, folder+":")
		if i < 0 || !ours || w.shared.groups[i].declared[name].Name == "" {
			return nil, nil, fmt.Errorf("no test of %s has the ID %q", folder, id)
		}
		names = append(names, name)
	}
	return w.shared.groups[i : i+1], names, nil
}

// try runs some tests of a group, or all of them, with the trial's mutant on.
func (w *worker) try(ctx context.Context, g *group, names []string, trial engine.Trial) (*engine.TestRun, error) {
	known := w.shared.baseline(g)
	var orders strings.Builder
	for _, on := range w.plan.Switches[trial.Mutant] {
		fmt.Fprintf(&orders, "site %d %d %q\n", on.Site, on.Variant, on.Value)
	}
	expected := stepFactor * (trial.Steps + known.startupSteps)
	if trial.Mutant != 0 {
		fmt.Fprintf(&orders, "steps %d %d\n", expected+softSteps, expected+hardSteps)
	}
	if !known.deep {
		fmt.Fprintf(&orders, "stack %d\n", mutantStack)
	}
	if trial.Follow {
		fmt.Fprintf(&orders, "follow %d\n", w.plan.FirstBody)
	}
	probes := trial.Probe && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !known.clean[name] })
	if probes {
		orders.WriteString("probe\n")
	}
	log, ended, err := w.execute(ctx, job{group: g, names: names}, orders.String(), trial)
	if err != nil {
		return nil, err
	}
	result := log.conclude(place{w.Project, g}, ended)
	result.Entered = w.entered(log)
	if _, failure := result.FirstFailure(); failure == nil {
		if missing := slices.IndexFunc(names, func(name string) bool { return log.byName[name] == nil }); missing >= 0 || len(trial.Tests) > 0 && result.Ran == 0 {
			return nil, fmt.Errorf("%s passed, but did not run all the tests that it was asked for", g.ImportPath)
		}
		result.Contained = probes && log.isClean() && isEmpty(w.Workspace.Temp)
	}
	return result, nil
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}
