package world

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

var testLayout = Layout{
	Installed: func(name string, _ func(string) bool) bool { return name == "deps" },
	Caches:    []string{"**/cache", "**/deps/.tmp"},
	Relocated: []string{"**/*.pth"},
	Volatile:  []string{"**/*.pyc"},
}

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t fataler, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

// write makes files; a content that starts with "->" makes a link.
func write(t fataler, root string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.RemoveAll(path)))
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func read(t fataler, root string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name, _ := relative(root, path)
		if name == ".git" && entry.IsDir() {
			return filepath.SkipDir
		} else if target, linkErr := os.Readlink(path); linkErr == nil {
			files[name] = "->" + target
		} else if content, readErr := os.ReadFile(path); readErr == nil {
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func project(t *testing.T, files map[string]string) (string, *Store) {
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(base, "my project")
	must(t, os.Mkdir(root, 0o755))
	write(t, root, files)
	store, err := Open(filepath.Join(base, "cache"), root, []Layout{testLayout})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return root, store
}

func capture(t *testing.T, store *Store) *Snapshot {
	snapshot, err := store.Capture(t.Context())
	must(t, err)
	return snapshot
}

func checkout(t *testing.T, store *Store, snapshot *Snapshot) *Workspace {
	workspace, err := store.Checkout(t.Context(), snapshot, false)
	must(t, err)
	t.Cleanup(func() { must(t, workspace.Close()) })
	return workspace
}

func TestACopyKeepsModesAndLeavesOutCaches(t *testing.T) {
	root, store := project(t, map[string]string{
		"run": "#!", "größe.txt": "x", ".git/HEAD": "", ".cupel/result.json": "", "a/cache/x": "", "deps/cache/kept": "k", "deps/.tmp/x": "",
	})
	must(t, errors.Join(os.Chmod(filepath.Join(root, "run"), 0o750), os.Mkdir(filepath.Join(root, "empty"), 0o755)))
	workspace := checkout(t, store, capture(t, store))
	equal(t, map[string]string{"run": "#!", "größe.txt": "x", "deps/cache/kept": "k"}, read(t, workspace.Dir))
	for name, mode := range map[string]fs.FileMode{"run": 0o750, "empty": fs.ModeDir | 0o755} {
		info, err := os.Stat(filepath.Join(workspace.Dir, name))
		must(t, err)
		equal(t, mode, info.Mode())
	}
}

func TestLinksAndPathsLeadIntoTheCopy(t *testing.T) {
	root, store := project(t, map[string]string{"src/a": "a", "../outside": "o"})
	write(t, root, map[string]string{
		"deps/absolute": "->" + root + "/src", "deps/relative": "->../src", "around": "->../my project/src/a", "out": "->../outside",
		"deps/own.pth": root + "/src\n" + root + "-other\n",
	})
	workspace := checkout(t, store, capture(t, store))
	equal(t, map[string]string{
		"src/a": "a", "deps/absolute": "->../src", "deps/relative": "->../src", "around": "->src/a", "out": "->" + filepath.Dir(root) + "/outside",
		"deps/own.pth": workspace.Dir + "/src\n" + root + "-other\n",
	}, read(t, workspace.Dir))
}

func TestAWriteToADependencyReachesNeitherTheUserNorTheNextRun(t *testing.T) {
	files := map[string]string{"deps/lib": "sound"}
	root, store := project(t, files)
	first := checkout(t, store, capture(t, store))
	must(t, os.WriteFile(filepath.Join(first.Dir, "deps/lib"), []byte("dirty"), 0o644))
	must(t, first.Close())
	equal(t, files, read(t, root))
	equal(t, files, read(t, checkout(t, store, capture(t, store)).Dir))
}

func TestResetReturnsToWhatWasKept(t *testing.T) {
	_, store := project(t, map[string]string{"a": "1", "dir/b": "2", "deps/lib": "3"})
	workspace := checkout(t, store, capture(t, store))
	must(t, errors.Join(workspace.Write("a", []byte("woven")), workspace.Write("new/runtime", []byte("r")), workspace.Keep()))
	wrote, err := workspace.Reset()
	must(t, err)
	equal(t, false, wrote)

	write(t, workspace.Dir, map[string]string{"a": "WOVEN", "dir": "now a file", "locked/junk": "", "cache/x": "stays"})
	write(t, workspace.Temp, map[string]string{"left": ""})
	must(t, errors.Join(os.Chmod(filepath.Join(workspace.Dir, "locked"), 0o500), os.RemoveAll(filepath.Join(workspace.Dir, "deps"))))
	wrote, err = workspace.Reset()
	must(t, err)
	equal(t, true, wrote)
	equal(t, map[string]string{"a": "woven", "dir/b": "2", "new/runtime": "r", "deps/lib": "3", "cache/x": "stays"}, read(t, workspace.Dir))
	equal(t, map[string]string{}, read(t, workspace.Temp))

	// The folder was made anew, and a write deep in it is still seen.
	must(t, os.WriteFile(filepath.Join(workspace.Dir, "dir/b"), []byte("3"), 0o644))
	for _, want := range []bool{true, false} {
		wrote, err = workspace.Reset()
		must(t, err)
		equal(t, want, wrote)
	}
}

func TestOpenWorkspacesShareNoFolder(t *testing.T) {
	_, store := project(t, map[string]string{"a": "1"})
	snapshot := capture(t, store)
	first, second := checkout(t, store, snapshot), checkout(t, store, snapshot)
	if first.Dir == second.Dir || first.Temp == second.Temp {
		t.Fatal(first.Dir, first.Temp)
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	root, store := project(t, nil)
	then := time.Now().Add(-time.Hour)
	for _, content := range []string{"one", "two"} {
		write(t, root, map[string]string{"a": content})
		must(t, os.Chtimes(filepath.Join(root, "a"), then, then))
		workspace := checkout(t, store, capture(t, store))
		equal(t, map[string]string{"a": content}, read(t, workspace.Dir))
		must(t, workspace.Close())
	}
}

func TestASavedSnapshotOutlivesEditsAndPruning(t *testing.T) {
	root, store := project(t, map[string]string{"a": "armed"})
	must(t, store.Save(Armed, capture(t, store)))
	for _, content := range []string{"passing", "today"} {
		write(t, root, map[string]string{"a": content})
		capture(t, store)
	}
	must(t, store.prune())
	objects, _ := os.ReadDir(filepath.Join(store.Dir, "objects"))
	equal(t, 2, len(objects))
	armed, err := store.Load(Armed)
	must(t, err)
	equal(t, map[string]string{"a": "armed"}, read(t, checkout(t, store, armed).Dir))
}

func TestADamagedCacheIsMadeAgain(t *testing.T) {
	files := map[string]string{"a": "1", "deps/b": "2"}
	_, store := project(t, files)
	must(t, checkout(t, store, capture(t, store)).Close())
	for name := range read(t, store.Dir) {
		must(t, os.WriteFile(filepath.Join(store.Dir, name), []byte("garbage"), 0o644))
	}
	equal(t, files, read(t, checkout(t, store, capture(t, store)).Dir))
}

func TestFingerprintsFollowContent(t *testing.T) {
	root, store := project(t, map[string]string{"a": "1", "deps/b": "2"})
	before := capture(t, store)
	write(t, root, map[string]string{"a": "changed", "deps/b": "2", "deps/b.pyc": "bytecode"})
	after := capture(t, store)
	equal(t, before.Fingerprint(true), after.Fingerprint(true))
	equal(t, []string{"a"}, before.Changed(after, false))
	write(t, root, map[string]string{"deps/b": "3"})
	equal(t, []string{"deps/b"}, before.Changed(capture(t, store), true))
	equal(t, false, before.Fingerprint(true) == capture(t, store).Fingerprint(true))
}

func TestAWorkspaceEqualsEachSnapshotItIsSwitchedTo(t *testing.T) {
	root, store := project(t, nil)
	workspace := checkout(t, store, capture(t, store))
	name := rapid.SampledFrom([]string{"a", "b", "a/b", "a/c/d", "deps/a", "deps/a/b"})
	rapid.Check(t, func(r *rapid.T) {
		files := rapid.MapOf(name, rapid.SampledFrom([]string{"", "x", "y", "->b"})).Draw(r, "files")
		maps.DeleteFunc(files, func(file, _ string) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(other string) bool { return strings.HasPrefix(file, other+"/") })
		})
		must(r, errors.Join(os.RemoveAll(root), os.Mkdir(root, 0o755)))
		write(r, root, files)
		must(r, workspace.Switch(t.Context(), capture(t, store)))
		equal(r, files, read(r, workspace.Dir))
	})
}

// testdata has a store that each released format saved. None may change.
func TestArmedSnapshotsOfEveryFormatOpen(t *testing.T) {
	for format := 1; format <= snapshotFormat; format++ {
		_, store := project(t, nil)
		saved, err := os.ReadFile(fmt.Sprintf("testdata/armed-format-%d", format))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(store.Dir, "snapshots", Armed), saved, 0o600))
		// The object of "dir/a", which git would not give its time and mode.
		object, then := filepath.Join(store.Dir, "objects", fmt.Sprintf("%x-3b9aca00-644", sha256.Sum256([]byte("armed")))), time.Unix(1, 0)
		must(t, errors.Join(os.WriteFile(object, []byte("armed"), 0o644), os.Chmod(object, 0o644), os.Chtimes(object, then, then)))

		armed, err := store.Load(Armed)
		must(t, err)
		equal(t, map[string]string{"toolchain": "1.0"}, armed.Notes)
		equal(t, map[string]string{"dir/a": "armed", "deps/link": "->../dir"}, read(t, checkout(t, store, armed).Dir))
		equal(t, []string{"deps/link"}, armed.Changed(&Snapshot{}, true))
	}
}
