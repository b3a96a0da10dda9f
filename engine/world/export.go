package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An export writes what a commit has of the folder dir, as a checkout would
// but for LFS, and leaves the repository as it is.
type export struct {
	dir, commit string
	// scratch is a folder for git's own files.
	scratch string
	env     []string
}

// exportTo fills a folder that is missing or empty.
func exportTo(ctx context.Context, dir, commit, destination, scratch string) error {
	own, err := os.MkdirTemp(scratch, "git")
	if err != nil {
		return err
	}
	e := export{dir: dir, commit: commit, scratch: own, env: []string{"GIT_INDEX_FILE=" + filepath.Join(own, "index")}}
	listing, err := e.write(ctx, destination)
	if err != nil && ctx.Err() == nil && isPartial(ctx, dir) {
		if err = e.fetchMissing(ctx); err == nil {
			listing, err = e.write(ctx, destination)
		}
		if err != nil {
			return fmt.Errorf("this partial clone lacks files of the commit %.12s, and git can't fetch them: %s: %w", commit, wholeClone, err)
		}
	}
	if err != nil {
		return err
	}
	return exportSubmodules(ctx, dir, listing, destination, scratch)
}

func (e *export) git(ctx context.Context, dir string, args ...string) (string, error) {
	var settings []string
	for _, setting := range []string{
		"core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false", "core.hooksPath=" + e.scratch,
		"gc.auto=0", "maintenance.auto=false", "fetch.writeCommitGraph=false",
		"filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false",
	} {
		settings = append(settings, "-c", setting)
	}
	output, err := git(ctx, dir, e.env, slices.Concat(settings, args)...)
	if err != nil {
		// The settings would bury what went wrong.
		err = errors.New(strings.Replace(err.Error(), strings.Join(settings, " ")+" ", "", 1))
	}
	return output, err
}

// write returns the listing of what it wrote.
func (e *export) write(ctx context.Context, destination string) (string, error) {
	listing, err := e.git(ctx, e.dir, "ls-tree", "-r", "-z", e.commit)
	if err != nil {
		return "", err
	}
	// The commit does not have the folder yet, or has a submodule in its place.
	if listing == "" || strings.HasSuffix(listing, "\t./\x00") {
		return "", os.MkdirAll(destination, 0o755)
	}
	top, prefix, err := Locate(ctx, e.dir)
	if err != nil {
		return "", err
	}
	// The files keep their paths in the repository, by which its attributes name them.
	staged := filepath.Join(e.scratch, "files")
	for _, args := range [][]string{
		{"read-tree", "--empty"},
		{"read-tree", "--prefix=" + prefix, e.commit + ":" + prefix},
		{"checkout-index", "--all", "--force", "--prefix=" + filepath.ToSlash(staged) + "/"},
	} {
		if _, err := e.git(ctx, top, args...); err != nil {
			return "", err
		}
	}
	if err := os.Remove(destination); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return listing, os.Rename(filepath.Join(staged, prefix), destination)
}

// fetchMissing lets git fetch what a partial clone lacks, into the scratch folder.
func (e *export) fetchMissing(ctx context.Context) error {
	own, err := gitPath(ctx, e.dir, "--git-path", "objects")
	if err != nil {
		return err
	}
	objects := filepath.Join(e.scratch, "objects")
	if err := errors.Join(os.MkdirAll(filepath.Join(objects, "info"), 0o700), os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(own), 0o600)); err != nil {
		return err
	}
	e.env = append(e.env, "GIT_OBJECT_DIRECTORY="+objects)
	if os.Getenv("GIT_NO_LAZY_FETCH") == "" {
		e.env = append(e.env, "GIT_NO_LAZY_FETCH=0")
	}
	// A diff asks for all its files at once, where a checkout would ask for one after the other.
	nothing, err := e.git(ctx, e.dir, "hash-object", "-t", "tree", "--stdin")
	if err == nil {
		_, err = e.git(ctx, e.dir, "diff-tree", "-r", "--shortstat", nothing, e.commit, "--", ".")
	}
	return err
}

// exportSubmodules fills in each submodule that is checked out in the working tree.
func exportSubmodules(ctx context.Context, dir, listing, destination, scratch string) error {
	for line := range strings.SplitSeq(listing, "\x00") {
		rest, isSubmodule := strings.CutPrefix(line, "160000 commit ")
		if !isSubmodule {
			continue
		}
		pinned, name, _ := strings.Cut(rest, "\t")
		if _, err := os.Stat(filepath.Join(dir, name, ".git")); err != nil {
			continue
		}
		if err := exportTo(ctx, filepath.Join(dir, name), pinned, filepath.Join(destination, name), scratch); err != nil {
			return fmt.Errorf("the submodule %s: %w", name, err)
		}
	}
	return nil
}
