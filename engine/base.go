package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/engine/world"
)

// Base returns a world as it was at its merge base with a ref. What git does not keep is
// as in the world itself: installed dependencies, and ignored files such as local settings.
func (s *Session) Base(ctx context.Context, head *World, ref string) (*World, error) {
	commit, err := world.MergeBase(ctx, s.Root, ref, cmp.Or(head.Snapshot.Commit, "HEAD"))
	if err != nil {
		return nil, err
	}
	committed, err := s.snapshot(ctx, worldSettings{Source: "git", Ref: commit})
	if err != nil {
		return nil, err
	}
	isIgnored, err := s.ignoredByGit(ctx)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, file := range head.Snapshot.Changed(committed, false) {
		_, wasCommitted := committed.Entry(file)
		changed[file] = !head.excludes(file) && (wasCommitted || !isIgnored(file))
	}
	base := *head
	base.Source, base.Ref = "git", commit
	isChanged := func(entry world.Entry) bool { return changed[entry.Path] }
	base.Snapshot = head.Snapshot.Overlay(committed, isChanged)
	base.Snapshot.Commit = commit
	// Build output among the ignored files was made from the newer code, and must look stale.
	base.Snapshot, err = base.Snapshot.Touch(isChanged)
	return &base, err
}

func (s *Session) ignoredByGit(ctx context.Context) (func(file string) bool, error) {
	listing, err := world.Git(ctx, s.Root, "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(listing, "\x00") {
		ignored[strings.TrimSuffix(name, "/")] = true
	}
	return func(file string) bool { return anyPrefix(file, func(path string) bool { return ignored[path] }) }, err
}

func (w *World) excludes(file string) bool {
	for _, pattern := range w.exclude {
		if anyPrefix(file, func(path string) bool { return doublestar.MatchUnvalidated(pattern, path) }) {
			return true
		}
	}
	return false
}

// anyPrefix reports whether a file, or a folder above it, passes a check.
func anyPrefix(file string, check func(path string) bool) bool {
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if check(file[:end]) {
			return true
		}
	}
	return false
}
