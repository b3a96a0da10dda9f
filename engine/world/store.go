package world

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/cupel/cupel/engine/atomicfile"
)

// Armed is the name of the snapshot that `cupel arm` saves.
const Armed = "armed"

// snapshotFormat is the version of a saved snapshot.
const snapshotFormat = 1

// A Store is the cache of one checkout.
type Store struct {
	// Dir is its folder. A plugin may keep what outlives a run in a subfolder, which only Clean removes.
	Dir string
	// Bound is the size, in bytes, that Close keeps the whole cache within. It is 10 GiB when zero.
	Bound int64

	root    string
	layouts layouts
	// skipped are absolute paths that no snapshot has.
	skipped []string
	inUse   *flock.Flock
	// isNew says that this run is the first in the store.
	isNew bool
	// sound has the names of the objects that this run has stored or read through.
	sound      sync.Map
	sharing    sharing
	repository func() repository
}

// Open opens the store of the project at root. Snapshots leave out the cache
// itself and the skipped folders. Any number of runs may use a store at once.
func Open(cacheDir, root string, all []Layout, skipped ...string) (*Store, error) {
	store := &Store{Dir: Location(cacheDir, root), root: root, layouts: combine(all), skipped: append(skipped, cacheDir)}
	store.sharing.open, store.sharing.written = map[*Workspace]bool{}, map[string]bool{}
	store.repository = sync.OnceValue(store.captureRepository)
	if err := store.enter(); err != nil {
		return nil, fmt.Errorf("can't use the cache (CUPEL_CACHE_DIR names another folder): %w", err)
	}
	return store, nil
}

func (s *Store) enter() (err error) {
	if s.inUse, err = share(s.Dir); err != nil {
		return err
	}
	for _, folder := range []string{"objects", "snapshots", "refs"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(s.Dir, folder), 0o700))
	}
	origin := filepath.Join(s.Dir, originFile)
	if known, _ := os.ReadFile(origin); string(known) != s.root {
		s.isNew, err = true, errors.Join(err, os.WriteFile(origin, []byte(s.root), 0o600))
	}
	if err != nil {
		return errors.Join(err, s.inUse.Unlock())
	}
	return nil
}

// Location returns the folder of a project's store.
func Location(cacheDir, root string) string {
	return filepath.Join(cacheDir, "projects", fmt.Sprintf("%.8x", sha256.Sum256([]byte(root))))
}

// Close gives the store back. It tidies the store if no other run has it open, and the cache around it.
func (s *Store) Close() error {
	if err := s.inUse.Unlock(); err != nil {
		return err
	}
	_, err := alone(s.Dir, s.prune)
	s.sweep()
	return err
}

// Clean removes a store's folder, unless a run has it open.
func Clean(dir string) error {
	inUse, err := alone(dir, func() error { return removeFrom(dir, func(string) bool { return true }) })
	if inUse {
		return fmt.Errorf("a run is using %s", dir)
	}
	return err
}

// savedSnapshot is a snapshot on disk.
type savedSnapshot struct {
	Format   int
	Snapshot Snapshot
}

// Save keeps a snapshot under a name, in place of any earlier one.
func (s *Store) Save(name string, snapshot *Snapshot) error {
	return save(filepath.Join(s.Dir, "snapshots", name), savedSnapshot{snapshotFormat, *snapshot})
}

// Load returns a saved snapshot, or an error that wraps fs.ErrNotExist.
func (s *Store) Load(name string) (*Snapshot, error) {
	return s.loadSnapshot(filepath.Join(s.Dir, "snapshots", name))
}

func (s *Store) loadSnapshot(path string) (*Snapshot, error) {
	var saved savedSnapshot
	if err := load(path, &saved); err != nil {
		return nil, fmt.Errorf("can't read the snapshot %q: %w", filepath.Base(path), err)
	}
	if saved.Format > snapshotFormat {
		return nil, fmt.Errorf("a later cupel saved the snapshot %q: upgrade cupel", filepath.Base(path))
	}
	saved.Snapshot.store = s
	return &saved.Snapshot, nil
}

// save writes a value so that a reader sees all of it or the one before. Gob,
// unlike JSON, keeps file names that are not UTF-8.
func save(path string, value any) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(value); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes(), 0o600)
}

func load(path string, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(bufio.NewReader(file)).Decode(into)
}

// removeAll also removes folders that a test made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // The second attempt reports what is left.
		}
		return nil
	})
	return os.RemoveAll(path)
}
