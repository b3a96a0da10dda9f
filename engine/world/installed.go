package world

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// sharing knows the open workspaces of a store, whose installed files are links to
// the same objects. A test that writes into such a file changes it for them all.
type sharing struct {
	mutex sync.Mutex
	open  map[*Workspace]bool
	// written has the files that a test wrote into. From then on each workspace copies them.
	written map[string]bool
}

// installedState is what a workspace knows of writes among its installed
// dependencies. They are too many to look at after each test. sharing.mutex guards it.
type installedState struct {
	watcher watcher
	// times has each folder's modification time, for where the watcher does not work.
	times map[string]int64
	// dirty has the folders to put back, and spoiled the linked files that were written into.
	dirty, spoiled map[string]bool
	// intruded says that another workspace spoiled one.
	intruded bool
}

func (s *sharing) isWritten(name string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.written[name]
}

// watchInstalled starts to watch folders that have just been made right.
func (w *Workspace) watchInstalled(folders []string) {
	shared := &w.store.sharing
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	if !shared.open[w] {
		shared.open[w] = true
		w.installed = installedState{times: map[string]int64{}, dirty: map[string]bool{}, spoiled: map[string]bool{}}
	}
	if len(folders) == 0 {
		return
	}
	whole := len(w.installed.times) == 0 || w.installed.watcher.working()
	for _, folder := range folders {
		w.installed.times[folder] = modTime(folder)
	}
	if whole {
		w.installed.watcher.watch(folders)
	}
}

func modTime(name string) int64 {
	info, err := os.Lstat(name)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

func (w *Workspace) unwatchInstalled() {
	shared := &w.store.sharing
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	if shared.open[w] {
		w.gatherWrites()
	}
	delete(shared.open, w)
	w.installed.watcher.close()
}

// gatherWrites reads what the workspace's tests did to its installed files, and tells
// the other workspaces of what reached them. The caller holds sharing.mutex.
func (w *Workspace) gatherWrites() {
	shared := &w.store.sharing
	lost := !w.installed.watcher.drain(func(folder, file string, inPlace bool) {
		w.installed.dirty[folder] = true
		name, _ := w.Relative(filepath.Join(folder, file))
		entry, known := w.Snapshot.Entry(name)
		if !inPlace || !known || !entry.Mode.IsRegular() || entry.Relocated || entry.Volatile || w.private || shared.written[name] {
			return
		}
		shared.written[name] = true
		for other := range shared.open {
			if !other.private {
				other.installed.dirty[filepath.Join(other.Dir, path.Dir(name))] = true
				other.installed.spoiled[name] = true
				other.installed.intruded = other.installed.intruded || other != w
			}
		}
	})
	if lost {
		for folder := range w.installed.times {
			w.installed.dirty[folder] = true
		}
	}
}

// takeDirty returns the installed folders that have changed since the last call, outermost first.
func (w *Workspace) takeDirty() (folders []string, spoiled map[string]bool) {
	shared := &w.store.sharing
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	for open := range shared.open {
		open.gatherWrites()
	}
	state := &w.installed
	if !state.watcher.working() {
		for folder, then := range state.times {
			if modTime(folder) != then {
				state.dirty[folder] = true
			}
		}
	}
	folders, spoiled = slices.Sorted(maps.Keys(state.dirty)), maps.Clone(state.spoiled)
	w.disturbed, state.intruded = state.intruded, false
	clear(state.dirty)
	clear(state.spoiled)
	return folders, spoiled
}

// resetInstalled puts back the installed folders that were written to.
func (w *Workspace) resetInstalled(ctx context.Context) (changed bool, err error) {
	folders, spoiled := w.takeDirty()
	mirror := mirror{Workspace: w, shallow: true, keepCaches: true, trusted: func(entry Entry, _ os.FileInfo) bool { return !spoiled[entry.Path] }}
	for _, folder := range folders {
		name, _ := w.Relative(folder)
		// One that is gone, or lies in one that is, comes back with its parent.
		if resolved, _ := filepath.EvalSymlinks(folder); !strings.HasSuffix(resolved, filepath.FromSlash("/"+name)) || !w.kept(name).Mode.IsDir() {
			continue
		}
		if err := mirror.folder(ctx, name+"/", true); err != nil {
			return true, err
		}
	}
	w.watchInstalled(mirror.visitedInstalled)
	return mirror.changed, nil
}

// Disturbed reports whether the last Reset found that another workspace's tests had
// written into an installed file that the two shared. What ran here since the Reset
// before must then run again. No file causes this twice.
func (w *Workspace) Disturbed() bool { return w.disturbed }

// Shared returns the outermost folders whose files are links to the store's, and the patterns for what tools may add there.
func (w *Workspace) Shared() (folders, spared []string) {
	for _, entry := range w.Snapshot.Entries {
		if entry.Installed && entry.Mode.IsDir() && !w.private && !w.kept(path.Dir(entry.Path)).Installed {
			folders = append(folders, filepath.Join(w.Dir, entry.Path))
		}
	}
	return folders, slices.Concat(w.store.layouts.caches, w.store.layouts.volatile)
}
