//go:build unix

package world

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func paths(snapshot *Snapshot) string {
	var all []string
	for _, entry := range snapshot.Entries {
		all = append(all, entry.Path)
	}
	return strings.Join(all, " ")
}

func TestACaptureLeavesOutWhatNoTestCanUse(t *testing.T) {
	root, _ := project(t, map[string]string{"a": "", "data/big": "", "out/result": "", "kept/cupel/x": "", "deps/deps/.tmp/x": "", "b.tmp": ""})
	store, err := Open(filepath.Join(root, "kept/cupel"), root, []Layout{{}, testLayout, {Caches: []string{"*.tmp"}}}, filepath.Join(root, "out"))
	must(t, err)
	defer store.Close()
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o644))
	snapshot, err := store.Capture(t.Context(), "data")
	must(t, err)
	equal(t, "a deps deps/deps kept", paths(snapshot))
}

func TestACaptureEndsWithItsContextOrItsProject(t *testing.T) {
	root, store := project(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := store.Capture(ctx)
	equal(t, true, errors.Is(err, context.Canceled))

	write(t, root, map[string]string{"a": ""})
	must(t, os.RemoveAll(filepath.Join(store.Dir, "objects")))
	_, err = store.Capture(t.Context())
	equal(t, true, err != nil && strings.HasPrefix(err.Error(), "can't copy the project into the cache"))

	must(t, errors.Join(os.Mkdir(filepath.Join(store.Dir, "objects"), 0o700), os.RemoveAll(root)))
	_, err = store.Capture(t.Context())
	equal(t, true, errors.Is(err, fs.ErrNotExist))
}

func TestOnlyInstalledFilesAreRelocatedOrVolatile(t *testing.T) {
	_, store := project(t, map[string]string{"a.pth": "", "a.pyc": "", "deps/a.pth": "", "deps/a.pyc": ""})
	var relocated, volatile []string
	for _, entry := range capture(t, store).Entries {
		if entry.Relocated {
			relocated = append(relocated, entry.Path)
		}
		if entry.Volatile {
			volatile = append(volatile, entry.Path)
		}
	}
	equal(t, [][]string{{"deps/a.pth"}, {"deps/a.pyc"}}, [][]string{relocated, volatile})
}

func TestASettledFileIsReadAgainOnlyIfItMayHaveChanged(t *testing.T) {
	root, store := project(t, map[string]string{"a": "1", "b": "2", "lib/c": "3"})
	// remembered marks the hashes in the index, and returns the files that the next capture takes from there.
	remembered := func(settled bool, change func(*index)) (names []string) {
		capture(t, store)
		var last index
		must(t, load(filepath.Join(store.Dir, "index"), &last))
		for i := range last.Sightings {
			last.Sightings[i].Entry.Hash, last.Sightings[i].Settled = "remembered", settled
		}
		change(&last)
		must(t, save(filepath.Join(store.Dir, "index"), last))
		for _, entry := range capture(t, store).Entries {
			if entry.Hash == "remembered" {
				names = append(names, entry.Path)
			}
		}
		must(t, os.Remove(filepath.Join(store.Dir, "index")))
		return names
	}
	changing := func(name string, change func(*sighting)) func(*index) {
		return func(last *index) {
			for i := range last.Sightings {
				if last.Sightings[i].Entry.Path == name {
					change(&last.Sightings[i])
				}
			}
		}
	}
	equal(t, []string{"a", "b", "lib/c"}, remembered(true, func(*index) {}))
	equal(t, nil, remembered(false, func(*index) {}))
	equal(t, []string{"b", "lib/c"}, remembered(true, changing("a", func(seen *sighting) { seen.Changed-- })))
	equal(t, []string{"a", "lib/c"}, remembered(true, changing("b", func(seen *sighting) { seen.Entry.Size++ })))
	equal(t, []string{"a", "b"}, remembered(true, changing("lib/c", func(seen *sighting) { seen.Entry.Installed = true })))
	equal(t, nil, remembered(true, func(*index) { store.layouts.volatile = append(store.layouts.volatile, "lib/*") }))

	// A file that was written a moment ago could change again within its time stamp.
	write(t, root, map[string]string{"a": "new"})
	capture(t, store)
	equal(t, false, store.loadIndex()["a"].Settled)
	must(t, os.Remove(filepath.Join(root, "b")))
	capture(t, store)
	equal(t, 3, len(store.loadIndex()))
}

func TestAChangeIsOfContentLinkOrTheExecutableBit(t *testing.T) {
	root, store := project(t, map[string]string{"same": "", "gone": "", "also gone": "", "link": "->a", "run": "", "private": "", "dir/x": "", "deps/x": ""})
	before := capture(t, store)
	write(t, root, map[string]string{"link": "->b", "added": "", "deps/x": "1"})
	must(t, errors.Join(os.Remove(filepath.Join(root, "gone")), os.Remove(filepath.Join(root, "also gone")),
		os.Chmod(filepath.Join(root, "run"), 0o744), os.Chmod(filepath.Join(root, "private"), 0o600), os.Chmod(filepath.Join(root, "dir"), 0o700)))
	after := capture(t, store)
	equal(t, []string{"added", "also gone", "gone", "link", "run"}, before.Changed(after, false))
	equal(t, []string{"added", "dir/x", "private", "run", "same"}, after.Files())
	for _, name := range []string{"gone", "dir", "link"} {
		_, err := after.ReadFile(name)
		equal(t, true, errors.Is(err, fs.ErrNotExist))
	}
}

func TestAnOverlayAddsReplacesAndRemovesWhatIsChosen(t *testing.T) {
	root, store := project(t, map[string]string{"code": "old", "t_same": "old", "t_gone": "", "file": "", "t_dir/code": "old", "t_was/below": "", "t_held/a/code": ""})
	before := capture(t, store)
	must(t, errors.Join(os.RemoveAll(root), os.Mkdir(root, 0o755)))
	write(t, root, map[string]string{"code": "new", "t_same": "new", "file/deep/t_new": "new", "file/code": "", "t_dir/code": "new", "t_was": "new"})
	before.Commit = "c"
	overlay := before.Overlay(capture(t, store), func(entry Entry) bool { return strings.HasPrefix(filepath.Base(entry.Path), "t_") })
	equal(t, "code file file/deep file/deep/t_new t_dir t_dir/code t_held t_held/a t_held/a/code t_same t_was", paths(overlay))
	equal(t, map[string]string{"code": "old", "t_same": "new", "file/deep/t_new": "new", "t_dir/code": "old", "t_held/a/code": "", "t_was": "new"}, read(t, checkout(t, store, overlay).Dir))
	equal(t, "c", overlay.Commit)
}
