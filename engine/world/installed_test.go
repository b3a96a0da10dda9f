package world

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func reset(t *testing.T, workspace *Workspace) bool {
	t.Helper()
	wrote, err := workspace.Reset()
	must(t, err)
	return wrote
}

func TestResetPutsBackInstalledDependencies(t *testing.T) {
	for name, watched := range map[string]bool{"watched": true, "by the folders' times": false} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"deps/a/lib": "1", "deps/b/c/lib": "2"}
			_, store := project(t, files)
			workspace := checkout(t, store, capture(t, store))
			for range 2 {
				if !watched {
					workspace.installed.watcher.close()
					for folder := range workspace.installed.times {
						workspace.installed.times[folder]--
					}
				}
				write(t, workspace.Dir, map[string]string{"deps/a/built": "x", "deps/b/c/deep/built": "x"})
				must(t, os.RemoveAll(filepath.Join(workspace.Dir, "deps/b")))
				equal(t, true, reset(t, workspace))
				equal(t, files, read(t, workspace.Dir))
				equal(t, false, reset(t, workspace))
			}
			write(t, workspace.Dir, map[string]string{"deps/a/lib.pyc": "", "deps/.tmp/x": ""})
			equal(t, false, reset(t, workspace))
		})
	}
}

func TestWhatASetupInstalledIsKept(t *testing.T) {
	_, store := project(t, map[string]string{"deps/old": "1"})
	snapshot := capture(t, store)
	workspace := checkout(t, store, snapshot)
	write(t, workspace.Dir, map[string]string{"deps/new/lib": "2"})
	must(t, workspace.Keep())
	write(t, workspace.Dir, map[string]string{"deps/junk": "", "deps/new/junk": ""})
	reset(t, workspace)
	equal(t, map[string]string{"deps/old": "1", "deps/new/lib": "2"}, read(t, workspace.Dir))
	must(t, workspace.Switch(t.Context(), snapshot))
	equal(t, map[string]string{"deps/old": "1"}, read(t, workspace.Dir))
}

func TestAWriteIntoASharedFileDisturbsTheOtherWorkspacesOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a write in place")
	}
	files := map[string]string{"deps/lib": "sound"}
	_, store := project(t, files)
	snapshot := capture(t, store)
	writer, other := checkout(t, store, snapshot), checkout(t, store, snapshot)
	for _, first := range []bool{true, false} {
		must(t, os.WriteFile(filepath.Join(writer.Dir, "deps/lib"), []byte("dirty"), 0o644))
		reset(t, other)
		equal(t, true, reset(t, writer))
		equal(t, []bool{first, false}, []bool{other.Disturbed(), writer.Disturbed()})
		equal(t, files, read(t, other.Dir))
		equal(t, files, read(t, writer.Dir))
	}
}

func TestDamageThatKeepsSizeAndTimeIsMended(t *testing.T) {
	files := map[string]string{"a": "sound", "deps/b": "sound"}
	root, store := project(t, files)
	must(t, checkout(t, store, capture(t, store)).Close())
	for name, content := range read(t, store.Dir) {
		path := filepath.Join(store.Dir, name)
		if info, err := os.Stat(path); content == "sound" {
			must(t, errors.Join(err, os.WriteFile(path, []byte("s0und"), 0o644), os.Chtimes(path, info.ModTime(), info.ModTime())))
		}
	}
	later, err := Open(filepath.Dir(filepath.Dir(store.Dir)), root, []Layout{testLayout})
	must(t, err)
	defer later.Close()
	snapshot := &Snapshot{Entries: capture(t, store).Entries, store: later}
	equal(t, files, read(t, checkout(t, later, snapshot).Dir))
}
