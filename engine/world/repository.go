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

// A repository stands in for the user's in every workspace, for tests that ask git about their
// checkout. It has its own refs, index and settings, and only reads the user's objects.
type repository struct {
	// origin is the user's git folder.
	origin  string
	entries []Entry
}

// Repository returns the user's git folder, or nothing if the project is in none.
func (w *Workspace) Repository() string { return w.store.repository().origin }

// withRepository returns the entries of a workspace with these files.
func (s *Store) withRepository(entries []Entry) []Entry {
	return slices.Concat(entries, s.repository().entries)
}

// captureRepository gives none where git can't tell, as the tests' own git could not have.
func (s *Store) captureRepository() repository {
	ctx := context.Background()
	origin, err := gitPath(ctx, s.root, "--git-common-dir")
	if err != nil {
		return repository{}
	}
	scratch, err := s.makeScratch()
	if err != nil {
		return repository{}
	}
	defer os.RemoveAll(scratch)
	if writeRepository(ctx, s.root, origin, scratch) != nil {
		return repository{}
	}
	made, err := (&scanner{store: s, root: scratch}).scan(ctx)
	if err != nil {
		return repository{}
	}
	entries := []Entry{{Path: ".git", Mode: os.ModeDir | 0o755}}
	for _, entry := range made.Entries {
		entry.Path = ".git/" + entry.Path
		entries = append(entries, entry)
	}
	return repository{origin, entries}
}

// writeRepository makes a git folder whose top is the project, wherever that is in the user's repository.
func writeRepository(ctx context.Context, root, origin, dir string) error {
	head, err := Git(ctx, root, "symbolic-ref", "--quiet", "HEAD")
	if head = "ref: " + head; err != nil {
		head, err = Git(ctx, root, "rev-parse", "HEAD")
	}
	refs, refsErr := Git(ctx, root, "for-each-ref", "--format=%(objectname) %(refname)")
	index, indexErr := Git(ctx, root, "ls-files", "--stage", "-z")
	if err := errors.Join(err, refsErr, indexErr); err != nil {
		return err
	}
	files := map[string]string{
		"HEAD": head + "\n", "config": repositorySettings(ctx, root), "objects/info/alternates": filepath.Join(origin, "objects") + "\n",
		"packed-refs": strings.TrimPrefix(refs+"\n", "\n"),
	}
	for _, name := range []string{"shallow", "info/exclude"} {
		if text, err := os.ReadFile(filepath.Join(origin, name)); err == nil {
			files[name] = string(text)
		}
	}
	for _, folder := range []string{"objects/info", "refs", "info"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, folder), 0o755))
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	if err != nil {
		return err
	}
	_, err = process.Output(ctx, process.Spec{
		Args: []string{"git", "--git-dir", dir, "--work-tree", dir, "update-index", "-z", "--index-info"}, Dir: dir,
		Env: process.Without(gitEnviron(), "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"), Stdin: strings.NewReader(index),
	})
	return err
}

var quoteSetting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

// repositorySettings has the user's that describe the project. No hook runs, and nothing can be pushed.
func repositorySettings(ctx context.Context, root string) string {
	const wanted = `^(user\.|remote\..*\.(url|fetch)$|branch\..*\.(remote|merge)$|extensions\.objectformat$|core\.(filemode|autocrlf|eol|symlinks|ignorecase)$)`
	listed, _ := Git(ctx, root, "config", "--local", "--null", "--get-regexp", wanted) // It fails if there are none.
	version := 0
	if strings.Contains(listed, "extensions.objectformat") {
		version = 1
	}
	text := fmt.Sprintf("[core]\nrepositoryformatversion = %d\n[gc]\nauto = 0\n", version)
	for setting := range strings.SplitSeq(listed, "\x00") {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			continue
		}
		last := strings.LastIndexByte(key, '.')
		section, name := key[:last], key[last+1:]
		if kind, label, labelled := strings.Cut(section, "."); labelled {
			section = kind + ` "` + quoteSetting(label) + `"`
		}
		text += fmt.Sprintf("[%s]\n%s = \"%s\"\n", section, name, quoteSetting(value))
		if name == "url" {
			text += "pushurl = " + os.DevNull + "\n"
		}
	}
	return text
}
