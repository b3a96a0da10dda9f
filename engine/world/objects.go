package world

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cupel/cupel/engine/atomicfile"
)

const (
	// temporary starts the name of a file that is still being written.
	temporary  = atomicfile.Prefix
	pruneEvery = time.Hour
	keepRefs   = 7 * 24 * time.Hour
)

// objectName has the time and the mode too, because links to an object share
// them, and because they show when something wrote through such a link.
func objectName(entry Entry) string {
	return fmt.Sprintf("%s-%x-%o", entry.Hash, entry.ModTime, uint32(entry.Mode.Perm()))
}

func (s *Store) objectPath(entry Entry) string {
	return filepath.Join(s.Dir, "objects", objectName(entry))
}

func (e Entry) describes(info fs.FileInfo) bool {
	return info.Size() == e.Size && info.ModTime().UnixNano() == e.ModTime && keptMode(info) == e.Mode
}

// keptMode is the mode that a copy gets: its owner can read it, and fill a folder.
func keptMode(info fs.FileInfo) fs.FileMode {
	if info.IsDir() {
		return fs.ModeDir | info.Mode().Perm() | 0o700
	}
	return info.Mode().Type() | info.Mode().Perm() | 0o400
}

func (s *Store) intact(entry Entry) bool {
	info, err := os.Lstat(s.objectPath(entry))
	if err != nil || !entry.describes(info) {
		return false
	}
	// Damage need not show in the size or the time, so each run reads an object before its first use.
	if _, known := s.sound.Load(objectName(entry)); !known && !entry.isContentOf(s.objectPath(entry)) {
		return false
	}
	s.sound.Store(objectName(entry), true)
	return true
}

func (e Entry) isContentOf(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	_, hash, err := copyAndHash(io.Discard, file)
	return err == nil && hash == e.Hash
}

// object returns the path of a file's stored content. One that is lost or
// damaged is stored again, if the working tree still has it.
func (s *Store) object(entry Entry) (string, error) {
	if s.intact(entry) {
		return s.objectPath(entry), nil
	}
	again, err := s.ingest(filepath.Join(s.root, entry.Path), entry)
	if err == nil && again.Hash == entry.Hash {
		return s.objectPath(entry), nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return "", fmt.Errorf("the cache has lost its copy of %s: run again, after `cupel arm` if this is the armed snapshot", entry.Path)
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func copyAndHash(to io.Writer, from io.Reader) (size int64, hash string, err error) {
	sum, buffer := sha256.New(), buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	size, err = io.CopyBuffer(io.MultiWriter(to, sum), struct{ io.Reader }{from}, buffer[:])
	return size, hex.EncodeToString(sum.Sum(nil)), err
}

// ingest stores a file, and returns its entry with the size and hash of what was read.
func (s *Store) ingest(source string, entry Entry) (Entry, error) {
	from, err := os.Open(source)
	if err != nil {
		return entry, &unreadableError{err}
	}
	defer from.Close()
	to, err := os.CreateTemp(filepath.Join(s.Dir, "objects"), temporary)
	if err != nil {
		return entry, err
	}
	entry.Size, entry.Hash, err = copyAndHash(to, from)
	if err = errors.Join(err, finish(to, entry)); err == nil {
		err = os.Rename(to.Name(), s.objectPath(entry))
	}
	if err != nil {
		os.Remove(to.Name())
		return entry, err
	}
	s.sound.Store(objectName(entry), true)
	return entry, nil
}

// An unreadableError is about a file of the project, not about the cache.
type unreadableError struct{ error }

func (e *unreadableError) Unwrap() error { return e.error }

// finish closes a copy and gives it the entry's mode and time.
func finish(file *os.File, entry Entry) error {
	return errors.Join(
		file.Chmod(entry.Mode.Perm()),
		file.Close(),
		os.Chtimes(file.Name(), time.Time{}, time.Unix(0, entry.ModTime)),
	)
}

// prune removes the objects that no saved snapshot needs.
func (s *Store) prune() error {
	marker := filepath.Join(s.Dir, "pruned")
	if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) < pruneEvery {
		return nil
	}
	return errors.Join(s.removeUnneededObjects(), os.WriteFile(marker, nil, 0o600))
}

func (s *Store) removeUnneededObjects() error {
	needed, err := s.neededObjects()
	if err != nil {
		return err
	}
	objects, err := os.ReadDir(filepath.Join(s.Dir, "objects"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, object := range objects {
		if !needed[object.Name()] {
			err = errors.Join(err, removeAll(filepath.Join(s.Dir, "objects", object.Name())))
		}
	}
	return err
}

func (s *Store) neededObjects() (map[string]bool, error) {
	needed := map[string]bool{}
	for _, known := range s.loadIndex() {
		needed[objectName(known.Entry)] = true
	}
	for _, folder := range []string{"snapshots", "refs"} {
		files, err := os.ReadDir(filepath.Join(s.Dir, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, file := range files {
			path := filepath.Join(s.Dir, folder, file.Name())
			if info, err := file.Info(); err == nil && folder == "refs" && time.Since(info.ModTime()) > keepRefs {
				os.Remove(path)
			}
			if snapshot, err := s.loadSnapshot(path); err == nil {
				for _, entry := range snapshot.Entries {
					needed[objectName(entry)] = true
				}
			}
		}
	}
	return needed, nil
}

// makeScratch makes a temporary folder among the objects, where pruning clears what a killed run leaves.
func (s *Store) makeScratch() (string, error) {
	return os.MkdirTemp(filepath.Join(s.Dir, "objects"), temporary)
}
