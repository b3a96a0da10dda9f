package world

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/spf13/afero"
)

// A Workspace is a private folder that holds a snapshot. Folders are used
// again from run to run, so a second checkout costs only what changed.
type Workspace struct {
	// Dir is the copy of the project. It has the project folder's own name.
	Dir string
	// Origin is the user's tree.
	Origin string
	// Scratch is an empty folder beside Dir, for helpers, builds and logs.
	Scratch string
	// Temp is the tests' temporary folder. Reset empties it.
	Temp string
	// Cache is a folder beside Dir that is kept from run to run, for tools' caches.
	Cache    string
	Snapshot *Snapshot
	// Number counts from 1, and no other open workspace of the project has it.
	Number int

	store   *Store
	slot    string
	lock    *flock.Flock
	annexes map[string]Annex
	// private says that it has its own copy of the installed dependencies.
	private bool
	// manifest is what the folder was last filled with. It is nil until then.
	manifest *manifest
	// children is the state that Reset returns to, by folder and name.
	children map[string]map[string]Entry
	watcher  watcher

	installed installedState
	// keptInstalled says that Keep took in changes to the installed dependencies.
	keptInstalled bool
	disturbed     bool

	// newest is the time of the newest kept file, and stamps the last that Touch gave each.
	newest time.Time
	stamps map[string]time.Time
	// redated has the files that are as they were kept, but for their time.
	redated map[string]int64
}

// Write replaces or adds a file until the next Reset, and dates it with Touch.
func (w *Workspace) Write(name string, content []byte) error {
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	mode := fs.FileMode(0o644)
	if info, err := root.Lstat(name); err == nil {
		if info.Mode().IsRegular() {
			mode = info.Mode().Perm()
		}
		// It may be a link, whose target must stay as it is.
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, mode)); err != nil {
		return err
	}
	return w.Touch(name)
}

func (w *Workspace) kept(name string) Entry {
	dir, base := path.Split(name)
	return w.children[dir][base]
}

// Keep makes the files as they are now the state that Reset returns to.
func (w *Workspace) Keep() error {
	dirty, _ := w.takeDirty()
	scanner := scanner{store: w.store, root: w.Dir, shallow: len(dirty) == 0 && !w.private, recall: func(entry Entry, info fs.FileInfo) (Entry, bool) {
		last := w.kept(entry.Path)
		return last, last.describes(info)
	}}
	kept, err := scanner.scan(context.Background())
	if err != nil {
		return err
	}
	children := arrange(w.store.withRepository(kept.Entries))
	for dir, entries := range w.children {
		if scanner.shallow && w.kept(path.Clean(dir)).Installed {
			children[dir] = entries
		}
	}
	w.children = children
	w.noteNewest(kept.Entries)
	w.watcher.close()
	if !scanner.shallow {
		w.keptInstalled = true
		w.watchInstalled(w.installedFolders(kept.Entries))
	}
	return nil
}

func (w *Workspace) installedFolders(entries []Entry) (folders []string) {
	for _, entry := range entries {
		if entry.Installed && entry.Mode.IsDir() {
			folders = append(folders, filepath.Join(w.Dir, entry.Path))
		}
	}
	return folders
}

// Reset undoes what was written outside caches, and reports whether there was anything.
func (w *Workspace) Reset() (bool, error) {
	inside, err := w.resetFiles()
	if err != nil {
		return inside, err
	}
	outside, err := w.resetAnnexes()
	return inside || outside, err
}

func (w *Workspace) resetFiles() (bool, error) {
	ctx := context.Background()
	changed, err := w.resetInstalled(ctx)
	if err != nil || w.watcher.quiet() {
		return changed, errors.Join(err, w.emptyTemp())
	}
	mirror := mirror{Workspace: w, shallow: true, keepCaches: true, trusted: func(Entry, fs.FileInfo) bool { return true }}
	err = errors.Join(mirror.run(ctx), w.emptyTemp())
	if err == nil {
		w.watcher.watch(mirror.visited)
		w.watchInstalled(mirror.visitedInstalled)
	}
	return changed || mirror.changed, err
}

func (w *Workspace) emptyTemp() error {
	leftovers, err := list(w.Temp)
	if err != nil {
		return errors.Join(removeAll(w.Temp), os.Mkdir(w.Temp, 0o700))
	}
	for _, leftover := range leftovers {
		err = errors.Join(err, removeAll(filepath.Join(w.Temp, leftover.Name())))
	}
	return err
}

// Relative turns an absolute path inside Dir into a project path.
func (w *Workspace) Relative(name string) (string, bool) { return relative(w.Dir, name) }

// Fs returns the workspace's files, with paths relative to its folder.
func (w *Workspace) Fs() afero.Fs { return afero.NewBasePathFs(afero.NewOsFs(), w.Dir) }
