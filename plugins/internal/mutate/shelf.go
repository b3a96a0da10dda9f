package mutate

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// shelfSize bounds the results that a project keeps. The least recently used go first.
	shelfSize  = 256 << 20
	shelfCount = 200
)

// A shelf keeps results between runs, by key. It is only a cache: what can't be
// written or read back whole is worked out again.
type shelf string

func (s *Survey) shelf() shelf { return shelf(filepath.Join(s.Store.Dir, "results")) }

func (s shelf) path(key []byte) string { return filepath.Join(string(s), fmt.Sprintf("%.16x", key)) }

func (s shelf) load(key []byte, into any) bool {
	data, err := os.ReadFile(s.path(key))
	if err != nil || len(data) < sha256.Size {
		return false
	}
	content, sum := data[:len(data)-sha256.Size], [sha256.Size]byte(data[len(data)-sha256.Size:])
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // It only orders the pruning.
	return sum == sha256.Sum256(content) && gob.NewDecoder(bytes.NewReader(content)).Decode(into) == nil
}

func (s shelf) save(key []byte, value any) {
	if os.MkdirAll(string(s), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(string(s), "partial-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	sum := sha256.New()
	err = gob.NewEncoder(io.MultiWriter(file, sum)).Encode(value)
	_, sumErr := file.Write(sum.Sum(nil))
	if errors.Join(err, sumErr, file.Close()) == nil && os.Rename(file.Name(), s.path(key)) == nil {
		s.prune()
	}
}

func (s shelf) prune() {
	entries, _ := os.ReadDir(string(s))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for newer, file := range files {
		if total += file.Size(); total > shelfSize || newer >= shelfCount {
			os.Remove(filepath.Join(string(s), file.Name()))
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
