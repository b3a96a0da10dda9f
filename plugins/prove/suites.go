package prove

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// A suite is a test block with the files that the proof runs in it.
type suite struct {
	engine.Test
	runner *engine.Runner
	files  []string
}

// runsAll reports whether the runner may run more than the files that it is given.
func (s *suite) runsAll() bool { return s.runner.Language == "" }

// A picker finds the test files to run, and their suites.
type picker struct {
	*change
	suites []*suite
	// all has the project's test files, once they are needed.
	all []string
}

// pickSuites returns the suites that have something to run.
func pickSuites(change *change, tests []engine.Test) ([]*suite, error) {
	picker := &picker{change: change}
	for _, test := range tests {
		picker.suites = append(picker.suites, &suite{Test: test, runner: change.plugins.Runner(test.Runner)})
	}
	files := change.tests
	if change.narrowed() {
		files = slices.Clone(change.asked)
	}
	if len(change.folders) > 0 {
		files = append(files, slices.DeleteFunc(slices.Clone(picker.testFiles()), func(file string) bool { return !change.inFolders(file) })...)
	}
	for _, file := range files {
		if err := picker.add(file); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(picker.suites, func(suite *suite) bool {
		slices.Sort(suite.files)
		suite.files = slices.Compact(suite.files)
		// Any test-side file may matter to a command.
		return len(suite.files) == 0 && (!suite.runsAll() || len(files) == 0)
	}), nil
}

func (p *picker) add(file string) error {
	asked, suite := p.narrowed(), p.suiteOf(file)
	switch {
	case suite != nil && (asked || p.isTestFile(file)):
		suite.files = append(suite.files, file)
	case asked:
		return fmt.Errorf("no test runner was found for %s: name one in a test block", file)
	default:
		for _, user := range p.usersOf(file) {
			suite := p.suiteOf(user)
			suite.files = append(suite.files, user)
		}
	}
	return nil
}

// suiteOf returns the innermost suite that can run a file, or nil.
func (p *picker) suiteOf(file string) (best *suite) {
	language := p.plugins.LanguageOf(file)
	for _, suite := range p.suites {
		fits := suite.runsAll() || language != nil && language.Name == suite.runner.Language
		if fits && paths.Within(file, suite.Dir) && (best == nil || suite.Dir != best.Dir && paths.Within(suite.Dir, best.Dir)) {
			best = suite
		}
	}
	return best
}

func (p *picker) isTestFile(file string) bool {
	suite := p.suiteOf(file)
	return suite != nil && has(p.after.Snapshot, file) && suite.runner.IsTestFile(file, read(p.after.Snapshot, file))
}

func (p *picker) testFiles() []string {
	if p.all == nil {
		p.all = slices.DeleteFunc(p.after.Snapshot.Files(), func(file string) bool { return !p.rules.ByName(file) && !p.mayMix(file) || !p.isTestFile(file) })
	}
	return p.all
}

// usersOf returns the test files that may use a helper or a fixture: those that
// mention it, and its nearest tests if none does or if it is code.
func (p *picker) usersOf(file string) []string {
	if suite := p.suiteOf(file); suite != nil && suite.runner.IsTestFile(file, read(p.old.Snapshot, file)) && !has(p.after.Snapshot, file) {
		return nil
	}
	name, isCode := path.Base(file), p.plugins.LanguageOf(file) != nil
	if isCode {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	var users []string
	for _, test := range p.testFiles() {
		if bytes.Contains(read(p.after.Snapshot, test), []byte(name)) {
			users = append(users, test)
		}
	}
	if grafted := p.grafts[file]; len(users) > 0 && !isCode || grafted != nil && grafted.sameSupport {
		return users
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		nearest := slices.DeleteFunc(slices.Clone(p.testFiles()), func(test string) bool { return !paths.Within(test, dir) })
		if len(nearest) > 0 || dir == "." {
			return append(users, nearest...)
		}
	}
}
