package mutate

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// testSide tells the tests, helpers and fixtures of a target from the product: by the
// language's conventions, and by what the runner is told to load in either version.
func (c *Change) testSide(target *target) func(file string) bool {
	var loaded []string
	for _, runner := range target.session.Plugins.Runners {
		if runner.Loads != nil {
			loaded = slices.Concat(loaded, runner.Loads(c.head.World.Snapshot, target.test), runner.Loads(c.base.World.Snapshot, target.test))
		}
	}
	return func(file string) bool {
		return target.isTestSide(file) || slices.Contains(loaded, file) || c.altersSupport(target, file)
	}
}

// altersSupport reports whether the change edits what tests rely on in a file of the product.
func (c *Change) altersSupport(target *target, file string) bool {
	find := target.language.TestCode
	if find == nil || !target.isCode(file) {
		return false
	}
	before, now := find(c.base.World.Snapshot, file), find(c.head.World.Snapshot, file)
	return before.Whole || len(before.Ranges) > 0 && before.Support != now.Support
}

func (t *target) isTestSide(file string) bool {
	return t.language.IsTestSide != nil && t.language.IsTestSide(file)
}

// altersUntraced reports whether the change can weaken a suite of which no trace tells
// more: it alters the test side, or a script or other file that the command opened.
func (c *Change) altersUntraced(target *target) bool {
	isTestSide, opened := c.testSide(target), target.opened.Counts()
	return slices.ContainsFunc(c.files, func(file string) bool {
		_, existed := c.base.World.Snapshot.Entry(file)
		_, exists := c.head.World.Snapshot.Entry(file)
		// Without a trace, nothing tells an edit to a test from one to the code around it.
		if isTestSide(file) || existed && target.language.TestCode != nil && target.holdsTests(file) {
			return existed || !target.holdsTests(file)
		}
		return existed && !target.isCode(file) && (opened == nil || opened[file] > 0 || !exists)
	})
}

func (t *target) holdsTests(file string) bool {
	text, err := t.world.Snapshot.ReadFile(file)
	return err == nil && slices.ContainsFunc(t.session.Plugins.Runners, func(runner *engine.Runner) bool {
		return runner.IsTestFile != nil && runner.IsTestFile(file, text)
	})
}

// concerns reports whether a changed file can matter to a target at all, so that a
// change to one service of a repository does not run the suites of the others.
func (a *Analysis) concerns(target *target, file string) bool {
	if language := a.Session.Plugins.LanguageOf(file); language != nil && language != target.language && !target.isTestSide(file) {
		return false
	}
	if paths.Within(file, target.test.Dir) || slices.Contains(target.search.Files, file) {
		return true
	}
	return target.isTestSide(file) && !slices.ContainsFunc(a.Tests, func(other engine.Test) bool { return other.Dir != "." && paths.Within(file, other.Dir) })
}

// hasTestFile reports whether a file in the target's folder can be a test. Without one,
// runners fail in many ways, but for the plain command, whose tests can be anything.
func (t *target) hasTestFile() bool {
	return t.runner.IsTestFile == nil || t.runner.Language == "" || slices.ContainsFunc(t.world.Snapshot.Files(), func(file string) bool {
		return paths.Within(file, t.test.Dir) && t.isCode(file) && t.holdsTests(file)
	})
}
