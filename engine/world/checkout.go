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
}

// Checkout makes a workspace. A private one has its own copy of the installed
// dependencies, for commands that change them.
func (s *Store) Checkout(ctx context.Context, snapshot *Snapshot, private bool) (*Workspace, error) {
	slot, lock, err := s.freeSlot()
	if err != nil {
		return nil, err
	}
	workspace := &Workspace{
		Dir:      filepath.Join(slot, "tree", filepath.Base(s.root)),
		Origin:   s.root,
		Scratch:  filepath.Join(slot, "scratch"),
		Cache:    filepath.Join(slot, "cache"),
		Snapshot: snapshot,
		store:    s, slot: slot, lock: lock,
		children: arrange(snapshot.Entries),
	}
	if err = workspace.makeFolders(); err == nil {
		err = workspace.fill(ctx, private)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("can't make a workspace: %w", err), workspace.Close())
	}
	return workspace, nil
}

func (s *Store) freeSlot() (string, *flock.Flock, error) {
	for number := 0; ; number++ {
		slot := filepath.Join(s.Dir, fmt.Sprint("w", number))
		if err := os.MkdirAll(slot, 0o700); err != nil {
			return "", nil, err
		}
		lock := flock.New(filepath.Join(slot, "lock"))
		if locked, err := lock.TryLock(); locked || err != nil {
			return slot, lock, err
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
	if w.Temp, err = os.MkdirTemp("", tempPrefix); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.slot, "temp"), []byte(w.Temp), 0o600)
}

func removeTemp(slot string) error {
	pointer := filepath.Join(slot, "temp")
	temp, err := os.ReadFile(pointer)
	if err != nil || !strings.HasPrefix(filepath.Base(string(temp)), tempPrefix) {
		return nil
	}
	return errors.Join(removeAll(string(temp)), os.Remove(pointer))
}

func (w *Workspace) fill(ctx context.Context, private bool) error {
	file := filepath.Join(w.slot, "manifest")
	var last manifest
	if load(file, &last) != nil || last.Private != private {
		last = manifest{}
	}
	trusted := func(entry Entry) bool { return last.Hashes[entry.Path] == entry.Hash }
	current := last.Hashes != nil && !slices.ContainsFunc(w.Snapshot.Entries, func(entry Entry) bool { return !trusted(entry) })
	// A manifest must not outlive the state that it describes, wherever the run is killed.
	if !current {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	mirror := mirror{Workspace: w, children: w.children, trusted: trusted, copyInstalled: private}
	if err := mirror.run(ctx); err != nil || current {
		return err
	}
	hashes := make(map[string]string, len(w.Snapshot.Entries))
	for _, entry := range w.Snapshot.Entries {
		hashes[entry.Path] = entry.Hash
	}
	return save(file, manifest{private, hashes})
}
