package prove

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// branchPoint returns the after world with all that changed since its merge base
// with a ref undone. What git ignores is the same on both sides: a before world
// that lacked a generated file would fail for that alone.
func branchPoint(ctx context.Context, session *engine.Session, ref string, after *engine.World) (*world.Snapshot, error) {
	commit, err := world.MergeBase(ctx, session.Root, ref, cmp.Or(after.Snapshot.Commit, "HEAD"))
	if err != nil {
		return nil, err
	}
	base, err := session.Store.CaptureRef(ctx, commit)
	if err != nil {
		return nil, err
	}
	diff := []string{"diff-index", commit}
	if after.Snapshot.Commit != "" {
		diff = []string{"diff-tree", "-r", commit, after.Snapshot.Commit}
	}
	tracked, err := gitPaths(ctx, session.Root, append(diff, "--name-only", "--relative", "--no-renames")...)
	if err != nil {
		return nil, err
	}
	untracked, err := gitPaths(ctx, session.Root, "ls-files", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	changed := slices.Concat(
		slices.DeleteFunc(base.Changed(after.Snapshot, false), func(file string) bool { return !tracked(file) && !untracked(file) }),
		slices.DeleteFunc(base.Changed(after.Snapshot, true), func(file string) bool { return !tracked(file) }),
	)
	old := overlay(after.Snapshot, base, changed)
	old.Commit = commit
	return old, nil
}

// gitPaths runs a command that lists paths, and returns a test for being one of
// them or, as in a submodule, below one.
func gitPaths(ctx context.Context, dir string, args ...string) (func(string) bool, error) {
	listing, err := world.Git(ctx, dir, slices.Concat([]string{"-c", "core.fsmonitor=false"}, args, []string{"-z", "--"})...)
	listed := map[string]bool{}
	for name := range strings.SplitSeq(listing, "\x00") {
		listed[strings.TrimSuffix(name, "/")] = true
	}
	return func(file string) bool {
		for file != "." && !listed[file] {
			file = path.Dir(file)
		}
		return file != "."
	}, err
}
