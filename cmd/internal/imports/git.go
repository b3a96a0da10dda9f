// Package imports fetches the shared policies that come from git, and checks
// that a policy imports those that it must.
package imports

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

const fetchTimeout = 2 * time.Minute

// Fetcher returns schema.Options.Fetch. A pinned file is fetched once and then
// read from the cache. A repository given as a relative path starts at root.
func Fetcher(ctx context.Context, root, cacheDir string) func(schema.GitSource) ([]byte, error) {
	folder := filepath.Join(cacheDir, "imports")
	return func(source schema.GitSource) ([]byte, error) {
		cached := filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(source.String()+source.SHA256))))
		stored, _ := os.ReadFile(cached) // What can't be read is fetched again.
		if sum, text, _ := bytes.Cut(stored, []byte("\n")); string(sum) == schema.Checksum(text) {
			return text, nil
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, fmt.Errorf("can't use the cache (CUPEL_CACHE_DIR names another folder): %w", err)
		}
		text, err := fetch(ctx, source, root, folder)
		if err != nil {
			return nil, err
		}
		if sum := schema.Checksum(text); sum == source.SHA256 || source.IsCommit() {
			// The checksum in front shows a torn write.
			err = os.WriteFile(cached, append([]byte(sum+"\n"), text...), 0o600)
		}
		return text, err
	}
}

func fetch(ctx context.Context, source schema.GitSource, root, folder string) (text []byte, err error) {
	scratch, err := os.MkdirTemp(folder, "fetch")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	// In a git hook these would lead into the user's repository.
	env := process.Without(os.Environ(), "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
	git := func(args ...string) ([]byte, error) {
		return process.Output(ctx, process.Spec{
			Args: append([]string{"git"}, args...), Dir: root, Timeout: fetchTimeout,
			Env: append(env, "GIT_DIR="+scratch, "GIT_TERMINAL_PROMPT=0"),
		})
	}
	if _, err := git("init", "--quiet", "--bare", "--template="); err != nil {
		return nil, err
	}
	if _, err := git("fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--", source.Repository, source.Ref); err != nil {
		return nil, fmt.Errorf("it is not in the cache, and git can't fetch %s from %s: %w", source.Ref, source.Repository, err)
	}
	if text, err = git("cat-file", "blob", "FETCH_HEAD:"+source.Path); err != nil {
		return nil, fmt.Errorf("%s has no file %s at %s", source.Repository, source.Path, source.Ref)
	}
	return text, nil
}
