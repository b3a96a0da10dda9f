package impact

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// An Analyzer compares one run's inputs with those of earlier runs.
type Analyzer struct {
	Now *Inputs
	// Tree has the files that Now describes.
	Tree engine.Tree
	// Language is that of the tests, and LanguageOf gives any file's, or nil for data.
	Language   *engine.Language
	LanguageOf func(file string) *engine.Language
	// Readers returns, by data file, the test files that open it. It runs tests, and is called at most once.
	Readers func(context.Context) map[string][]string

	readers map[string][]string
}

// An Impact is what has changed for the tests since an earlier run.
type Impact struct {
	// Tests has the IDs of the earlier tests that may now do something else, or are gone.
	Tests map[string]bool
	// Shared has the changed files on which any test may depend: helpers, settings,
	// data, and the code outside function bodies.
	Shared []string
	// Bodies has, by file, the places of the function bodies that were edited.
	Bodies map[string][]int
}

// Since compares with an earlier run. counts says which shared files are of interest.
func (a *Analyzer) Since(ctx context.Context, old *Inputs, counts func(file string) bool) Impact {
	found := Impact{Tests: map[string]bool{}, Bodies: map[string][]int{}}
	var outlines, data []string
	for _, file := range changedFiles(old, a.Now) {
		before, existed := old.Files[file]
		after, exists := a.Now.Files[file]
		switch {
		case !existed && after.HasTests:
			// Tests that are new can't make an old one do less.
		case a.isHelperOfFolder(file) && !before.HasTests:
			outlines = append(outlines, file)
		case before.HasTests && (a.Language.TestCode == nil || a.isTestCode(file)):
			if !after.HasTests || before.Outline != after.Outline {
				outlines = append(outlines, file)
			}
		case len(before.Bodies) > 0 && before.Outline == after.Outline:
			for place, body := range before.Bodies {
				if body != after.Bodies[place] {
					found.Bodies[file] = append(found.Bodies[file], place)
				}
			}
		case !old.opened(file) && !a.Now.opened(file) && !before.Link && !after.Link, !counts(file):
		case exists && !after.Link && a.Now.Opened != nil && a.LanguageOf(file) == nil:
			data = append(data, file)
		default:
			found.Shared = append(found.Shared, file)
		}
	}
	users, helpers := a.usersOf(outlines, old)
	found.Shared = append(found.Shared, helpers...)
	if len(found.Shared) == 0 {
		var readers map[string]bool
		readers, found.Shared = a.readersOf(ctx, data)
		maps.Copy(users, readers)
	}
	current := map[string]Test{}
	for _, test := range a.Now.Tests {
		current[test.ID] = test
	}
	for _, test := range old.Tests {
		if current[test.ID] != test || users[test.File] {
			found.Tests[test.ID] = true
		}
	}
	return found
}

func changedFiles(old, now *Inputs) (changed []string) {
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

func (a *Analyzer) isTestCode(file string) bool {
	return a.LanguageOf(file) == a.Language && a.Language.IsTestSide != nil && a.Language.IsTestSide(file)
}

// isHelperOfFolder reports whether a file is one that only the tests beside it can use.
func (a *Analyzer) isHelperOfFolder(file string) bool {
	return a.Language.FolderScope && a.isTestCode(file) &&
		slices.ContainsFunc(a.Now.Tests, func(test Test) bool { return test.Group == path.Dir(file) })
}

// usersOf returns some edited test files with the files that may use what they declare: those
// that name them, or share their folder's scope. helpers are the users that hold no test.
func (a *Analyzer) usersOf(edited []string, old *Inputs) (users map[string]bool, helpers []string) {
	users = map[string]bool{}
	if len(edited) == 0 {
		return users, nil
	}
	texts := map[string][]byte{}
	for file, input := range a.Now.Files {
		if input.HasTests || a.isTestCode(file) && a.Now.opened(file) {
			texts[file], _ = a.Tree.ReadFile(file) // A file that can't be read names nothing.
		}
	}
	for _, file := range edited {
		users[file] = true
	}
	for queue := slices.Clone(edited); len(queue) > 0; queue = queue[1:] {
		uses := a.uses(queue[0])
		for file, text := range texts {
			if users[file] || !uses(file, text) {
				continue
			}
			users[file], queue = true, append(queue, file)
			if !a.Language.FolderScope && !a.Now.Files[file].HasTests && !old.Files[file].HasTests {
				helpers = append(helpers, file)
			}
		}
	}
	return users, helpers
}

func (a *Analyzer) uses(used string) func(file string, text []byte) bool {
	if a.Language.FolderScope {
		return func(file string, _ []byte) bool { return path.Dir(file) == path.Dir(used) }
	}
	stem := strings.ToValidUTF8(strings.TrimSuffix(path.Base(used), path.Ext(used)), "")
	word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(stem) + `($|\W)`)
	return func(_ string, text []byte) bool { return bytes.Contains(text, []byte(stem)) && word.Match(text) }
}

// readersOf finds the test files that open some data files. It also returns the data
// files that it can't put down to tests, such as those that a build or a start-up reads.
func (a *Analyzer) readersOf(ctx context.Context, data []string) (readers map[string]bool, unexplained []string) {
	readers = map[string]bool{}
	if len(data) > 0 && a.readers == nil {
		a.readers = a.Readers(ctx)
	}
	for _, file := range data {
		for _, reader := range a.readers[file] {
			readers[reader] = true
		}
		if len(a.readers[file]) == 0 {
			unexplained = append(unexplained, file)
		}
	}
	return readers, unexplained
}
