package prove

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/plugins/prove/internal/sides"
	"github.com/cupel/cupel/schema"
)

// A change is the difference between two states of the project, split into the
// fix and the test side.
type change struct {
	plugins *engine.Registry
	// asked and folders are what the user named.
	asked, folders []string
	rules          sides.Rules
	sorter         *sides.Sorter

	// old is the project as it was, and before is old with today's test side and unsure files.
	old, before, after *engine.World
	// files are all that changed. Each is in one of the other lists.
	files, fix, tests []string
	unsure            []schema.UnsureFile
	// grafts has the files of the product whose test code changed. One is in the fix too if its other code did.
	grafts map[string]*graft
	// ignored are the files that git ignores.
	ignored []string
}

// ask takes the files and folders that the user named.
func (c *change) ask(names []string) error {
	for _, name := range names {
		if entry, found := c.after.Snapshot.Entry(name); found && !entry.Mode.IsDir() {
			c.asked = append(c.asked, name)
		} else if found || name == "." {
			c.folders = append(c.folders, name)
		} else {
			return fmt.Errorf("the after world has no %s", name)
		}
	}
	return nil
}

// split works out the before world and what changed on each side.
func (c *change) split(ctx context.Context, root string, suites []engine.Test) error {
	changed := c.old.Snapshot.Changed(c.after.Snapshot, false)
	ignored, err := gitIgnored(ctx, root, changed)
	if err != nil {
		return err
	}
	c.rules.Named = slices.DeleteFunc(slices.Clone(c.asked), c.isProductWithTests)
	c.grafts, c.ignored = map[string]*graft{}, ignored
	c.sorter = sides.New(c.rules, sides.Change{
		Old: c.old.Snapshot, Now: c.after.Snapshot, Suites: suites, Files: changed, Ignored: ignored,
	})
	var shared []string
	for _, file := range changed {
		kind, _ := manifest.Of(c.plugins.Languages, file)
		switch side, why := c.sorter.Of(file); {
		// Both worlds must run their tests the same way.
		case side == sides.Tests || c.servesOnlyTests(file) || manifest.Differ(kind.TestSettings, file, c.versionsOf(file)):
			c.tests, shared = append(c.tests, file), append(shared, file)
		case side == sides.Unsure:
			c.unsure, shared = append(c.unsure, schema.UnsureFile{File: file, Why: why}), append(shared, file)
		case c.mayMix(file):
			if err := c.splitFile(file); err != nil {
				return err
			}
		default:
			c.fix = append(c.fix, file)
		}
	}
	before := *c.old
	before.Snapshot, err = c.oldWith(append(shared, c.tests...))
	c.before, c.files = &before, changed
	return err
}

// oldWith returns the old project with some files as they are today: of a graft, only the test code.
func (c *change) oldWith(files []string) (_ *world.Snapshot, err error) {
	snapshot := overlay(c.old.Snapshot, c.after.Snapshot, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return c.grafts[file] != nil }))
	for file, grafted := range c.grafts {
		if err == nil && has(snapshot, file) {
			snapshot, err = snapshot.With(file, []byte(grafted.text))
		}
	}
	return snapshot, err
}

// overlay returns base with these files, and the folders around them, as in other.
func overlay(base, other *world.Snapshot, files []string) *world.Snapshot {
	chosen := map[string]bool{}
	for _, file := range files {
		for ; file != "."; file = path.Dir(file) {
			chosen[file] = true
		}
	}
	return base.Overlay(other, func(entry world.Entry) bool { return chosen[entry.Path] })
}

// names reports whether the user named a file or, if they named none, the change touched it.
func (c *change) names(file string) bool {
	if c.narrowed() {
		return slices.Contains(c.asked, file) || c.inFolders(file)
	}
	return slices.Contains(c.tests, file)
}

func (c *change) narrowed() bool { return len(c.asked)+len(c.folders) > 0 }

func (c *change) inFolders(file string) bool {
	return slices.ContainsFunc(c.folders, func(dir string) bool { return paths.Within(file, dir) })
}

// onlyUses reports whether a test file runs only because a helper or fixture changed.
func (c *change) onlyUses(file string) bool { return !c.names(file) }

// deleted returns the test-side files that the change removed.
func (c *change) deleted() []string {
	return slices.DeleteFunc(slices.Clone(c.tests), func(file string) bool { return has(c.after.Snapshot, file) })
}

// An edit is a test-side file that changed.
type edit struct {
	now   text
	added bool
	// oldCode is what it had or, for an added file, what the deleted files had.
	oldCode string
}

func (c *change) testTexts() map[string]edit {
	var deleted text
	for _, file := range c.deleted() {
		deleted = append(deleted, newText(read(c.old.Snapshot, file))...)
	}
	deletedCode, edits := deleted.code(), map[string]edit{}
	for _, file := range c.tests {
		next := edit{now: newText(read(c.after.Snapshot, file)), added: true, oldCode: deletedCode}
		if has(c.old.Snapshot, file) {
			next.added, next.oldCode = false, newText(read(c.old.Snapshot, file)).code()
		}
		edits[file] = next
	}
	return edits
}

// introduces reports whether the fix brings in a name that its files did not have.
func (c *change) introduces(name string) bool {
	mentions := func(snapshot *world.Snapshot) bool {
		word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(name) + `($|\W)`)
		return slices.ContainsFunc(c.fix, func(file string) bool {
			return has(snapshot, file) && word.MatchString(file) || word.Match(read(snapshot, file))
		})
	}
	return name != "" && mentions(c.after.Snapshot) && !mentions(c.old.Snapshot)
}

func has(snapshot *world.Snapshot, file string) bool {
	_, found := snapshot.Entry(file)
	return found
}

// read gives nothing for a file that is not there. One that the cache has lost
// is reported when its world is opened.
func read(snapshot *world.Snapshot, file string) []byte {
	content, _ := snapshot.ReadFile(file)
	return content
}

// within reports whether a path is a folder or lies below it.

func (c *change) versionsOf(file string) func() (before, after []byte) {
	return func() (before, after []byte) { return read(c.old.Snapshot, file), read(c.after.Snapshot, file) }
}
