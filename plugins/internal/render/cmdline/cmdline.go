// Package cmdline writes commands for a user to paste.
package cmdline

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Cupel returns a line for a POSIX shell that runs a command on the session's
// project and policy.
func Cupel(session *engine.Session, command string, args ...string) string {
	words := slices.Concat([]string{"cupel", command}, session.Flags)
	// A policy's values may depend on it.
	if trigger := session.Run.Trigger; trigger != schema.Manual && trigger != "" {
		words = append(words, "--trigger", trigger)
	}
	return shellquote.Join(append(words, args...)...)
}

// Path shortens an absolute path that is inside the current folder.
func Path(path string) string {
	current, _ := os.Getwd()
	if relative, err := filepath.Rel(current, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
