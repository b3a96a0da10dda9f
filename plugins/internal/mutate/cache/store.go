package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/atomicfile"
)

const (
	// storeSize and storeCount bound what a checkout keeps. The oldest files go first.
	storeSize  = 256 << 20
	storeCount = 200
	// pullRequest starts the name of what the run of a pull request found.
	pullRequest = "pull-request-"
)

// A Store keeps values between runs, by kind and key. A checkout writes to its own folder,
// and reads those of all. What can't be written or read back whole is worked out again.
// A nil Store keeps nothing.
type Store struct {
	Dir string
	// Setting is what all values depend on outside the project. See the function of that name.
	Setting []byte
	// Untrusted marks the run of a pull request, whose tests nobody has reviewed yet.
	// Only other such runs read what it writes.
	Untrusted bool
}

func (s *Store) name(kind, key string) string {
	return fmt.Sprintf("%s-%.12x-%s", kind, s.Setting, key)
}

// Load reports whether some checkout has the value.
func (s *Store) Load(kind, key string, into any) bool {
	if s == nil {
		return false
	}
	name := s.name(kind, key)
	return slices.ContainsFunc(s.latest(name, name), func(path string) bool { return loadFile(path, into) })
}

// latest returns the files whose names have a prefix: those named best, then the newest first.
func (s *Store) latest(prefix, best string) []string {
	projects := filepath.Dir(filepath.Dir(s.Dir))
	checkouts, _ := os.ReadDir(projects)
	var found []storedFile
	for _, checkout := range checkouts {
		for _, file := range listStored(filepath.Join(projects, checkout.Name(), filepath.Base(s.Dir))) {
			name, untrusted := strings.CutPrefix(filepath.Base(file.path), pullRequest)
			if name == best {
				file.saved = time.Now().Add(time.Hour)
			}
			if strings.HasPrefix(name, prefix) && (s.Untrusted || !untrusted) {
				found = append(found, file)
			}
		}
	}
	slices.SortFunc(found, newestFirst)
	return lo.Map(found, func(file storedFile, _ int) string { return file.path })
}

func loadFile(path string, into any) bool {
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size {
		return false
	}
	content, sum := data[:len(data)-sha256.Size], [sha256.Size]byte(data[len(data)-sha256.Size:])
	return sum == sha256.Sum256(content) && gob.NewDecoder(bytes.NewReader(content)).Decode(into) == nil
}

// Save keeps a value, with a checksum.
func (s *Store) Save(kind, key string, value any) {
	var content bytes.Buffer
	if s == nil || gob.NewEncoder(&content).Encode(value) != nil || os.MkdirAll(s.Dir, 0o700) != nil {
		return
	}
	name, sum := s.name(kind, key), sha256.Sum256(content.Bytes())
	if s.Untrusted {
		name = pullRequest + name
	}
	if atomicfile.Write(filepath.Join(s.Dir, name), append(content.Bytes(), sum[:]...), 0o600) == nil {
		s.prune()
	}
}

type storedFile struct {
	path  string
	size  int64
	saved time.Time
}

func newestFirst(a, b storedFile) int { return b.saved.Compare(a.saved) }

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
func (s *Store) prune() {
	files := listStored(s.Dir)
	slices.SortFunc(files, newestFirst)
	untrusted, trusted := lo.FilterReject(files, func(file storedFile, _ int) bool {
		return strings.HasPrefix(filepath.Base(file.path), pullRequest)
	})
	var total int64
	for place, file := range append(trusted, untrusted...) {
		if total += file.size; total > storeSize || place >= storeCount {
			os.Remove(file.path)
		}
	}
}
