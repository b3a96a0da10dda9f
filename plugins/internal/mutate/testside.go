package mutate

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// testSide tells the tests, helpers and fixtures of an area from the product: by the
// language's conventions, and by what the runner is told to load in either version.
func (c *Change) testSide(area *area) func(file string) bool {
	var loaded []string
	for _, runner := range c.head.Plugins.Runners {
		if runner.Loads != nil {
			loaded = slices.Concat(loaded, runner.Loads(c.head.World.Snapshot, area.test), runner.Loads(c.base.World.Snapshot, area.test))
		}
	}
	return func(file string) bool { return area.isTestSide(file) || slices.Contains(loaded, file) }
}

func (a *area) isTestSide(file string) bool {
	return a.language.IsTestSide != nil && a.language.IsTestSide(file)
}

// altersUntraced reports whether the change can weaken a suite of which no trace tells
// more: it alters the test side, or a script or other file that the command opened.
func (c *Change) altersUntraced(area *area) bool {
	isTestSide, opened := c.testSide(area), area.opened.Counts()
	return slices.ContainsFunc(c.files, func(file string) bool {
		_, existed := c.base.World.Snapshot.Entry(file)
		_, exists := c.head.World.Snapshot.Entry(file)
		if isTestSide(file) {
			return existed || !c.head.holdsTests(file)
		}
		return existed && c.head.Plugins.LanguageOf(file) != area.language && (opened == nil || opened[file] > 0 || !exists)
	})
}

func (s *Survey) holdsTests(file string) bool {
	text, err := s.World.Snapshot.ReadFile(file)
	return err == nil && slices.ContainsFunc(s.Plugins.Runners, func(runner *engine.Runner) bool {
		return runner.IsTestFile != nil && runner.IsTestFile(file, text)
	})
}

// concerns reports whether a changed file can matter to an area at all, so that a
// change to one service of a repository does not run the suites of the others.
func (s *Survey) concerns(area *area, file string) bool {
	if language := s.Plugins.LanguageOf(file); language != nil && language != area.language && !area.isTestSide(file) {
		return false
	}
	if isWithin(area.test.Dir, file) || slices.Contains(area.search.Files, file) {
		return true
	}
	return area.isTestSide(file) && !slices.ContainsFunc(s.Tests, func(other engine.Test) bool { return other.Dir != "." && isWithin(other.Dir, file) })
}

func isWithin(dir, file string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// hasTestFile reports whether a file in the area's folder can be a test. Without one,
// runners fail in many ways, but for the plain command, whose tests can be anything.
func (s *Survey) hasTestFile(area *area) bool {
	return area.runner.IsTestFile == nil || area.runner.Language == "" || slices.ContainsFunc(s.World.Snapshot.Files(), func(file string) bool {
		return isWithin(area.test.Dir, file) && s.Plugins.LanguageOf(file) == area.language && s.holdsTests(file)
	})
}
