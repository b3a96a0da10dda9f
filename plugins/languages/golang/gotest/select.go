package gotest

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A groupRun is what is left to run of one group.
type groupRun struct {
	*group
	// names is empty for all tests.
	names []string
	// finished has the tests that ended before a crash took the process down.
	finished []string
}

// selectRuns returns a run for each package that has selected tests.
func selectRuns(ctx context.Context, project *gotool.Project, selection engine.Selection) ([]groupRun, error) {
	var runs []groupRun
	for _, target := range project.Targets {
		packages, err := project.List(ctx, target, append([]string{"-find"}, target.Patterns...)...)
		if err != nil {
			return nil, err
		}
		for _, listed := range packages {
			if listed.Error != nil && listed.Dir == "" {
				return nil, fmt.Errorf("go list %s: %s", listed.ImportPath, listed.Error.Err)
			}
			if listed.Folder == "" || len(listed.TestFiles()) == 0 && listed.Error == nil {
				continue
			}
			g, err := newGroup(project, listed, fromWorkspace(project))
			if err != nil {
				return nil, err
			}
			if names, ok := g.pick(selection); ok {
				runs = append(runs, groupRun{group: g, names: names})
			}
		}
	}
	return runs, nil
}

// pick returns the names of the selected tests, and whether the group is to run.
func (g *group) pick(selection engine.Selection) (names []string, ok bool) {
	switch {
	case len(selection.IDs) > 0:
		for _, id := range selection.IDs {
			if name, ours := strings.CutPrefix(id, g.id("")); ours {
				names = append(names, name)
			}
		}
		return names, len(names) > 0
	case len(selection.Files) > 0:
		for name, test := range g.declared {
			if slices.Contains(selection.Files, test.File) {
				names = append(names, name)
			}
		}
		if len(names) == 0 {
			// No test has this name, but a file that does not compile still shows.
			return []string{"-"}, slices.ContainsFunc(selection.Files, func(file string) bool { return path.Dir(file) == g.Folder })
		}
		slices.Sort(names)
		return names, true
	}
	return nil, true
}
