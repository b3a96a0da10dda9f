package world

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Entry is a file, link or folder of a snapshot.
type Entry struct {
	// Path is relative to the project, with forward slashes.
	Path string
	Mode fs.FileMode
	Size int64
	// ModTime is in nanoseconds since 1970.
	ModTime int64
	// Hash is the SHA-256 of a file's content, in hexadecimal.
	Hash string
	// Link is the target of a symbolic link.
	Link string
	// Installed, Relocated and Volatile are as the Layouts say.
	Installed, Relocated, Volatile bool
}

// content is what two entries must share to be the same to a test.
func (e Entry) content() string {
	if e.Mode&0o100 != 0 && e.Mode.IsRegular() {
		return e.Hash + "x"
	}
	return e.Hash + e.Link
}

func (e Entry) counts(installed bool) bool {
	return e.Installed == installed && !e.Volatile && !e.Mode.IsDir()
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }

// A Snapshot is the project in one state. It never changes.
type Snapshot struct {
	// Entries are sorted by path.
	Entries []Entry
	// Commit is set for a snapshot of a git ref.
	Commit string
	// Notes are saved with the snapshot, for whoever loads it.
	Notes map[string]string

	store *Store
}

// Entry returns the entry at a path.
func (s *Snapshot) Entry(path string) (Entry, bool) {
	index, found := slices.BinarySearchFunc(s.Entries, Entry{Path: path}, byPath)
	if !found {
		return Entry{}, false
	}
	return s.Entries[index], true
}

// Files returns the paths of the regular files outside installed dependencies.
func (s *Snapshot) Files() []string {
	var paths []string
	for _, entry := range s.Entries {
		if entry.Mode.IsRegular() && !entry.Installed {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// ReadFile returns a file's content.
func (s *Snapshot) ReadFile(path string) ([]byte, error) {
	entry, found := s.Entry(path)
	if !found || !entry.Mode.IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	object, err := s.store.object(entry)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(object)
}

// Overlay returns a snapshot in which the chosen paths are as in other: added,
// replaced or removed.
func (s *Snapshot) Overlay(other *Snapshot, chosen func(Entry) bool) *Snapshot {
	merged := make(map[string]Entry, len(s.Entries))
	for _, entry := range s.Entries {
		if !chosen(entry) {
			merged[entry.Path] = entry
		}
	}
	for _, entry := range other.Entries {
		if !chosen(entry) {
			continue
		}
		merged[entry.Path] = entry
		for dir := path.Dir(entry.Path); dir != "." && !merged[dir].Mode.IsDir(); dir = path.Dir(dir) {
			merged[dir], _ = other.Entry(dir)
		}
	}
	entries := make([]Entry, 0, len(merged))
	for _, entry := range merged {
		if holdsParents(merged, entry.Path) {
			entries = append(entries, entry)
		}
	}
	for dir := range missingParents(merged) {
		folder, _ := s.Entry(dir)
		entries = append(entries, folder)
	}
	slices.SortFunc(entries, byPath)
	return &Snapshot{Entries: entries, Commit: s.Commit, Notes: s.Notes, store: s.store}
}

// Touch returns a snapshot in which the chosen files are dated now.
func (s *Snapshot) Touch(chosen func(Entry) bool) (*Snapshot, error) {
	touched := *s
	touched.Entries = slices.Clone(s.Entries)
	for i, entry := range s.Entries {
		if !entry.Mode.IsRegular() || !chosen(entry) {
			continue
		}
		object, err := s.store.object(entry)
		if err != nil {
			return nil, err
		}
		// A whole second is a time that every file system can keep.
		entry.ModTime = time.Now().Truncate(time.Second).Add(time.Second).UnixNano()
		if touched.Entries[i], err = s.store.ingest(object, entry); err != nil {
			return nil, err
		}
	}
	return &touched, nil
}

// With returns a snapshot in which one of the files has another content.
func (s *Snapshot) With(path string, content []byte) (*Snapshot, error) {
	entry, found := s.Entry(path)
	if !found || !entry.Mode.IsRegular() {
		return nil, &fs.PathError{Op: "write", Path: path, Err: fs.ErrNotExist}
	}
	scratch, err := s.store.makeScratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	source := filepath.Join(scratch, "content")
	if err := os.WriteFile(source, content, 0o600); err != nil {
		return nil, err
	}
	entry.ModTime = time.Now().Truncate(time.Second).UnixNano()
	if entry, err = s.store.ingest(source, entry); err != nil {
		return nil, err
	}
	changed := *s
	changed.Entries = slices.Clone(s.Entries)
	index, _ := slices.BinarySearchFunc(s.Entries, entry, byPath)
	changed.Entries[index] = entry
	return &changed, nil
}

// holdsParents is false for a path below what has become a file or a link.
func holdsParents(entries map[string]Entry, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if parent, found := entries[dir]; found && !parent.Mode.IsDir() {
			return false
		}
	}
	return true
}

// missingParents finds the folders that were chosen away but still have content.
func missingParents(entries map[string]Entry) map[string]bool {
	missing := map[string]bool{}
	for name := range entries {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, found := entries[dir]; found {
				break
			}
			if holdsParents(entries, dir) {
				missing[dir] = true
			}
		}
	}
	return missing
}

// Changed returns the sorted paths of the files and links that differ between
// two snapshots, among the installed dependencies or outside them.
func (s *Snapshot) Changed(other *Snapshot, installed bool) []string {
	contents := map[string]string{}
	for _, entry := range s.Entries {
		if entry.counts(installed) {
			contents[entry.Path] = entry.content()
		}
	}
	var changed []string
	for _, entry := range other.Entries {
		if entry.counts(installed) {
			if contents[entry.Path] != entry.content() {
				changed = append(changed, entry.Path)
			}
			delete(contents, entry.Path)
		}
	}
	for removed := range contents {
		changed = append(changed, removed)
	}
	slices.Sort(changed)
	return changed
}

// Fingerprint identifies the content of the installed dependencies, or of all else.
func (s *Snapshot) Fingerprint(installed bool) string {
	hash := sha256.New()
	for _, entry := range s.Entries {
		if entry.counts(installed) {
			fmt.Fprintf(hash, "%s\x00%s\x00", entry.Path, entry.content())
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Dependencies identifies the installed dependencies, wherever the project is checked out.
func (s *Snapshot) Dependencies() (string, error) {
	hash := sha256.New()
	for _, entry := range s.Entries {
		if !entry.counts(true) || s.store.layouts.receipts.match(entry.Path) {
			continue
		}
		content := entry.content()
		if entry.Relocated {
			text, err := s.ReadFile(entry.Path)
			if err != nil {
				return "", err
			}
			content = strings.ReplaceAll(string(text), s.store.root, "")
		}
		fmt.Fprintf(hash, "%q %q", entry.Path, content)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
