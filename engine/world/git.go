package world

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine/process"
)

// Git runs a git command that only reads, in a folder, and returns its output
// without the last line end.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	return git(ctx, dir, nil, args...)
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	// Even commands that read would refresh the index, or fetch what a partial clone lacks.
	quiet := []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0"}
	output, err := process.Output(ctx, process.Spec{
		Args: append([]string{"git"}, args...), Dir: dir, Env: slices.Concat(os.Environ(), quiet, env),
	})
	return strings.TrimSuffix(string(output), "\n"), err
}

// CaptureRef takes a snapshot of the files that git has at a ref. It has no
// installed dependencies unless they are committed.
func (s *Store) CaptureRef(ctx context.Context, ref string) (*Snapshot, error) {
	commit, err := Resolve(ctx, s.root, ref)
	if err != nil {
		return nil, err
	}
	cached := filepath.Join(s.Dir, "refs", commit)
	snapshot, err := s.loadSnapshot(cached)
	if err == nil && !slices.ContainsFunc(snapshot.Entries, func(e Entry) bool { return e.Mode.IsRegular() && !s.intact(e) }) {
		return snapshot, nil
	}

	// Among the objects, pruning clears what a killed run leaves.
	scratch, err := os.MkdirTemp(filepath.Join(s.Dir, "objects"), temporary)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tree := filepath.Join(scratch, "tree")
	if err := export(ctx, s.root, commit, tree, scratch); err != nil {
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
	case err != nil:
		return "", fmt.Errorf("the ref %q needs a git repository: %w", ref, err)
	case shallow == "true":
		return "", fmt.Errorf("this shallow clone has no ref %q: fetch it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or check out with the whole history (fetch-depth: 0, GIT_DEPTH: 0)", ref)
	}
	return "", fmt.Errorf("git has no ref %q: check its name, or fetch it with `git fetch origin`", ref)
}

// export writes what a commit has of the folder dir, through an index of its
// own, so that line ends and filters are as in a checkout.
func export(ctx context.Context, dir, commit, destination, scratch string) error {
	where, err := Git(ctx, dir, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return err
	}
	top, prefix, _ := strings.Cut(where, "\n")
	index, err := os.MkdirTemp(scratch, "index")
	if err != nil {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(index, "index")}
	for _, args := range [][]string{
		{"read-tree", commit + ":" + prefix},
		{"checkout-index", "--all", "--force", "--prefix=" + filepath.ToSlash(destination) + "/"},
	} {
		plain := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + index}
		if _, err := git(ctx, top, env, append(plain, args...)...); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(destination, 0o755); err != nil {
		return err
	}
	return exportSubmodules(ctx, dir, commit, destination, scratch)
}

// exportSubmodules fills in each submodule that is checked out in the working tree.
func exportSubmodules(ctx context.Context, dir, commit, destination, scratch string) error {
	listing, err := Git(ctx, dir, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		rest, isSubmodule := strings.CutPrefix(line, "160000 commit ")
		if !isSubmodule {
			continue
		}
		pinned, name, _ := strings.Cut(rest, "\t")
		if _, err := os.Stat(filepath.Join(dir, name, ".git")); err != nil {
			continue
		}
		if err := export(ctx, filepath.Join(dir, name), pinned, filepath.Join(destination, name), scratch); err != nil {
			return fmt.Errorf("the submodule %s: %w", name, err)
		}
	}
	return nil
}
