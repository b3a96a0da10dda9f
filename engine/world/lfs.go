package world

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/cupel/cupel/engine/process"
)

// No Git LFS pointer is outside these sizes.
const leastPointer, mostPointer = 120, 1024

var pointerText = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\r?\n$`)

func mayBePointer(size int64) bool { return leastPointer <= size && size <= mostPointer }

// withLFS gives each LFS file of a commit the form that it has in the working tree: a
// pointer or its content. The other form would look like a change, and could fail a test.
func (s *Store) withLFS(ctx context.Context, commit *Snapshot, scratch string) error {
	var filled, deleted []int
	for i, entry := range commit.Entries {
		if !entry.Mode.IsRegular() || !mayBePointer(entry.Size) || !isPointer(s.objectPath(entry)) {
			continue
		}
		today := filepath.Join(s.root, entry.Path)
		if info, err := os.Lstat(today); err != nil || !info.Mode().IsRegular() {
			deleted = append(deleted, i)
		} else if !mayBePointer(info.Size()) || !isPointer(today) {
			filled = append(filled, i)
		}
	}
	for _, i := range slices.Concat(filled, deleted) {
		// Where no file shows that this checkout has content, it may have no way to get any.
		entry, err := s.lfsContent(ctx, commit.Entries[i], scratch, len(filled) > 0)
		if err != nil && len(filled) > 0 {
			return fmt.Errorf("this checkout lacks the Git LFS content of %s: run `git lfs fetch origin %s`: %w", entry.Path, commit.Commit, err)
		}
		if err == nil {
			commit.Entries[i] = entry
		}
	}
	return nil
}

func isPointer(name string) bool {
	text, err := os.ReadFile(name)
	return err == nil && pointerText.Match(text)
}

// lfsContent stores what a pointer points to: from the working tree, the repository or, last, the server.
func (s *Store) lfsContent(ctx context.Context, pointer Entry, scratch string, download bool) (Entry, error) {
	text, err := os.ReadFile(s.objectPath(pointer))
	match := pointerText.FindSubmatch(text)
	if match == nil {
		return pointer, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	// LFS names content by its SHA-256 too.
	wanted := pointer
	wanted.Hash = string(match[1])
	wanted.Size, _ = strconv.ParseInt(string(match[2]), 10, 64)
	takes := func(name string) bool {
		info, err := os.Stat(name)
		if err != nil || info.Size() != wanted.Size {
			return false
		}
		stored, err := s.ingest(name, wanted)
		return err == nil && stored.Hash == wanted.Hash
	}
	today := filepath.Join(s.root, pointer.Path)
	if s.intact(wanted) || takes(today) {
		return wanted, nil
	}
	// The file may be a submodule's, which has a repository of its own.
	dir := filepath.Dir(today)
	for dir != s.root && modTime(filepath.Join(dir, ".git")) == 0 {
		dir = filepath.Dir(dir)
	}
	object := filepath.Join("objects", wanted.Hash[:2], wanted.Hash[2:4], wanted.Hash)
	if takes(filepath.Join(lfsStorage(ctx, dir), object)) {
		return wanted, nil
	}
	if !download {
		return pointer, os.ErrNotExist
	}
	storage := filepath.Join(scratch, "lfs")
	result, err := process.Run(ctx, process.Spec{
		Args: []string{"git", "-c", "lfs.storage=" + storage, "-c", "core.hooksPath=" + scratch, "-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "lfs", "smudge"},
		Dir:  dir, Env: gitEnviron("GIT_LFS_SKIP_SMUDGE=0"), Stdin: bytes.NewReader(text), Stdout: io.Discard,
	})
	if err == nil && !takes(filepath.Join(storage, object)) {
		return pointer, fmt.Errorf("git lfs can't download it: %s", process.Tail(result.Output, 10))
	}
	return wanted, err
}

func lfsStorage(ctx context.Context, dir string) string {
	storage, _ := Git(ctx, dir, "config", "lfs.storage")
	if filepath.IsAbs(storage) {
		return storage
	}
	repository, _ := gitPath(ctx, dir, "--git-common-dir")
	return filepath.Join(repository, cmp.Or(storage, "lfs"))
}
