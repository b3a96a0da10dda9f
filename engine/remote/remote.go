// Package remote reads and writes other git repositories through a scratch one, with the user's git and its credentials.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/process"
)

const timeout = 2 * time.Minute

// A Repository is a remote with a scratch repository of its object format, in which it is "origin".
type Repository struct {
	// Refs has the commit of each ref as of the last List, by its full name.
	Refs map[string]string

	address, dir, scratch string
	env                   []string
}

// Open lists a repository's refs. An address that is a relative path starts at dir. The
// scratch repository is made in folder, and Close removes it. env is added to git's.
func Open(ctx context.Context, address, dir, folder string, env ...string) (*Repository, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("can't use the cache (CUPEL_CACHE_DIR names another folder): %w", err)
	}
	scratch, err := os.MkdirTemp(folder, "fetch")
	if err != nil {
		return nil, err
	}
	// In a git hook these would lead into the user's repository.
	own := process.Without(os.Environ(), "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_DEFAULT_HASH")
	r := &Repository{address: address, dir: dir, scratch: scratch, env: slices.Concat(own, env, []string{"GIT_DIR=" + scratch, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"})}
	if err = r.start(ctx, "sha1"); err == nil {
		err = r.List(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Repository) start(ctx context.Context, format string) error {
	if err := os.RemoveAll(r.scratch); err != nil {
		return err
	}
	if _, err := r.Git(ctx, nil, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return err
	}
	_, err := r.Git(ctx, nil, "config", "--", "remote.origin.url", r.address)
	return err
}

// UseSHA256 starts the scratch repository anew in that format. List does so by itself, unless the remote is empty.
func (r *Repository) UseSHA256(ctx context.Context) error {
	if format, err := r.Git(ctx, nil, "rev-parse", "--show-object-format"); err != nil || strings.TrimSpace(format) == "sha256" {
		return err
	}
	return r.start(ctx, "sha256")
}

// List reads the refs again.
func (r *Repository) List(ctx context.Context) error {
	listing, err := r.Git(ctx, nil, "ls-remote", "origin")
	if err != nil {
		return err
	}
	r.Refs = map[string]string{}
	for line := range strings.Lines(listing) {
		// An annotated tag is followed by its commit.
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		r.Refs[strings.TrimSuffix(name, "^{}")] = id
	}
	if strings.IndexByte(listing, '\t') == 64 {
		return r.UseSHA256(ctx)
	}
	return nil
}

// Fetch gets one commit without its history, and returns its id. The flags are git fetch's.
func (r *Repository) Fetch(ctx context.Context, ref string, flags ...string) (string, error) {
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-auto-gc"}
	_, err := r.Git(ctx, nil, slices.Concat(fetch, flags, []string{"--depth=1", "--", "origin", ref})...)
	wanted := "FETCH_HEAD"
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "shallow") && strings.Contains(err.Error(), "support"):
		_, err = r.Git(ctx, nil, append(fetch, "--", "origin", ref)...)
	case strings.Contains(err.Error(), "unadvertised object"):
		// This server hands out a commit only with a branch or a tag that has it.
		wanted = ref
		_, err = r.Git(ctx, nil, append(fetch, "--", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")...)
	}
	if err != nil {
		return "", err
	}
	commit, err := r.Git(ctx, nil, "rev-parse", "--verify", "--end-of-options", wanted+"^{commit}")
	return strings.TrimSpace(commit), err
}

// Git runs a command in the scratch repository, and returns what it printed.
func (r *Repository) Git(ctx context.Context, input io.Reader, args ...string) (string, error) {
	output, err := process.Output(ctx, process.Spec{Args: append([]string{"git"}, args...), Dir: r.dir, Env: r.env, Stdin: input, Timeout: timeout})
	return string(output), err
}

// Close removes the scratch repository.
func (r *Repository) Close() error { return os.RemoveAll(r.scratch) }
