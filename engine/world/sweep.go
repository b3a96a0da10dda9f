package world

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	defaultBound = 10 << 30
	keepUnused   = 30 * 24 * time.Hour

	// retiredStore takes in the results of the stores that are retired. Every checkout reads
	// those, and lists them first, so their number is bounded as well as their share of the cache.
	retiredStore = "retired"
	retiredShare = 10
	retiredCount = 2000

	// originFile has the path of a store's checkout, and sizeFile the store's size until its next use.
	originFile    = "origin"
	sizeFile      = "size"
	resultsFolder = "results"
)

var (
	storeName = regexp.MustCompile(`^[0-9a-f]{16}$`)
	slotName  = regexp.MustCompile(`^w\d+$`)
	// remade names what a run makes again when it is missing. Corpora and plugins' folders are not.
	remade = regexp.MustCompile(`^(w\d+|refs|index|pruned|origin|size|` + regexp.QuoteMeta(temporary) + `.*)$`)
)

// A usage is a store, with the time of its last use.
type usage struct {
	dir  string
	used int64
}

// sweep keeps the whole cache within its bound. It retires the stores of checkouts that are
// gone or long unused, and then those that were used longest ago. What it can't remove,
// such as another user's files, is no fault of this run.
func (s *Store) sweep() {
	projects := filepath.Dir(s.Dir)
	marker := filepath.Join(filepath.Dir(projects), "pruned")
	// A new checkout grows the cache most, and on a CI runner each job may have one.
	if !s.isNew && time.Since(time.Unix(0, modTime(marker))) < pruneEvery {
		return
	}
	_ = os.WriteFile(marker, nil, 0o600)

	bound := cmp.Or(s.Bound, defaultBound)
	room := bound - bound/retiredShare - diskUsage(s.Dir)
	for _, store := range otherStores(s.Dir) {
		inUse, _ := alone(store.dir, func() error {
			if !isAbandoned(store.dir) {
				if room -= idleSize(store.dir); room >= 0 {
					return nil
				}
			}
			return retire(store.dir)
		})
		if inUse {
			room -= diskUsage(store.dir)
		}
	}
	trimResults(filepath.Join(projects, retiredStore, resultsFolder), bound/retiredShare)
}

// otherStores lists the stores beside one that are not retired, the latest used first.
func otherStores(own string) (stores []usage) {
	folders, _ := os.ReadDir(filepath.Dir(own))
	for _, folder := range folders {
		dir := filepath.Join(filepath.Dir(own), folder.Name())
		if storeName.MatchString(folder.Name()) && dir != own && !isRetired(dir) {
			stores = append(stores, usage{dir, lastUse(dir)})
		}
	}
	slices.SortFunc(stores, func(a, b usage) int { return cmp.Compare(b.used, a.used) })
	return stores
}

func isRetired(dir string) bool {
	children, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(children, func(child fs.DirEntry) bool { return remade.MatchString(child.Name()) })
}

// lastUse also asks the mark of pruning, as older releases don't date the lock.
func lastUse(dir string) int64 {
	return max(modTime(filepath.Join(dir, lockFile)), modTime(filepath.Join(dir, "pruned")))
}

func isAbandoned(dir string) bool {
	if origin, _ := os.ReadFile(filepath.Join(dir, originFile)); len(origin) > 0 {
		if _, err := os.Stat(string(origin)); errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return time.Since(time.Unix(0, lastUse(dir))) > keepUnused
}

// idleSize measures a store once after each use.
func idleSize(dir string) (size int64) {
	file := filepath.Join(dir, sizeFile)
	if modTime(file) <= lastUse(dir) || load(file, &size) != nil {
		size = diskUsage(dir)
		_ = save(file, size) // It is measured again next time.
	}
	return size
}

// diskUsage counts a file with several links in shares, so that they add up to it.
func diskUsage(dir string) (total int64) {
	const block = 4096
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // What can't be read is not counted.
		}
		if info, err := entry.Info(); err == nil && info.IsDir() {
			total += block
		} else if err == nil {
			total += (info.Size() + block - 1) / block * block / linkCount(info)
		}
		return nil
	})
	return total
}

// retire leaves of a store only what can't be made again: its saved snapshots with
// their files, and the plugins' folders, such as fuzzing corpora.
func retire(dir string) error {
	store := &Store{Dir: dir}
	err := errors.Join(handOverResults(dir), removeAll(filepath.Join(dir, "index")), removeAll(filepath.Join(dir, "refs")))
	saved, listErr := os.ReadDir(filepath.Join(dir, "snapshots"))
	if listErr != nil && !errors.Is(listErr, fs.ErrNotExist) {
		return listErr
	}
	// A snapshot that a later cupel saved may need any object.
	if len(saved) > 0 && !slices.ContainsFunc(saved, func(file fs.DirEntry) bool { _, err := store.Load(file.Name()); return err != nil }) {
		err = errors.Join(err, store.removeUnneededObjects())
	}
	return errors.Join(err, removeFrom(dir, func(name string) bool {
		return remade.MatchString(name) || name == resultsFolder || len(saved) == 0 && (name == "objects" || name == "snapshots")
	}))
}

func handOverResults(dir string) error {
	from, to := filepath.Join(dir, resultsFolder), filepath.Join(filepath.Dir(dir), retiredStore, resultsFolder)
	files, _ := list(from)
	if len(files) == 0 {
		return nil
	}
	err := os.MkdirAll(to, 0o700)
	for _, file := range files {
		if file.ModTime().UnixNano() > modTime(filepath.Join(to, file.Name())) {
			err = errors.Join(err, os.Rename(filepath.Join(from, file.Name()), filepath.Join(to, file.Name())))
		}
	}
	return err
}

// trimResults removes the oldest results first. It needs no lock: a run that misses one works it out again.
func trimResults(dir string, room int64) {
	files, _ := list(dir)
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for place, file := range files {
		if room -= file.Size(); room < 0 || place >= retiredCount {
			_ = removeAll(filepath.Join(dir, file.Name()))
		}
	}
}
