package gotest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
)

const (
	// A loop is endless past its budget with spareSteps. One with a costly body is so
	// sooner: past that with softSpareSteps, and then a spell of processor time.
	spareSteps     = 10_000_000
	softSpareSteps = 12_288
	// Tests that make do with a stack of shallowStack get mutantStack, and not
	// Go's gigabyte, which endless recursion takes seconds to fill.
	shallowStack = 2 << 20
	mutantStack  = 32 << 20
)

// A warmWorker runs trials in the test binaries of one workspace.
type warmWorker struct {
	*builder
	shared  *fastPath
	events  *os.File
	servers worker.Pool
	// credit has, by group, the starts that its server has earned, less those that it has taken.
	credit map[*group]int
}

func (w *warmWorker) Close() error {
	w.servers.Close()
	return w.events.Close()
}

func (w *warmWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if w.shared.failure != nil {
		return new(*w.shared.failure), nil
	}
	groups, names, err := w.resolve(trial.Tests, trial.Group)
	if err != nil {
		return nil, err
	}
	if trial.Whole {
		names = nil
	}
	whole := &engine.TestRun{Startup: map[string][]int{}, Read: map[string][]string{}, Contained: trial.Probe, Followed: trial.Follow}
	var output process.Window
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
			keep(&output, part.Output)
			if trial.FailFast {
				break
			}
		}
	}
	whole.Output, whole.Note = output.String(), cmp.Or(w.servers.Note, w.note)
	return whole, nil
}

// resolve returns the group and the names of some tests, or else the one group, or all.
func (w *warmWorker) resolve(ids []string, only string) (groups []*group, names []string, err error) {
	if len(ids) == 0 {
		return lo.Filter(w.shared.groups, func(g *group, _ int) bool { return only == "" || g.Folder == only }), nil, nil
	}
	folder, _ := splitID(ids[0])
	i := slices.IndexFunc(w.shared.groups, func(g *group) bool { return g.Folder == folder })
	for _, id := range ids {
		name, ours := strings.CutPrefix(id, folder+":")
		if i < 0 || !ours || w.shared.groups[i].declared[topLevel(name)].Name == "" {
			return nil, nil, fmt.Errorf("no test of %s has the ID %q", folder, id)
		}
		names = append(names, name)
	}
	return w.shared.groups[i : i+1], names, nil
}

// try runs some tests of a group, or all of them, with the trial's mutant on.
func (w *warmWorker) try(ctx context.Context, g *group, names []string, trial engine.Trial) (*engine.TestRun, error) {
	known := w.shared.baseline(g)
	asked := request{Request: known.Request(trial, spareSteps), groupRun: groupRun{group: g, names: names}}
	asked.Probe = trial.Probe && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !known.clean[name] })
	if !known.deep {
		asked.stack = mutantStack
	}
	log, ended, err := w.execute(ctx, asked, trial)
	if err != nil {
		return nil, err
	}
	result := log.conclude(failureReader{w.Project, g}, ended)
	result.Entered = w.entered(log)
	w.split(result, log, known.divided)
	if _, failure := result.FirstFailure(); failure == nil {
		if ran := lo.Map(result.Tests, func(test engine.TestResult, _ int) string { return test.Name }); !lo.Every(ran, names) || len(trial.Tests) > 0 && result.Ran == 0 {
			return nil, fmt.Errorf("%s passed, but did not run all the tests that it was asked for", g.ImportPath)
		}
		result.Contained = asked.Probe && log.isClean() && isEmpty(w.Workspace.Temp)
	}
	return result, nil
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}
