// Package world keeps snapshots of a project in the cache, and makes private
// copies of them to run tests in.
package world

import (
	"context"
	"io/fs"
)

// A Layout tells what the folders of one ecosystem are for.
type Layout struct {
	// Installed reports whether a folder holds installed dependencies. has tells
	// whether a path exists relative to that folder, such as "pyvenv.cfg" or
	// "../composer.json". Workspaces share one copy of these files, not the user's.
	Installed func(name string, has func(string) bool) bool
	// Caches are patterns, over project paths, for what tools can make again.
	// They are not copied, and what a test writes there is not put back.
	Caches []string
	// Relocated are patterns for installed text files that name the project's
	// absolute path. Each workspace gets them with its own path instead.
	Relocated []string
	// Volatile are patterns for installed files that say nothing of the
	// dependencies' content, such as bytecode. Fingerprints leave them out.
	Volatile []string
}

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
	Link      string
	Installed bool
}

// A Snapshot is the project in one state. It never changes.
type Snapshot struct {
	// Entries are sorted by path.
	Entries []Entry
	// Commit is set for a snapshot of a git ref.
	Commit string
	// Notes are saved with the snapshot, for whoever loads it.
	Notes map[string]string
}

// Entry returns the entry at a path.
func (s *Snapshot) Entry(path string) (Entry, bool) { panic("pending") }

// Files returns the paths of the regular files outside installed dependencies.
func (s *Snapshot) Files() []string { panic("pending") }

// ReadFile returns a file's content.
func (s *Snapshot) ReadFile(path string) ([]byte, error) { panic("pending") }

// Overlay returns a snapshot in which the chosen paths are as in other: added,
// replaced or removed.
func (s *Snapshot) Overlay(other *Snapshot, chosen func(Entry) bool) *Snapshot { panic("pending") }

// Changed returns the sorted paths of the files and links that differ between
// two snapshots, among the installed dependencies or outside them.
func (s *Snapshot) Changed(other *Snapshot, installed bool) []string { panic("pending") }

// Fingerprint identifies the content of the installed dependencies, or of all else.
func (s *Snapshot) Fingerprint(installed bool) string { panic("pending") }

// A Store is the cache of one checkout.
type Store struct {
	// Dir is its folder. A plugin may keep what outlives a run in a subfolder.
	Dir string
}

// Capture takes a snapshot of the working tree. Unchanged files cost one stat.
func (s *Store) Capture(ctx context.Context) (*Snapshot, error) { panic("pending") }

// CaptureRef takes a snapshot of the files that git has at a ref. It has no
// installed dependencies unless they are committed.
func (s *Store) CaptureRef(ctx context.Context, ref string) (*Snapshot, error) { panic("pending") }

// Save keeps a snapshot under a name, in place of any earlier one.
func (s *Store) Save(name string, snapshot *Snapshot) error { panic("pending") }

// Load returns a saved snapshot, or an error that wraps fs.ErrNotExist.
func (s *Store) Load(name string) (*Snapshot, error) { panic("pending") }

// Armed is the name of the snapshot that `cupel arm` saves.
const Armed = "armed"

// Git runs a git command that only reads, in a folder, and returns its output.
func Git(ctx context.Context, dir string, args ...string) (string, error) { panic("pending") }

// A Workspace is a private folder that holds a snapshot. Folders are used
// again from run to run, so a second checkout costs only what changed.
type Workspace struct {
	// Dir is the copy of the project. It has the project folder's own name.
	Dir string
	// Origin is the user's tree.
	Origin string
	// Scratch is an empty folder beside Dir, for helpers, builds and logs.
	Scratch string
	// Temp is the tests' temporary folder. Reset empties it.
	Temp string
	// Cache is a folder beside Dir that is kept from run to run, for tools' caches.
	Cache    string
	Snapshot *Snapshot
}

// Write replaces or adds a file, until the next Reset. Each write gets another
// time stamp, so that caches keyed on it notice.
func (w *Workspace) Write(path string, content []byte) error { panic("pending") }

// Keep makes the files as they are now the state that Reset returns to.
func (w *Workspace) Keep() error { panic("pending") }

// Reset undoes what was written outside installed dependencies and caches, and
// reports whether there was anything.
func (w *Workspace) Reset() (bool, error) { panic("pending") }

// Relative turns an absolute path inside Dir into a project path.
func (w *Workspace) Relative(path string) (string, bool) { panic("pending") }

// Close gives the folder back.
func (w *Workspace) Close() error { panic("pending") }
