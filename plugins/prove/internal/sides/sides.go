// Package sides tells the product of a project from what only serves its tests.
package sides

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// A Side is where a file belongs.
type Side int

// The sides. To take code for the tests' can cost a proof, but to take a helper
// for the product can give a false one, so a doubt is neither.
const (
	Product Side = iota
	Tests
	Unsure
)

// Rules are what the user and the conventions say, by a file's name alone.
type Rules struct {
	Plugins *engine.Registry
	// Named are the test files that the user named. The others are the policy's patterns.
	Named, TestSide, ProductSide []string
}

// Habits that go across languages.
var (
	forTests   = regexp.MustCompile(`(?i)(^|/)(tests?/|testdata/|test[_-]?(util|helper|support)s?[./]|(\.env\.(test|testing|ci)(\.\w+)?|\.?test(ing)?\.env)$)`)
	specFolder = regexp.MustCompile(`(^|/)spec/`)
)

func (r Rules) declaresTests(file string) bool {
	return slices.Contains(r.Named, file) || paths.MatchAny(r.TestSide, file)
}

// ByName reports whether a file's name puts it on the test side. A source file's
// own language decides, and any language may claim other files.
func (r Rules) ByName(file string) bool {
	if r.declaresTests(file) || forTests.MatchString(file) {
		return true
	}
	if language := r.Plugins.LanguageOf(file); language != nil {
		return language.IsTestSide(file)
	}
	return specFolder.MatchString(file) ||
		slices.ContainsFunc(r.Plugins.Languages, func(language *engine.Language) bool { return language.IsTestSide(file) }) ||
		slices.ContainsFunc(r.Plugins.Runners, func(runner *engine.Runner) bool {
			return runner.Language == "" && runner.IsTestFile != nil && runner.IsTestFile(file, nil)
		})
}

// A Sorter sorts the files of one change. It is not safe for concurrent use.
type Sorter struct {
	Rules
	old, now *project
	changed  []string
	// ignored has the changed files that git ignores, and loaded those that a runner is told to load.
	ignored, loaded map[string]bool
	// subjects are the test files that changed or were named.
	subjects []string
}

// A Change is two states of a project, with the suites that test it.
type Change struct {
	Old, Now engine.Tree
	Suites   []engine.Test
	// Files are those that differ, and Ignored those of them that git ignores.
	Files, Ignored []string
}

// New reads the runners' settings in both states.
func New(rules Rules, change Change) *Sorter {
	s := &Sorter{Rules: rules, changed: change.Files, ignored: map[string]bool{}, loaded: map[string]bool{}}
	s.old, s.now = newProject(rules, change.Old), newProject(rules, change.Now)
	for _, file := range change.Ignored {
		s.ignored[file] = true
	}
	// A plain command may start any framework, so every runner is asked.
	for _, runner := range rules.Plugins.Runners {
		if runner.Loads == nil {
			continue
		}
		for _, suite := range change.Suites {
			for _, file := range slices.Concat(runner.Loads(s.old, suite), runner.Loads(s.now, suite)) {
				s.loaded[file] = true
			}
		}
	}
	s.subjects = slices.DeleteFunc(slices.Concat(rules.Named, change.Files), func(file string) bool { return !s.now.isTestFile(file) })
	// A small library may be its own bootstrap.
	maps.DeleteFunc(s.loaded, func(file string, _ bool) bool {
		inHome := slices.Contains(homeNames, path.Base(path.Dir(file)))
		return inHome && (s.now.isOnlyCode(file) || s.isSubject(s.now, file)) && s.doubt(s.now, file, true) == ""
	})
	return s
}

// Of returns the side of a changed file and, if it is unsure, why.
func (s *Sorter) Of(file string) (Side, string) {
	in := s.projectOf(file)
	switch {
	case s.declaresTests(file) || in.isTestFile(file):
		return Tests, ""
	case paths.MatchAny(s.ProductSide, file):
		return Product, ""
	case s.ByName(file):
		return Tests, ""
	case s.loaded[file] && (in.ships(file) || s.productUses(in, file, true)):
		return Unsure, "the test runner is told to load it, and the product uses it too"
	case s.loaded[file]:
		return Tests, ""
	case s.ignored[file] && !s.isBuilt(file):
		return Unsure, "git ignores it"
	case isLocalSettings(file):
		return Unsure, "it looks like the settings of one environment"
	}
	if why := s.doubt(in, file, true); why != "" && !s.productUses(in, file, true) {
		return Unsure, why
	}
	return Product, ""
}

// UnderTest reports whether a crash in a file, changed or not, is one of the product.
func (s *Sorter) UnderTest(file string) bool {
	if slices.Contains(s.changed, file) || paths.MatchAny(s.ProductSide, file) {
		side, _ := s.Of(file)
		return side == Product
	}
	in := s.projectOf(file)
	doubted := s.loaded[file] && !in.ships(file) || in.has(file) && s.doubt(in, file, false) != ""
	return !s.ByName(file) && (!doubted || s.productUses(in, file, false))
}

func (s *Sorter) projectOf(file string) *project {
	if s.now.has(file) {
		return s.now
	}
	return s.old
}

// isBuilt reports whether an ignored file is what a compiler made of a changed file of the product.
func (s *Sorter) isBuilt(file string) bool {
	language := s.Plugins.LanguageOf(file)
	return language != nil && slices.ContainsFunc(s.changed, func(source string) bool {
		if s.ignored[source] || s.Plugins.LanguageOf(source) != language || stem(source) != stem(file) {
			return false
		}
		side, _ := s.Of(source)
		return side == Product
	})
}

// productUses reports whether a chain of imports leads to a file from one that is beyond doubt.
func (s *Sorter) productUses(in *project, file string, wary bool) bool {
	seen := map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		for _, user := range in.usersOf(queue[0]) {
			switch {
			case in.onlyTestCodeUses(queue[0], user):
			case paths.MatchAny(s.ProductSide, user) && !in.isTestFile(user):
				return true
			case seen[user] || s.ByName(user) || toolFolder.MatchString(user) || s.loaded[user] && !in.ships(user):
			case s.doubt(in, user, wary) == "":
				return true
			default:
				seen[user], queue = true, append(queue, user)
			}
		}
	}
	return false
}
