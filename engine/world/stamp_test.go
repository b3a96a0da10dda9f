package world

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestEachEditAndEachUndoIsDatedLaterThanAllBefore(t *testing.T) {
	root, store := project(t, map[string]string{"source": "1", "built": "1", "misdated": ""})
	must(t, os.Chtimes(filepath.Join(root, "misdated"), time.Time{}, time.Now().Add(24*time.Hour)))
	workspace := checkout(t, store, capture(t, store))
	second := func(name string) int64 { return modTime(filepath.Join(workspace.Dir, name)) / int64(time.Second) }
	last := second("built")
	for step, change := range []func() error{
		func() error { return workspace.Write("source", []byte("2")) },
		func() error { return workspace.Write("source", []byte("3")) },
		func() error { _, err := workspace.Reset(); return err },
		func() error { return workspace.Touch("source") },
	} {
		must(t, change())
		if now := second("source"); now <= last || now >= second("misdated") {
			t.Fatalf("step %d went from %d to %d", step, last, now)
		}
		last = second("source")
	}

	// A file that has only a new date is not put back again.
	_, err := workspace.Reset()
	must(t, errors.Join(err, os.WriteFile(filepath.Join(workspace.Dir, "junk"), nil, 0o644)))
	last = second("source")
	_, err = workspace.Reset()
	must(t, err)
	equal(t, last, second("source"))
	equal(t, "1", read(t, workspace.Dir)["source"])
}
