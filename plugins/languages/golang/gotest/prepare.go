package gotest

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A fastPath is what the workers of one run share.
type fastPath struct {
	plan   *gotool.Plan
	groups []*group
	// mutated has the files with mutants.
	mutated []string
	// first is the workspace in which the test binaries were built, and failure
	// says why they were not.
	first   *builder
	failure *engine.TestRun
	// goroot's bin comes first on the tests' PATH, as under go test.
	goroot string
	// baselines has what the trace found out, by folder.
	baselines sync.Map
}

// A baseline is what a group does without a mutant.
type baseline struct {
	worker.Baseline
	// deep says that the tests need a large stack.
	deep bool
	// clean has the tests that find the program's state as it starts, and leave it so.
	clean map[string]bool
	// divided has the tests that run in parts, and whether those are Ginkgo's.
	divided map[string]bool
	// read has the project's files that the tests open.
	read []string
}

func (f *fastPath) baseline(g *group) *baseline {
	if known, ok := f.baselines.Load(g.Folder); ok {
		return known.(*baseline)
	}
	return &baseline{deep: true}
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	plan, ok := preparation.Weaving.Plan.(*gotool.Plan)
	if !ok {
		return nil, fmt.Errorf("the go runner can't run a program that was woven as %T", preparation.Weaving.Plan)
	}
	first, err := newBuilder(preparation.Suite, plan)
	if err != nil {
		return nil, err
	}
	f := &fastPath{plan: plan, first: first}
	for _, mutant := range preparation.Mutants {
		f.mutated = append(f.mutated, mutant.File)
	}
	f.mutated = slices.Compact(f.mutated)
	for _, listed := range plan.Packages {
		if only := first.OnlyFile; only != "" && path.Dir(only) != listed.Folder {
			continue
		}
		g, err := newGroup(first.Project, listed, first.Workspace.Snapshot.ReadFile)
		if err != nil {
			return nil, err
		}
		f.groups = append(f.groups, g)
	}
	settings, err := first.Settings(ctx, "GOROOT", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	f.goroot, first.goflags = filepath.Clean(settings["GOROOT"]), settings["GOFLAGS"]
	f.failure, err = first.build(ctx, f.groups)
	return &engine.FastPath{Start: f.start, Groups: lo.Map(f.groups, func(g *group, _ int) string { return g.Folder })}, err
}

func (f *fastPath) start(_ context.Context, suite engine.Suite) (engine.Worker, error) {
	own := f.first
	if suite.Workspace.Dir != own.Workspace.Dir {
		other, err := newBuilder(suite, f.plan)
		if err != nil {
			return nil, err
		}
		other.goflags = own.goflags
		own = other
	}
	events, err := os.Create(filepath.Join(own.folder, "events"))
	return &warmWorker{builder: own, shared: f, events: events, credit: map[*group]int{}}, err
}
