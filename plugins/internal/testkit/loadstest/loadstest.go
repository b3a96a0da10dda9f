// Package loadstest has small projects for tests of what runners load.
package loadstest

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
)

// A Tree is a project in memory: the text of each file, by path.
type Tree map[string]string

// Files returns the sorted paths.
func (t Tree) Files() []string { return slices.Sorted(maps.Keys(t)) }

// ReadFile returns a file's content.
func (t Tree) ReadFile(name string) ([]byte, error) {
	text, found := t[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

// Check adds two lists of empty files to a project, and expects the first to be loaded and not the second.
func Check(t *testing.T, loads func(engine.Tree, engine.Test) []string, test engine.Test, project Tree, loaded, others string) {
	t.Helper()
	want := slices.Sorted(strings.FieldsSeq(loaded))
	for _, file := range slices.Concat(want, strings.Fields(others)) {
		project[file] += ""
	}
	if got := loads(project, test); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
