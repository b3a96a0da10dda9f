package sides

import (
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// largestText is the size over which a file is not searched for the names of others.
const largestText = 1 << 20

// A project is one state, which remembers what was read of it.
type project struct {
	Rules
	tree       engine.Tree
	files      []string
	tests      []string
	texts      map[string][]byte
	users      map[string][]string
	references map[string]reference
}

func newProject(rules Rules, tree engine.Tree) *project {
	return &project{Rules: rules, tree: tree, files: tree.Files(), texts: map[string][]byte{}, users: map[string][]string{}, references: map[string]reference{}}
}

// Files and ReadFile make it a Tree that lists its files once.
func (p *project) Files() []string                      { return p.files }
func (p *project) ReadFile(file string) ([]byte, error) { return p.tree.ReadFile(file) }

func (p *project) has(file string) bool {
	_, found := slices.BinarySearch(p.files, file)
	return found
}

func (p *project) text(file string) []byte {
	text, known := p.texts[file]
	if !known {
		// A file that the cache has lost is reported when its world is opened.
		if text, _ = p.tree.ReadFile(file); len(text) > largestText {
			text = nil
		}
		p.texts[file] = text
	}
	return text
}

func (p *project) isTestFile(file string) bool {
	language := p.Plugins.LanguageOf(file)
	return p.has(file) && p.ByName(file) && slices.ContainsFunc(p.Plugins.Runners, func(runner *engine.Runner) bool {
		serves := language == nil && runner.Language == "" || language != nil && runner.Language == language.Name
		return serves && runner.IsTestFile != nil && runner.IsTestFile(file, p.text(file))
	})
}

func (p *project) testFiles() []string {
	if p.tests == nil {
		p.tests = slices.DeleteFunc(slices.Clone(p.files), func(file string) bool { return !p.isTestFile(file) })
	}
	return p.tests
}

// ships reports whether a manifest above a file gives it to the project's users.
func (p *project) ships(file string) bool {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		for _, language := range p.Plugins.Languages {
			for _, kind := range language.Ecosystem.Manifests {
				name := path.Join(dir, kind.Pattern)
				if kind.Entries == nil || !p.has(name) {
					continue
				}
				for entry := range strings.SplitSeq(kind.Entries(name, p.text(name)), `"`) {
					if entry = path.Join(dir, entry); entry == file || entry+path.Ext(file) == file {
						return true
					}
				}
			}
		}
		if dir == "." {
			return false
		}
	}
}

// isOnlyCode reports whether tests have no other code of a file's language to test.
func (p *project) isOnlyCode(file string) bool {
	language := p.Plugins.LanguageOf(file)
	return language != nil && !slices.ContainsFunc(p.files, func(other string) bool {
		return other != file && p.Plugins.LanguageOf(other) == language && !p.ByName(other)
	})
}

// outsideHome reports whether a module lies beside the folders that hold its
// language's code, such as src or a Python package, and in none of them.
func (p *project) outsideHome(file string) bool {
	homeOf := func(file string) string {
		home := ""
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if slices.Contains(homeNames, path.Base(dir)) || p.has(dir+"/__init__.py") {
				home = dir
			}
		}
		return home
	}
	language := p.Plugins.LanguageOf(file)
	return homeOf(file) == "" && slices.ContainsFunc(p.files, func(other string) bool {
		if p.Plugins.LanguageOf(other) != language {
			return false
		}
		home := homeOf(other)
		return home != "" && (path.Dir(home) == "." || strings.HasPrefix(file, path.Dir(home)+"/")) && !p.ByName(other)
	})
}
