// Package paths compares the paths of a project, which are relative to it and have slashes.
package paths

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Within reports whether a path is a folder's own, or lies below it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// MatchAny reports whether a name matches any of some globs.
func MatchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
