package mutate

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
)

// An impact is what has changed for the tests since an earlier run.
type impact struct {
	// tests has the IDs of the earlier tests that may now do something else, or are gone.
	tests map[string]bool
	// shared has the changed files on which any test may depend: helpers, settings,
	// data, and the code outside function bodies.
	shared []string
	// bodies has, by file, the places of the function bodies that were edited.
	bodies map[string][]int
}

// impactSince compares an earlier run's inputs with this one's. counts says which
// shared files are of interest, and may be nil for all.
func (c *campaign) impactSince(ctx context.Context, old *inputs, counts func(file string) bool) impact {
	now := c.inputs
	found := impact{tests: map[string]bool{}, bodies: map[string][]int{}}
	var outlines, data []string
	for _, file := range changedFiles(old, now) {
		before, existed := old.Files[file]
		after, exists := now.Files[file]
		switch {
		case !existed && after.HasTests:
			// Tests that are new can't make an old one do less.
		case c.isHelperOfFolder(file) && !before.HasTests:
			outlines = append(outlines, file)
		case before.HasTests:
			if !after.HasTests || before.Outline != after.Outline {
				outlines = append(outlines, file)
			}
		case len(before.Bodies) > 0 && before.Outline == after.Outline:
			for place, body := range before.Bodies {
				if body != after.Bodies[place] {
					found.bodies[file] = append(found.bodies[file], place)
				}
			}
		case !old.opened(file) && !now.opened(file) && !before.Link && !after.Link, counts != nil && !counts(file):
		case exists && !after.Link && now.Opened != nil && c.Plugins.LanguageOf(file) == nil:
			data = append(data, file)
		default:
			found.shared = append(found.shared, file)
		}
	}
	users, shared := c.usersOfTestFiles(outlines, old)
	found.shared = append(found.shared, shared...)
	if len(found.shared) == 0 {
		readers, unexplained := c.readersOf(ctx, data)
		maps.Copy(users, readers)
		found.shared = unexplained
	}
	current := map[string]testInput{}
	for _, test := range now.Tests {
		current[test.ID] = test
	}
	for _, test := range old.Tests {
		if current[test.ID] != test || users[test.File] {
			found.tests[test.ID] = true
		}
	}
	return found
}

func changedFiles(old, now *inputs) (changed []string) {
	for file, before := range old.Files {
		if now.Files[file].Content != before.Content {
			changed = append(changed, file)
		}
	}
	for file := range now.Files {
		if _, existed := old.Files[file]; !existed {
			changed = append(changed, file)
		}
	}
	slices.Sort(changed)
	return changed
}

// usersOfTestFiles returns some test files with those that may use their helpers: the
// ones that name them, or share their folder's names. shared are the helpers that do.
func (c *campaign) usersOfTestFiles(edited []string, old *inputs) (users map[string]bool, shared []string) {
	users = map[string]bool{}
	if len(edited) == 0 {
		return users, nil
	}
	texts := map[string][]byte{}
	for file, input := range c.inputs.Files {
		if input.HasTests || c.Plugins.LanguageOf(file) == c.area.language && c.area.isTestSide(file) && c.inputs.opened(file) {
			texts[file], _ = c.World.Snapshot.ReadFile(file) // A file that can't be read names nothing.
		}
	}
	for _, file := range edited {
		users[file] = true
	}
	for queue := slices.Clone(edited); len(queue) > 0; queue = queue[1:] {
		used := queue[0]
		stem := []byte(strings.TrimSuffix(path.Base(used), path.Ext(used)))
		for file, text := range texts {
			folderScope := c.area.language.FolderScope
			if users[file] || folderScope && path.Dir(file) != path.Dir(used) || !folderScope && !containsWord(text, stem) {
				continue
			}
			users[file], queue = true, append(queue, file)
			if !folderScope && !c.inputs.Files[file].HasTests && !old.Files[file].HasTests {
				shared = append(shared, file)
			}
		}
	}
	return users, shared
}

// isHelperOfFolder reports whether a file is one that only the tests beside it can use.
func (c *campaign) isHelperOfFolder(file string) bool {
	return c.area.language.FolderScope && c.Plugins.LanguageOf(file) == c.area.language && c.area.isTestSide(file) &&
		slices.ContainsFunc(c.atlas.groups, func(group *group) bool { return group.name == path.Dir(file) })
}

// readersOf finds the test files whose tests open some data files, by running each
// in turn. It returns the data files that it can't put down to tests, such as those
// that a build or a start-up reads.
func (c *campaign) readersOf(ctx context.Context, data []string) (readers map[string]bool, unexplained []string) {
	readers = map[string]bool{}
	for _, file := range data {
		if c.readers == nil {
			c.readers = c.probeReaders(ctx)
		}
		for _, reader := range c.readers[file] {
			readers[reader] = true
		}
		if len(c.readers[file]) == 0 {
			unexplained = append(unexplained, file)
		}
	}
	return readers, unexplained
}

// probeReaders returns, by data file, the test files that open it each time they run.
func (c *campaign) probeReaders(ctx context.Context) map[string][]string {
	readers, once := map[string][]string{}, map[string]bool{}
	bench := c.benches[0]
	opens := func(tests batch) (files []string, sound bool) {
		before := c.area.opened.Counts()
		var run trialRun
		err := bench.inSlot(ctx, func() (err error) {
			run, err = tests.control(ctx, bench)
			return err
		})
		after := c.area.opened.Counts()
		for file, count := range after {
			if _, isFile := c.inputs.Files[file]; isFile && count > before[file] && c.Plugins.LanguageOf(file) == nil {
				files = append(files, file)
			}
		}
		return files, err == nil && !run.failed() && after != nil
	}
	for _, tests := range groupBy(c.atlas.tests, func(test *test) [2]string { return [2]string{test.group.name, test.File} }) {
		first, sound := opens(tests)
		again := first
		if sound && len(first) > 0 {
			again, sound = opens(tests)
		}
		if !sound || len(c.atlas.upset) > 0 {
			return map[string][]string{}
		}
		for _, file := range first {
			readers[file] = append(readers[file], tests[0].File)
			// A warm worker has kept it, and may serve it to any test.
			once[file] = once[file] || !slices.Contains(again, file)
		}
	}
	maps.DeleteFunc(readers, func(file string, _ []string) bool { return once[file] })
	return readers
}

func containsWord(text, word []byte) bool {
	isLetter := func(at int) bool {
		return at >= 0 && at < len(text) && strings.ContainsRune(wordCharacters, rune(text[at]))
	}
	for from := 0; len(word) > 0; {
		at := bytes.Index(text[from:], word)
		if at < 0 {
			break
		}
		if from += at; !isLetter(from-1) && !isLetter(from+len(word)) {
			return true
		}
		from++
	}
	return false
}

const wordCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
