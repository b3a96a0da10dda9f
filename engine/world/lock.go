package world

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockFile is held shared by each run that uses a store, and alone by one that removes from it.
const lockFile = "lock"

// share makes a store's folder and locks it for use. It waits while another run tidies it.
func share(dir string) (*flock.Flock, error) {
	// The folder may be removed between any two of these steps, though hardly again and again.
	const attempts = 10
	err := fs.ErrNotExist
	for attempt := 0; attempt < attempts && errors.Is(err, fs.ErrNotExist); attempt++ {
		lock := flock.New(filepath.Join(dir, lockFile))
		if err = os.MkdirAll(dir, 0o700); err != nil {
			continue
		}
		if err = lock.RLock(); err != nil {
			continue
		}
		if isCurrent(lock) {
			// Its time says when the store was last used. Only the file's owner can set it.
			_ = os.Chtimes(lock.Path(), time.Time{}, time.Now())
			return lock, nil
		}
		err = errors.Join(fs.ErrNotExist, lock.Unlock())
	}
	return nil, err
}

// alone does some work on a store that no run has open, and reports whether one has.
// A store that is gone needs no work.
func alone(dir string, work func() error) (inUse bool, err error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if !locked {
		return err == nil, err
	}
	if isCurrent(lock) {
		err = work()
	}
	return false, errors.Join(err, lock.Unlock())
}

// isCurrent is false for a lock whose file was removed after it was opened. That guards nothing.
func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// removeFrom removes the chosen files and folders of a store that is locked
// alone, and the store itself if nothing else is left.
func removeFrom(dir string, chosen func(name string) bool) error {
	children, err := os.ReadDir(dir)
	left := false
	for _, child := range children {
		switch name := child.Name(); {
		case name == lockFile:
		case chosen(name):
			if slotName.MatchString(name) {
				err = errors.Join(err, removeTemp(filepath.Join(dir, name)))
			}
			err = errors.Join(err, removeAll(filepath.Join(dir, name)))
		default:
			left = true
		}
	}
	if left || err != nil {
		return err
	}
	err = os.Remove(filepath.Join(dir, lockFile))
	_ = os.Remove(dir) // It fails if a run has just made the store anew.
	return err
}
