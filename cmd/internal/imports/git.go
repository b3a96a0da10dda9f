// Package imports fetches the shared policies that come from git, moves their pins,
// and checks that a policy imports those that it must.
package imports

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cupel/cupel/engine/remote"
	"github.com/cupel/cupel/schema"
)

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

func fetch(ctx context.Context, source schema.GitSource, root, folder string) (_ []byte, err error) {
	var commit string
	repository, err := remote.Open(ctx, source.Repository, root, folder)
	if err == nil {
		defer func() { err = errors.Join(err, repository.Close()) }()
		commit, err = repository.Fetch(ctx, source.Ref)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not in the cache, and git can't fetch %s from %s: %w", source.Ref, source.Repository, err)
	}
	// Forty digits are only a name to a SHA-256 repository, and a name can move.
	if source.IsCommit() && source.SHA256 == "" && len(commit) != len(source.Ref) {
		return nil, fmt.Errorf("%s is not a full commit id of %s: add a sha256", source.Ref, source.Repository)
	}
	text, err := repository.Git(ctx, nil, "cat-file", "blob", commit+":"+source.Path)
	if err != nil {
		return nil, fmt.Errorf("%s has no file %s at %s", source.Repository, source.Path, source.Ref)
	}
	return []byte(text), nil
}
