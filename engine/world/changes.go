package world

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// MergeBase returns the commit at which head left a ref, or says how to get it.
func MergeBase(ctx context.Context, dir, ref, head string) (string, error) {
	tip, err := Resolve(ctx, dir, ref)
	if err != nil {
		return "", err
	}
	commit, err := Git(ctx, dir, "merge-base", tip, head)
	if err == nil {
		return commit, nil
	}
	if shallow, _ := Git(ctx, dir, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone does not reach back to the merge base with %s: run `git fetch --unshallow`, "+
			"or check out with the whole history (fetch-depth: 0, GIT_DEPTH: 0)", ref)
	}
	return "", fmt.Errorf("%s has no commit in common with this checkout: %w", ref, err)
}

// Changes tells which lines of a snapshot an older one did not have. It reads a
// file when first asked about it, and is not safe for concurrent use.
type Changes struct {
	before, after *Snapshot
	// gone are the older files that a new one may have been moved from.
	gone  []Entry
	lines map[string][][2]int
}

// Since compares a snapshot with an older one.
func (s *Snapshot) Since(before *Snapshot) *Changes {
	gone := slices.DeleteFunc(slices.Clone(before.Entries), func(entry Entry) bool {
		_, kept := s.Entry(entry.Path)
		return kept || entry.Installed || !entry.Mode.IsRegular()
	})
	return &Changes{before: before, after: s, gone: gone, lines: map[string][][2]int{}}
}

// SinceRef compares a snapshot with the merge base of its checkout and a ref.
func (s *Snapshot) SinceRef(ctx context.Context, ref string) (*Changes, error) {
	head := s.Commit
	if head == "" {
		head = "HEAD"
	}
	commit, err := MergeBase(ctx, s.store.root, ref, head)
	if err != nil {
		return nil, err
	}
	before, err := s.store.CaptureRef(ctx, commit)
	if err != nil {
		return nil, err
	}
	return s.Since(before), nil
}

// Touches reports whether any line from first to last of a file is new.
func (c *Changes) Touches(file string, first, last int) bool {
	return slices.ContainsFunc(c.Lines(file), func(run [2]int) bool { return first <= run[1] && run[0] <= last })
}

// Lines returns the first and last line of each run of new lines in a file.
func (c *Changes) Lines(file string) [][2]int {
	if runs, known := c.lines[file]; known {
		return runs
	}
	entry, _ := c.after.Entry(file)
	if old := c.predecessor(entry); old.Hash != entry.Hash {
		// What can't be read counts as empty, so that a doubt means more lines, not fewer.
		before, _ := c.before.ReadFile(old.Path)
		after, _ := c.after.ReadFile(file)
		c.lines[file] = newLines(string(before), string(after))
	}
	return c.lines[file]
}

// IsNew reports whether the older snapshot had a file under no name.
func (c *Changes) IsNew(file string) bool {
	entry, _ := c.after.Entry(file)
	return c.predecessor(entry).Path == ""
}

// predecessor finds a file under its own path, else a removed one with its content or name.
func (c *Changes) predecessor(entry Entry) Entry {
	if old, found := c.before.Entry(entry.Path); found {
		return old
	}
	for _, same := range []func(Entry) bool{
		func(old Entry) bool { return old.Hash == entry.Hash },
		func(old Entry) bool { return path.Base(old.Path) == path.Base(entry.Path) },
	} {
		if at := slices.IndexFunc(c.gone, same); at >= 0 {
			return c.gone[at]
		}
	}
	return Entry{}
}

func newLines(before, after string) (runs [][2]int) {
	normal := func(text string) string {
		return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
	}
	// Edits that turn the new text into the old one have the new one's offsets.
	after = normal(after)
	line, offset := 1, 0
	for _, edit := range udiff.Lines(after, normal(before)) {
		line, offset = line+strings.Count(after[offset:edit.Start], "\n"), edit.Start
		if count := strings.Count(after[edit.Start:edit.End], "\n"); count > 0 {
			runs = append(runs, [2]int{line, line + count - 1})
		}
	}
	return runs
}
