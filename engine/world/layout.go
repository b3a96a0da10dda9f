// Package world keeps snapshots of a project in the cache, and makes private
// copies of them to run tests in.
package world

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Layout tells what the folders of one ecosystem are for.
type Layout struct {
	// Installed reports whether a folder holds installed dependencies. has tells
	// whether a path exists relative to that folder, such as "pyvenv.cfg" or
	// "../composer.json". Workspaces share one copy of these files, not the user's.
	Installed func(name string, has func(string) bool) bool
	// Built reports in the same way whether a folder holds a compiler's output. It is then one of the Caches.
	Built func(name string, has func(string) bool) bool
	// Caches are patterns, over project paths, for what tools can make again.
	// They are not copied, and what a test writes there is not put back. Among
	// installed dependencies only a pattern that names their folder applies.
	Caches []string
	// Relocated are patterns for installed text files that name the project's
	// absolute path. Each workspace gets them with its own path instead.
	Relocated []string
	// Volatile are patterns for installed files that say nothing of the
	// dependencies' content, such as bytecode. Fingerprints leave them out.
	Volatile []string
	// Receipts are patterns for installed files that record where or when they were
	// installed, and so differ between two installs of the same dependencies.
	Receipts []string
}

// layouts are the layouts of all ecosystems, as one.
type layouts struct {
	installed, built                      []func(string, func(string) bool) bool
	caches, relocated, volatile, receipts globs
}

func combine(all []Layout) layouts {
	var combined layouts
	for _, layout := range all {
		if layout.Installed != nil {
			combined.installed = append(combined.installed, layout.Installed)
		}
		if layout.Built != nil {
			combined.built = append(combined.built, layout.Built)
		}
		combined.caches = append(combined.caches, layout.Caches...)
		combined.relocated = append(combined.relocated, layout.Relocated...)
		combined.volatile = append(combined.volatile, layout.Volatile...)
		combined.receipts = append(combined.receipts, layout.Receipts...)
	}
	return combined
}

func (l layouts) isInstalled(root, folder string) bool { return isMarked(l.installed, root, folder) }

func (l layouts) isBuilt(root, folder string) bool { return isMarked(l.built, root, folder) }

func isMarked(tests []func(string, func(string) bool) bool, root, folder string) bool {
	has := func(relative string) bool {
		_, err := os.Lstat(filepath.Join(root, folder, relative))
		return err == nil
	}
	return slices.ContainsFunc(tests, func(test func(string, func(string) bool) bool) bool {
		return test(path.Base(folder), has)
	})
}

// cachesIn returns the cache patterns that apply in a folder of installed dependencies.
func (l layouts) cachesIn(folder string) globs {
	return slices.DeleteFunc(slices.Clone(l.caches), func(pattern string) bool {
		return !strings.Contains(pattern, path.Base(folder)+"/")
	})
}

type globs []string

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}
