package world

import (
	"os"
	"path/filepath"
	"time"
)

// Touch dates a file as an edit would, so that builds and caches that go by time
// notice it. The time is later than that of every other file, which is what make
// asks. It also falls in a later second than the file's last, since bytecode caches
// compare whole seconds. A file that changes more often than that runs ahead of the clock.
func (w *Workspace) Touch(name string) error {
	stamp := time.Now()
	for _, earlier := range []time.Time{w.newest, w.stamps[name]} {
		if next := earlier.Truncate(time.Second).Add(time.Second); next.After(stamp) {
			stamp = next
		}
	}
	if w.stamps == nil {
		w.stamps = map[string]time.Time{}
	}
	w.stamps[name] = stamp
	return os.Chtimes(filepath.Join(w.Dir, name), time.Time{}, stamp)
}

// noteNewest finds the last time at which a file of the kept state can have been built.
func (w *Workspace) noteNewest(entries []Entry) {
	now := time.Now()
	w.newest, w.redated = time.Time{}, map[string]int64{}
	for _, entry := range entries {
		if made := time.Unix(0, entry.ModTime); made.After(w.newest) && made.Before(now) {
			w.newest = made
		}
	}
}

// redate dates a file that Reset has put back after a Touch. With its old time, a
// build folder outside the workspace would keep what was built from the edit.
func (w *Workspace) redate(name string) error {
	if _, touched := w.stamps[name]; !touched {
		return nil
	}
	if err := w.Touch(name); err != nil {
		return err
	}
	// The file system may keep less than the nanoseconds that it was given.
	info, err := os.Lstat(filepath.Join(w.Dir, name))
	if err == nil {
		w.redated[name] = info.ModTime().UnixNano()
	}
	return err
}

// expected returns an entry as the workspace should have it.
func (w *Workspace) expected(entry Entry) Entry {
	if stamp, redated := w.redated[entry.Path]; redated {
		entry.ModTime = stamp
	}
	return entry
}
