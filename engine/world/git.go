package world

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine/process"
)

// ErrRefused is in the error of a git that does not trust the repository's owner.
var ErrRefused = errors.New("git refuses this repository")

const wholeClone = "check out without a filter, or run `git fetch --refetch --no-filter`"

// Git runs a git command that only reads, in a folder, and returns its output
// without the last line end.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	output, err := git(ctx, dir, nil, args...)
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "safe.directory"):
		err = fmt.Errorf("%w: %w", ErrRefused, err)
	case strings.Contains(err.Error(), "lazy fetching disabled"):
		err = fmt.Errorf("this partial clone lacks what git needs: %s: %w", wholeClone, err)
	}
	return output, err
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	output, err := process.Output(ctx, process.Spec{Args: append([]string{"git"}, args...), Dir: dir, Env: gitEnviron(env...)})
	return strings.TrimSuffix(string(output), "\n"), err
}

func gitEnviron(more ...string) []string {
	// Even commands that read would refresh the index, or fetch what a partial clone lacks.
	return slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0"}, more)
}

// Locate returns the top of the repository around a folder, and the folder's
// path there, which is empty or ends in a slash.
func Locate(ctx context.Context, dir string) (top, prefix string, err error) {
	where, err := Git(ctx, dir, "rev-parse", "--show-toplevel", "--show-prefix")
	top, prefix, _ = strings.Cut(where, "\n")
	return top, prefix, err
}

// gitPath asks rev-parse for a path, and makes it absolute.
func gitPath(ctx context.Context, dir string, args ...string) (string, error) {
	path, err := Git(ctx, dir, append([]string{"rev-parse"}, args...)...)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return path, err
}

func isPartial(ctx context.Context, dir string) bool {
	_, err := Git(ctx, dir, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}

// CaptureRef takes a snapshot of the files that git has at a ref. It has no
// installed dependencies unless they are committed.
func (s *Store) CaptureRef(ctx context.Context, ref string) (*Snapshot, error) {
	commit, err := Resolve(ctx, s.root, ref)
	if err != nil {
		return nil, err
	}
	scratch, err := s.makeScratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	snapshot, err := s.captureCommit(ctx, commit, scratch)
	if err != nil {
		return nil, err
	}
	// What is cached has pointers, since the working tree may get or lose its LFS content.
	return snapshot, s.withLFS(ctx, snapshot, scratch)
}

func (s *Store) captureCommit(ctx context.Context, commit, scratch string) (*Snapshot, error) {
	cached := filepath.Join(s.Dir, "refs", commit)
	snapshot, err := s.loadSnapshot(cached)
	if err == nil && !slices.ContainsFunc(snapshot.Entries, func(e Entry) bool { return e.Mode.IsRegular() && !s.intact(e) }) {
		return snapshot, nil
	}
	tree := filepath.Join(scratch, "tree")
	if err := exportTo(ctx, s.root, commit, tree, scratch); err != nil {
		return nil, err
	}
	if snapshot, err = (&scanner{store: s, root: tree}).scan(ctx); err != nil {
		return nil, err
	}
	snapshot.Commit = commit
	return snapshot, save(cached, savedSnapshot{snapshotFormat, *snapshot})
}

// Resolve returns the commit that a ref names, or says how to get it.
func Resolve(ctx context.Context, dir, ref string) (string, error) {
	commit, err := Git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err == nil {
		return commit, nil
	}
	shallow, err := Git(ctx, dir, "rev-parse", "--is-shallow-repository")
	switch {
	case errors.Is(err, ErrRefused):
		return "", err
	case err != nil:
		return "", fmt.Errorf("the ref %q needs a git repository: %w", ref, err)
	case shallow == "true":
		return "", fmt.Errorf("this shallow clone has no ref %q: fetch it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or check out with the whole history (fetch-depth: 0, GIT_DEPTH: 0)", ref)
	}
	return "", fmt.Errorf("git has no ref %q: check its name, or fetch it with `git fetch origin`", ref)
}
