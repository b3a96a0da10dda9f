package prove

import (
	"slices"
	"strings"
)

// A candidate is a test, with what is known of the change's effect on it.
type candidate struct {
	*history
	// edited says that its declaration is not in the old test files.
	edited bool
	// original is what it did on the old code with the old test-side files. It is
	// borrowed when that is not known.
	original outcome
	// named says that its file was changed or named by the user.
	named bool
}

// changed reports whether the new test-side files made a test appear, or do
// something else on the same old code. That finds a new row of a table, an
// edited helper and a new fixture alike, wherever they are written.
func (c candidate) changed() bool {
	if c.original.borrowed || len(c.before) == 0 {
		return false
	}
	if c.original.status == absent {
		// A test that only the new code has comes from that code, unless its text is new.
		return c.edited || !some(c.before, absent)
	}
	return !slices.ContainsFunc(c.before, func(o outcome) bool {
		return o.borrowed || o.status == absent || o.status == c.original.status || o.status.failed() && c.original.status.failed()
	})
}

// markSubjects marks the tests that the change added or edited, and reports
// whether it could tell any. If not, it marks every test of the named files.
func markSubjects(candidates []candidate) (told bool) {
	type place struct {
		file string
		line int
	}
	// The rows of a table share one declaration. Where some rows changed, the rest are no subjects.
	rows, rowChanged := map[place]int{}, map[place]bool{}
	for _, test := range candidates {
		at := place{test.file, test.line}
		rows[at]++
		rowChanged[at] = rowChanged[at] || test.changed()
	}
	for _, test := range candidates {
		at := place{test.file, test.line}
		alwaysSkipped := rows[at] > 1 && test.original.status == skipped
		test.subject = test.changed() || test.edited && !rowChanged[at] && !alwaysSkipped
		told = told || test.subject
	}
	if !told {
		for _, test := range candidates {
			test.subject = test.named
		}
	}
	return told
}

// chooseSubjects marks the subjects among the tests that ran. original is the
// run of the old tests on the old code.
func (p *proof) chooseSubjects(tests []*history, original *run) {
	texts := p.change.testTexts()
	var candidates []candidate
	for _, test := range tests {
		if test.root == "" {
			continue
		}
		p.locate(test, texts)
		suite := p.suites[test.suite]
		selected := slices.Contains(suite.files, test.file)
		if suite.runsAll() && !selected && test.file != "" && len(p.Files) > 0 {
			continue
		}
		next := candidate{
			history: test, original: original.outcomeOf(test),
			// A test that is declared in no selected file is inherited by one.
			named: p.change.names(test.file) || !selected && !suite.runsAll() && !slices.ContainsFunc(suite.files, p.change.onlyUses),
		}
		if edit, changed := texts[test.file]; changed {
			next.edited = edit.hasNew(test)
			// A test that only moved to another file is not new.
			next.original.borrowed = next.original.borrowed || edit.added && !next.edited
		}
		candidates = append(candidates, next)
	}
	if !markSubjects(candidates) && slices.ContainsFunc(tests, func(test *history) bool { return test.subject }) {
		p.note("No added or edited test could be told, so every test of the files is a subject.")
	}
	for _, whole := range tests {
		if whole.root == "" && (whole.file == "" || p.change.names(whole.file)) {
			whole.subject = standsForItsTests(whole, candidates)
		}
	}
}

// hasNew reports whether a test's declaration is not in the old test files.
func (e edit) hasNew(test *history) bool {
	declaration := e.now.declaration(test.line, test.endLine)
	return !strings.Contains(e.oldCode, declaration.code()) || e.added && declaration == nil
}

// standsForItsTests reports whether a file or a suite is judged as a whole: it
// gave no test in either world, or is a suite that does not build after the fix.
func standsForItsTests(whole *history, candidates []candidate) bool {
	hasTests := slices.ContainsFunc(candidates, func(test candidate) bool {
		return test.suite == whole.suite && (whole.file == "" || test.file == whole.file || test.file == "")
	})
	return !hasTests || whole.file == "" && some(whole.after, missingName, unbuilt)
}

// locate fills in the file and line that a runner left out, where the test's name tells them.
func (p *proof) locate(test *history, texts map[string]edit) {
	if test.line > 0 {
		return
	}
	files := []string{test.file}
	if test.file == "" {
		files = p.suites[test.suite].files
	}
	for _, file := range files {
		lines := texts[file].now
		if lines == nil {
			lines = newText(read(p.change.after.Snapshot, file))
		}
		if line := lines.lineOf(test.name); line > 0 {
			test.file, test.line = file, line
			return
		}
	}
}
