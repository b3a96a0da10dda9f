package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// OutFolder is where results go in a project, unless the user names another folder. No snapshot has it.
const OutFolder = ".cupel"

// settleTime is longer than a file system's clock tick. A file that changed
// more recently could change again and keep its time stamps.
const settleTime = 2 * time.Second

// A sighting is an entry, with what shows that its file has not changed since.
type sighting struct {
	Entry   Entry
	Changed int64
	Settled bool
}

// index remembers the last capture, so that unchanged files are not read again.
type index struct {
	Layouts   string
	Sightings []sighting
}

func (s *Store) layoutKey() string { return fmt.Sprint(s.layouts.relocated, s.layouts.volatile) }

func (s *Store) loadIndex() map[string]sighting {
	var last index
	if load(filepath.Join(s.Dir, "index"), &last) != nil || last.Layouts != s.layoutKey() {
		return nil
	}
	known := make(map[string]sighting, len(last.Sightings))
	for _, seen := range last.Sightings {
		known[seen.Entry.Path] = seen
	}
	return known
}

// Capture takes a snapshot of the working tree, without the paths that match
// a pattern. Unchanged files cost one stat.
func (s *Store) Capture(ctx context.Context, exclude ...string) (*Snapshot, error) {
	known := s.loadIndex()
	scanner := &scanner{store: s, root: s.root, exclude: exclude, recall: func(entry Entry, info fs.FileInfo) (Entry, bool) {
		last := known[entry.Path]
		return last.Entry, last.Settled && last.Changed == changeTime(info) && last.Entry.describes(info) && last.Entry.Installed == entry.Installed
	}}
	snapshot, err := scanner.scan(ctx)
	if err != nil || len(scanner.unread) == 0 && len(known) == len(scanner.found) {
		return snapshot, err
	}
	return snapshot, save(filepath.Join(s.Dir, "index"), index{s.layoutKey(), scanner.found})
}

// A scanner turns a folder into a snapshot.
type scanner struct {
	store   *Store
	root    string
	exclude globs
	// shallow stops at the folders of installed dependencies.
	shallow bool
	// recall returns a file's entry if it is known to be current. It may be nil.
	recall func(Entry, fs.FileInfo) (Entry, bool)

	found []sighting
	// unread indexes the files of found that must be stored.
	unread []int
}

func (s *scanner) scan(ctx context.Context) (*Snapshot, error) {
	if err := s.walk(ctx, "", false, s.store.layouts.caches); err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range s.unread {
		group.Go(func() (err error) {
			if err := context.Cause(ctx); err != nil {
				return err
			}
			entry := &s.found[i].Entry
			*entry, err = s.store.ingest(filepath.Join(s.root, entry.Path), *entry)
			if errors.As(err, new(*unreadableError)) && outOfReach(err) {
				s.found[i] = sighting{}
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("can't copy the project into the cache: %w", err)
	}
	entries := make([]Entry, 0, len(s.found))
	for _, seen := range s.found {
		if seen.Entry.Path != "" {
			entries = append(entries, seen.Entry)
		}
	}
	slices.SortFunc(entries, byPath)
	return &Snapshot{Entries: entries, store: s.store}, nil
}

// outOfReach is true of what the project's tests could not read either.
func outOfReach(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

func (s *scanner) walk(ctx context.Context, dir string, installed bool, caches globs) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	children, err := list(filepath.Join(s.root, dir))
	if err != nil && (dir == "" || !outOfReach(err)) {
		return err
	}
	for _, info := range children {
		entry := Entry{Path: path.Join(dir, info.Name()), Mode: keptMode(info), Installed: installed}
		if info.Name() == ".git" || caches.match(entry.Path) || s.exclude.match(entry.Path) {
			continue
		}
		switch {
		case info.IsDir():
			err = s.addFolder(ctx, entry, caches)
		case info.Mode().IsRegular():
			s.addFile(entry, info)
		case info.Mode()&fs.ModeSymlink != 0:
			err = s.addLink(entry)
		}
		if err != nil && !outOfReach(err) {
			return err
		}
	}
	return nil
}

// list returns what a folder holds, in no order.
func list(dir string) ([]fs.FileInfo, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(0)
}

func (s *scanner) addFolder(ctx context.Context, entry Entry, caches globs) error {
	if path.Base(entry.Path) == OutFolder || slices.Contains(s.store.skipped, filepath.Join(s.root, entry.Path)) {
		return nil
	}
	if !entry.Installed && s.store.layouts.isBuilt(s.root, entry.Path) {
		return nil
	}
	if !entry.Installed && s.store.layouts.isInstalled(s.root, entry.Path) {
		entry.Installed, caches = true, s.store.layouts.cachesIn(entry.Path)
	}
	s.found = append(s.found, sighting{Entry: entry})
	if entry.Installed && s.shallow {
		return nil
	}
	return s.walk(ctx, entry.Path, entry.Installed, caches)
}

func (s *scanner) addFile(entry Entry, info fs.FileInfo) {
	seen := sighting{Changed: changeTime(info)}
	seen.Settled = time.Since(time.Unix(0, seen.Changed)) > settleTime
	known := false
	if s.recall != nil {
		seen.Entry, known = s.recall(entry, info)
	}
	if !known {
		entry.ModTime = info.ModTime().UnixNano()
		entry.Relocated = entry.Installed && s.store.layouts.relocated.match(entry.Path)
		entry.Volatile = entry.Installed && s.store.layouts.volatile.match(entry.Path)
		seen.Entry, s.unread = entry, append(s.unread, len(s.found))
	}
	s.found = append(s.found, seen)
}

// addLink makes a link into the project relative, so that it stays inside each
// copy, and a link out of the project absolute, so that it still arrives.
func (s *scanner) addLink(entry Entry) error {
	target, err := os.Readlink(filepath.Join(s.root, entry.Path))
	if err != nil {
		return err
	}
	entry.Link = target
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(path.Dir(entry.Path), target)) {
		entry.Link = s.repoint(path.Dir(entry.Path), target)
	}
	s.found = append(s.found, sighting{Entry: entry})
	return nil
}

func (s *scanner) repoint(dir, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(s.store.root, dir, target)
	}
	resolved, _ := filepath.EvalSymlinks(target)
	for _, root := range []string{s.root, s.store.root} {
		for _, candidate := range []string{target, resolved} {
			if inside, ok := relative(root, candidate); ok {
				link, _ := filepath.Rel(dir, inside)
				return link
			}
		}
	}
	return target
}

// relative returns an absolute path as one below root, with forward slashes.
func relative(root, name string) (string, bool) {
	inside, err := filepath.Rel(root, name)
	if err != nil || !filepath.IsLocal(inside) {
		return "", false
	}
	return filepath.ToSlash(inside), true
}
