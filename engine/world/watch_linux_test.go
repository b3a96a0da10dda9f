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
