package mutate

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// storeSize bounds the results that a checkout keeps. The least recently used go first.
	storeSize  = 256 << 20
	storeCount = 200
	// pullRequest starts the name of what the run of a pull request found.
	pullRequest = "pull-request-"
)

// A store keeps results between runs, by name. A checkout writes to its own folder, and
// reads those of all. What can't be written or read back whole is worked out again.
type store struct {
	dir string
	// untrusted marks the run of a pull request, whose tests nobody has reviewed yet.
	// Only other such runs read what it writes.
	untrusted bool
}

func (s *Survey) store() store {
	return store{filepath.Join(s.Store.Dir, "results"), s.Run.Event == "pull_request"}
}

func (c *campaign) recordPrefix(kind string) string { return fmt.Sprintf("%s-%.12x-", kind, c.setting) }

// recordName is the same for the same mutants of the same project.
func (c *campaign) recordName(kind string, mutants []*Mutant) string {
	hash := sha256.New()
	fmt.Fprint(hash, c.World.Snapshot.Fingerprint(false), c.disputed)
	for _, mutant := range mutants {
		fmt.Fprintf(hash, "%q", entryKey(mutant))
	}
	return fmt.Sprintf("%s%.12x", c.recordPrefix(kind), hash.Sum(nil))
}

// latest returns the files whose names have a prefix: those named best, then the latest used first.
func (s store) latest(prefix, best string) []string {
	projects := filepath.Dir(filepath.Dir(s.dir))
	checkouts, _ := os.ReadDir(projects)
	var found []storedFile
	for _, checkout := range checkouts {
		for _, file := range listStored(filepath.Join(projects, checkout.Name(), filepath.Base(s.dir))) {
			name, untrusted := strings.CutPrefix(filepath.Base(file.path), pullRequest)
			if name == best {
				file.used = time.Now().Add(time.Hour)
			}
			if strings.HasPrefix(name, prefix) && (s.untrusted || !untrusted) {
				found = append(found, file)
			}
		}
	}
	slices.SortFunc(found, latestFirst)
	paths := make([]string, len(found))
	for i, file := range found {
		paths[i] = file.path
	}
	return paths
}

func (s store) load(name string, into any) bool {
	return slices.ContainsFunc(s.latest(name, name), func(path string) bool { return loadFile(path, into) })
}

func loadFile(path string, into any) bool {
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size {
		return false
	}
	content, sum := data[:len(data)-sha256.Size], [sha256.Size]byte(data[len(data)-sha256.Size:])
	return sum == sha256.Sum256(content) && gob.NewDecoder(bytes.NewReader(content)).Decode(into) == nil
}

func (s store) save(name string, value any) {
	if s.untrusted {
		name = pullRequest + name
	}
	if os.MkdirAll(s.dir, 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(s.dir, "partial-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	sum := sha256.New()
	err = gob.NewEncoder(io.MultiWriter(file, sum)).Encode(value)
	_, sumErr := file.Write(sum.Sum(nil))
	if errors.Join(err, sumErr, file.Close()) == nil && os.Rename(file.Name(), filepath.Join(s.dir, name)) == nil {
		s.prune()
	}
}

type storedFile struct {
	path string
	size int64
	used time.Time
}

func latestFirst(a, b storedFile) int { return b.used.Compare(a.used) }

func listStored(dir string) (files []storedFile) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, storedFile{filepath.Join(dir, entry.Name()), info.Size(), info.ModTime()})
		}
	}
	return files
}

// prune drops what pull requests found before the rest, so that they can't crowd it out.
func (s store) prune() {
	files := listStored(s.dir)
	slices.SortFunc(files, latestFirst)
	isUntrusted := func(file storedFile) bool { return strings.HasPrefix(filepath.Base(file.path), pullRequest) }
	var total int64
	for place, file := range slices.Concat(
		slices.DeleteFunc(slices.Clone(files), isUntrusted),
		slices.DeleteFunc(files, func(file storedFile) bool { return !isUntrusted(file) }),
	) {
		if total += file.size; total > storeSize || place >= storeCount {
			os.Remove(file.path)
		}
	}
}

// ownHash identifies this build of cupel, whose every change may change a result.
var ownHash = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), err
})
