// Package cmdline writes commands for a user to paste.
package cmdline

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/cupel/cupel/engine"
)

// Cupel returns a line for a POSIX shell that runs a command on the session's
// project and policy.
func Cupel(session *engine.Session, command string, args ...string) string {
	return shellquote.Join(slices.Concat([]string{"cupel", command}, session.Flags, args)...)
}

// Path shortens an absolute path that is inside the current folder.
func Path(path string) string {
	current, _ := os.Getwd()
	if relative, err := filepath.Rel(current, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
