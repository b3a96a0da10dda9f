package world

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWatcherIsQuietUntilAnyWrite(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	file := filepath.Join(dir, "a")
	var w watcher
	defer w.close()
	equal(t, false, w.quiet())
	for name, change := range map[string]func() error{
		"append": func() error { return os.Truncate(file, 5) },
		"mode":   func() error { return os.Chmod(file, 0o600) },
		"remove": func() error { return os.Remove(file) },
		"add":    func() error { return os.Mkdir(filepath.Join(dir, "new"), 0o755) },
		"move":   func() error { return os.Rename(file, filepath.Join(elsewhere, "a")) },
	} {
		// What was written before the watch began is forgotten, however much it was.
		for range 40 {
			write(t, dir, map[string]string{"a": ""})
		}
		w.watch([]string{dir})
		_, err := os.ReadFile(file)
		must(t, err)
		before := w.quiet()
		must(t, change())
		if !before || w.quiet() || w.quiet() {
			t.Errorf("%s: quiet before it: %v", name, before)
		}
	}
}

func TestAWatcherThatMissesAFolderIsNeverQuiet(t *testing.T) {
	dir := t.TempDir()
	var w watcher
	w.watch([]string{dir})
	w.watch([]string{dir, filepath.Join(dir, "gone")})
	equal(t, false, w.quiet())
	w.watch([]string{dir})
	equal(t, true, w.quiet())
	w.close()
	equal(t, false, w.quiet())
}

func TestAnOpenLogCountsTheFilesThatAreOpened(t *testing.T) {
	_, store := project(t, map[string]string{"read": "", "deep/read": "", "unread": ""})
	workspace, err := store.Checkout(t.Context(), capture(t, store), false)
	must(t, err)
	defer func() { must(t, workspace.Close()) }()
	var log OpenLog
	log.Watch(workspace)
	open := func(name string) int {
		_, err := os.ReadFile(filepath.Join(workspace.Dir, name))
		must(t, err)
		return log.Counts()[name]
	}
	equal(t, 1, open("deep/read"))
	equal(t, 1, open("read"))
	equal(t, 2, open("read"))
	log.Close()
	equal(t, 2, open("read"))
	equal(t, 0, log.Counts()["unread"])
}
