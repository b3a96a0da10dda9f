package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/engine"
)

// divide gives each file to mutate to the suite that tests it.
func (s *Survey) divide() error {
	files, taken := s.World.Snapshot.Files(), map[string]bool{}
	// The deepest suite has the first claim on a file.
	tests := slices.Clone(s.Tests)
	slices.SortStableFunc(tests, func(a, b engine.Test) int { return depth(b.Dir) - depth(a.Dir) })
	for suite, test := range tests {
		runner := s.Plugins.Runner(test.Runner)
		for _, language := range s.Plugins.Languages {
			if language.Find == nil || runner.Language != "" && runner.Language != language.Name {
				continue
			}
			wanted, err := s.scope(language, test)
			if err != nil {
				return err
			}
			area, present := &area{test: test, suite: suite, runner: runner, language: language}, false
			for _, file := range files {
				if taken[file] || s.Plugins.LanguageOf(file) != language || !wanted(file) {
					continue
				}
				if taken[file], present = true, true; (s.Only == nil || s.Only(file)) && s.fits(file) {
					area.search.Files = append(area.search.Files, file)
				}
			}
			if present {
				s.areas = append(s.areas, area)
			}
		}
	}
	return nil
}

// maxSource is the size of the largest file that is mutated.
const maxSource = 2 << 20

func (s *Survey) fits(file string) bool {
	entry, _ := s.World.Snapshot.Entry(file)
	if entry.Size > maxSource {
		s.Notes = append(s.Notes, fmt.Sprintf("%s: it is larger than %d MiB, and has no mutants.", file, maxSource>>20))
	}
	return entry.Size <= maxSource
}

// HasFiles reports whether any file was in scope, whatever Only left of them.
func (s *Survey) HasFiles() bool { return len(s.areas) > 0 }

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

func (s *Survey) scope(language *engine.Language, test engine.Test) (func(string) bool, error) {
	included := func(file string) bool { return matches(s.Include, file) }
	if s.Include == nil {
		var err error
		if included, err = language.Sources(s.Project, test, !s.Locked); err != nil {
			return nil, err
		}
	}
	// A lone suite may test code that `include` names outside its own folder.
	anywhere := s.Include != nil && len(s.Tests) == 1
	return func(file string) bool {
		isTest := language.IsTestSide != nil && language.IsTestSide(file) && !slices.Contains(s.Include, file)
		return (anywhere || isWithin(test.Dir, file)) && included(file) && !isTest && !matches(s.Exclude, file)
	}, nil
}

// matches also takes a pattern that names a folder to mean all that is in it.
func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}
