package mutate

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/schema"
)

// aside matches the folders whose tests are not the project's own.
var aside = regexp.MustCompile(`(^|/)([._][^_/][^/]*|examples?|samples?|docs?|bench(marks?)?|vendor|third_party|testdata|_*[Ff]ixtures?_*|dist|build)/`)

// saw keeps the tests of a run of the whole suite.
func (t *target) saw(selection engine.Selection, run *engine.TestRun) {
	if len(selection.Files)+len(selection.IDs) > 0 || run == nil || len(run.Tests) == 0 {
		return
	}
	tests := lo.Map(run.Tests, func(test engine.TestResult, _ int) engine.TestResult {
		return engine.TestResult{ID: test.ID, Name: test.Name, File: test.File, Line: test.Line, Status: test.Status}
	})
	t.ran.Store(&tests)
}

// RanTests reports whether the exits of every suite's tests are known.
func (a *Analysis) RanTests() bool {
	return !slices.ContainsFunc(a.targets, func(t *target) bool { return t.ran.Load() == nil })
}

// testExits compares the tests that the files declare with those that ran, so that it
// finds them whatever left them out: a mark, a filter or a tool's settings.
func (a *Analysis) testExits(t *target) (exits []schema.Exit) {
	if t.ran.Load() == nil {
		return nil
	}
	ran := *t.ran.Load()
	for _, test := range ran {
		if test.Status == engine.TestSkipped {
			exits = append(exits, schema.Exit{Kind: schema.ExitSkipped, File: test.File, Line: test.Line, Name: cmp.Or(test.Name, test.ID), Reason: "it was skipped"})
		}
	}
	// A plain command's report need not say where its tests are.
	if t.language.TestDeclaration == nil || t.runner.IsTestFile == nil || t.runner.Language == "" {
		return exits
	}
	byFile := lo.GroupBy(ran, func(test engine.TestResult) string { return test.File })
	for _, file := range t.world.Snapshot.Files() {
		if !t.isCode(file) || !t.isTestSide(file) || len(byFile[file]) == 0 && !a.expects(t, file) {
			continue
		}
		if text, err := t.world.Snapshot.ReadFile(file); err == nil && t.runner.IsTestFile(file, text) {
			exits = append(exits, t.notRun(file, text, byFile[file], ran)...)
		}
	}
	return exits
}

// expects reports whether a file of tests is one for a target's suite to run.
func (a *Analysis) expects(t *target, file string) bool {
	if !paths.Within(file, t.test.Dir) || aside.MatchString(strings.TrimPrefix(file, t.test.Dir+"/")) ||
		slices.ContainsFunc(a.Tests, func(other engine.Test) bool { return depth(other.Dir) > depth(t.test.Dir) && other.Holds(file) }) {
		return false
	}
	// The policy's own command may name the places of its tests.
	var named []string
	for _, argument := range t.test.Command[min(1, len(t.test.Command)):] {
		place := path.Join(t.test.Dir, strings.TrimSuffix(argument, "..."))
		if entry, exists := t.world.Snapshot.Entry(place); exists && (entry.Mode.IsDir() || t.isCode(place) && t.holdsTests(place)) {
			named = append(named, place)
		}
	}
	return len(named) == 0 || slices.ContainsFunc(named, func(place string) bool { return place == file || paths.Within(file, place) })
}

func (t *target) notRun(file string, text []byte, own, all []engine.TestResult) (exits []schema.Exit) {
	declarations := where(t.language.TestDeclaration.FindAllSubmatchIndex(text, -1), func(match []int) bool { return slices.Max(match[2:]) >= 0 })
	for _, match := range declarations {
		// The name is in the one group that took part.
		group := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
		name, line := string(text[match[group]:match[group+1]]), 1+bytes.Count(text[:match[group]], []byte("\n"))
		// A method runs under the file of each class that inherits it, and has no line there.
		indented := text[match[0]] == ' ' || text[match[0]] == '\t'
		if slices.ContainsFunc(own, func(test engine.TestResult) bool { return isNamed(test, name) }) ||
			indented && slices.ContainsFunc(all, func(test engine.TestResult) bool { return test.Line == 0 && isNamed(test, name) }) {
			continue
		}
		exit := schema.Exit{Kind: schema.ExitTest, File: file, Line: line, Name: name, Reason: "a mark or the runner's settings leave it out"}
		if slices.ContainsFunc(t.test.Unsafe, func(unsafe string) bool { return unsafe == file || hasWord(unsafe, name) }) {
			exit.Kind, exit.Reason = schema.ExitPolicy, "the test block's mutation_unsafe names it"
		}
		exits = append(exits, exit)
	}
	if len(exits) > 1 && len(exits) == len(declarations) && len(own) == 0 && !slices.ContainsFunc(exits, func(exit schema.Exit) bool { return exit.Kind != exits[0].Kind }) {
		return []schema.Exit{{Kind: exits[0].Kind, File: file, Name: count(len(exits), "test"), Reason: exits[0].Reason}}
	}
	return exits
}

func isNamed(test engine.TestResult, name string) bool {
	return hasWord(strings.TrimPrefix(test.ID, test.File), name) || hasWord(strings.TrimPrefix(test.Name, test.File), name)
}

// hasWord reports whether a text has a name that is no part of a longer one.
func hasWord(text, name string) bool {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || '0' <= text[at] && text[at] <= '9' || 'a' <= text[at]|0x20 && text[at]|0x20 <= 'z')
	}
	for from := 0; ; from++ {
		found := strings.Index(text[min(from, len(text)):], name)
		if found < 0 {
			return false
		}
		if from += found; !inWord(from-1) && !inWord(from+len(name)) {
			return true
		}
	}
}
