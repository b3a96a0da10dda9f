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

	"github.com/gofrs/flock"
)

const tempPrefix = "cupel-"

// A manifest says what a workspace's folder was last made equal to.
type manifest struct {
	Private bool
	Hashes  map[string]string
	// saved is when that was written down. It is zero while the workspace is open.
	saved int64
}

// Checkout makes a workspace. A private one has its own copy of the installed
// dependencies, for commands that change them.
func (s *Store) Checkout(ctx context.Context, snapshot *Snapshot, private bool) (*Workspace, error) {
	number, lock, err := s.freeSlot()
	if err != nil {
		return nil, err
	}
	slot := filepath.Dir(lock.Path())
	workspace := &Workspace{
		Dir:      filepath.Join(slot, "tree", filepath.Base(s.root)),
		Origin:   s.root,
		Scratch:  filepath.Join(slot, "scratch"),
		Cache:    filepath.Join(slot, "cache"),
		Snapshot: snapshot,
		Number:   number + 1,
		store:    s, slot: slot, lock: lock, private: private,
	}
	if err = workspace.makeFolders(); err == nil {
		err = workspace.fill(ctx, false)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("can't make a workspace: %w", err), workspace.Close())
	}
	return workspace, nil
}

func (s *Store) freeSlot() (int, *flock.Flock, error) {
	for number := 0; ; number++ {
		// Paths of one length let a runner move a program from one workspace to another.
		slot := filepath.Join(s.Dir, fmt.Sprintf("w%03d", number))
		if err := os.MkdirAll(slot, 0o700); err != nil {
			return 0, nil, err
		}
		lock := flock.New(filepath.Join(slot, "lock"))
		if locked, err := lock.TryLock(); locked || err != nil {
			return number, lock, err
		}
	}
}

// makeFolders also clears what a run that was killed left behind.
func (w *Workspace) makeFolders() error {
	err := errors.Join(removeTemp(w.slot), removeAll(w.Scratch), os.Mkdir(w.Scratch, 0o700), os.MkdirAll(w.Cache, 0o700))
	neighbours, _ := list(filepath.Dir(w.Dir))
	for _, neighbour := range neighbours {
		if name := filepath.Join(filepath.Dir(w.Dir), neighbour.Name()); name != w.Dir || !neighbour.IsDir() {
			err = errors.Join(err, removeAll(name))
		}
	}
	if err != nil {
		return err
	}
	// It is outside the cache because a socket's path must be short.
	w.Temp, err = w.MakeTemp("")
	return err
}

// MakeTemp makes a temporary folder in another, or in the system's. It goes with
// the workspace, or after a crash with the next workspace in its place.
func (w *Workspace) MakeTemp(parent string) (string, error) {
	temp, err := os.MkdirTemp(parent, tempPrefix)
	if err != nil {
		return "", err
	}
	pointer := filepath.Join(w.slot, "temp")
	earlier, _ := os.ReadFile(pointer) // There is none for the first.
	return temp, os.WriteFile(pointer, append(earlier, temp+"\n"...), 0o600)
}

func removeTemp(slot string) error {
	pointer := filepath.Join(slot, "temp")
	temps, err := os.ReadFile(pointer)
	if err != nil {
		return nil
	}
	for temp := range strings.SplitSeq(string(temps), "\n") {
		if strings.HasPrefix(filepath.Base(temp), tempPrefix) {
			err = errors.Join(err, removeAll(temp))
		}
	}
	return errors.Join(err, os.Remove(pointer))
}

// Switch makes the workspace hold another snapshot at the same path, without
// anything that tests or tools wrote there.
func (w *Workspace) Switch(ctx context.Context, snapshot *Snapshot) error {
	sameInstalled := slices.Equal(installed(w.Snapshot), installed(snapshot))
	if _, err := w.resetInstalled(ctx); err != nil {
		return err
	}
	shallow := sameInstalled && !w.private && !w.keptInstalled
	if !shallow {
		w.unwatchInstalled()
	}
	w.store.sharing.mutex.Lock()
	w.Snapshot, w.keptInstalled = snapshot, false
	w.store.sharing.mutex.Unlock()
	return errors.Join(w.fill(ctx, shallow), w.emptyTemp())
}

func installed(snapshot *Snapshot) []string {
	var hashes []string
	for _, entry := range snapshot.Entries {
		if entry.Installed {
			hashes = append(hashes, entry.Path, entry.Hash, entry.Link)
		}
	}
	return hashes
}

func (w *Workspace) fill(ctx context.Context, shallow bool) error {
	file := filepath.Join(w.slot, "manifest")
	if w.manifest == nil {
		w.manifest = loadManifest(file, w.private)
	}
	// A manifest must not outlive the state that it describes, wherever the run is killed.
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	w.watcher.close()
	last := w.manifest
	w.noteNewest(w.Snapshot.Entries)
	entries := w.store.withRepository(w.Snapshot.Entries)
	w.manifest, w.children = &manifest{Private: w.private}, arrange(entries)
	mirror := mirror{Workspace: w, shallow: shallow, trusted: func(entry Entry, info fs.FileInfo) bool {
		untouched := last.saved == 0 || changeTime(info) < last.saved
		return last.Hashes[entry.Path] == entry.Hash && (untouched || entry.isContentOf(filepath.Join(w.Dir, entry.Path)))
	}}
	if err := mirror.run(ctx); err != nil {
		return err
	}
	w.watchInstalled(mirror.visitedInstalled)
	w.manifest.Hashes = make(map[string]string, len(entries))
	for _, entry := range entries {
		w.manifest.Hashes[entry.Path] = entry.Hash
	}
	return nil
}

func loadManifest(file string, private bool) *manifest {
	loaded := &manifest{saved: modTime(file)}
	if load(file, loaded) != nil || loaded.Private != private {
		return new(manifest)
	}
	return loaded
}

// Distrust makes the next use of this folder copy every file anew. It is for tests
// that fail for no known reason, as damage to a disk need leave no other trace.
func (w *Workspace) Distrust() { w.manifest = new(manifest) }

// Close gives the folder back.
func (w *Workspace) Close() error {
	if !w.lock.Locked() {
		return nil
	}
	err := w.closeAnnexes()
	w.watcher.close()
	w.unwatchInstalled()
	if w.manifest != nil {
		err = errors.Join(err, save(filepath.Join(w.slot, "manifest"), w.manifest))
	}
	return errors.Join(err, removeTemp(w.slot), removeAll(w.Scratch), w.lock.Unlock())
}
