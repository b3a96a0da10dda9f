package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/prove/internal/sides"
)

// checkFiles makes the named files paths of the project.
func (p *proof) checkFiles() error {
	for i, file := range p.Files {
		p.Files[i] = path.Clean(filepath.ToSlash(file))
		if _, err := p.call.Project.Stat(file); err != nil || !filepath.IsLocal(file) {
			return &engine.UsageError{Message: fmt.Sprintf("the project has no test file %q", file)}
		}
	}
	return nil
}

// testsOf returns the suites of a test block; without one, those of all the
// policy's test blocks, and what is detected beside them.
func testsOf(call *engine.Call, address string) ([]engine.Test, error) {
	var tests []engine.Test
	for _, block := range call.Policy.Blocks {
		if block.Type == "test" && (address == "" || address == block.Address) {
			more, err := call.Tests(block.Address)
			if err != nil {
				return nil, err
			}
			tests = append(tests, more...)
		}
	}
	if address != "" {
		return tests, nil
	}
	more, err := call.Tests("")
	return append(tests, slices.DeleteFunc(more, func(other engine.Test) bool {
		return slices.ContainsFunc(tests, func(test engine.Test) bool { return test.Runner == other.Runner && test.Dir == other.Dir })
	})...), err
}

func (p *proof) findChange(ctx context.Context) (_ *change, err error) {
	change := &change{plugins: p.call.Plugins, rules: sides.Rules{Plugins: p.call.Plugins, TestSide: p.TestSide, ProductSide: p.ProductSide}}
	if change.after, err = p.call.World(ctx, p.After); err != nil {
		return nil, err
	}
	p.result.After.Source = describeWorld(change.after)
	if change.old, err = p.findOld(ctx, change.after); err != nil {
		return nil, err
	}
	p.result.Before.Source = describeWorld(change.old)
	// What only one world built would pass for the fix.
	if len(change.old.Setup) == 0 {
		change.old.Setup, change.old.SetupTimeout = change.after.Setup, change.after.SetupTimeout
	}
	if err := change.ask(p.Files); err != nil {
		return nil, err
	}
	// A project without suites is reported once the change is known to need one.
	suites, _ := testsOf(p.call, p.Test)
	if err := change.split(ctx, p.call.Root, suites); err != nil {
		return nil, err
	}
	return change, nil
}

func describeWorld(of *engine.World) string {
	switch of.Source {
	case "git":
		return fmt.Sprintf("%s at %.12s", of.Ref, of.Snapshot.Commit)
	case "armed":
		return "what was armed at " + of.Snapshot.Notes[armedAt]
	}
	return "the working tree"
}

// findOld returns the project as it was before the change.
func (p *proof) findOld(ctx context.Context, after *engine.World) (old *engine.World, err error) {
	old = &engine.World{Snapshot: after.Snapshot}
	if p.Before != "" {
		if old, err = p.call.World(ctx, p.Before); err != nil {
			return nil, err
		}
	}
	base := cmp.Or(p.Base, old.Ref)
	if base == "" && p.Before != "" {
		return old, nil
	}
	if base == "" {
		armed, err := p.call.Store.Load(world.Armed)
		if !errors.Is(err, fs.ErrNotExist) {
			return &engine.World{Snapshot: armed, Source: "armed"}, err
		}
		if p.call.Run.BaseRef == "" {
			return nil, errors.New("nothing is armed in this checkout: run `cupel arm` before the fix, or give --base REF")
		}
		base = p.remoteOrLocal(ctx, p.call.Run.BaseRef)
	}
	reusesInstalled := slices.ContainsFunc(old.Snapshot.Entries, isInstalled)
	if old.Snapshot, err = branchPoint(ctx, p.call.Session, base, after); err != nil {
		return nil, err
	}
	if !reusesInstalled && len(old.Setup) > 0 {
		old.Snapshot = old.Snapshot.Overlay(&world.Snapshot{}, isInstalled)
	}
	old.Source, old.Ref = "git", "the merge base with "+base
	return old, nil
}

func isInstalled(entry world.Entry) bool { return entry.Installed }

// remoteOrLocal prefers origin's branch: a CI checkout has no other, and a local one may be stale.
func (p *proof) remoteOrLocal(ctx context.Context, branch string) string {
	if _, err := world.Resolve(ctx, p.call.Root, "origin/"+branch); err == nil {
		return "origin/" + branch
	}
	return branch
}
