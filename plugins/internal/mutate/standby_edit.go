package mutate

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// A declaredTest is the text of a file from one test's declaration to the next.
type declaredTest struct{ name, text string }

func declaredTests(language *engine.Language, text string) (tests []declaredTest) {
	if language.TestDeclaration == nil {
		return nil
	}
	matches := where(language.TestDeclaration.FindAllStringSubmatchIndex(text, -1), func(match []int) bool { return slices.Max(match[2:]) >= 0 })
	for i, match := range matches {
		end := len(text)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		// The name is in the one group that took part.
		group := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
		tests = append(tests, declaredTest{text[match[group]:match[group+1]], strings.TrimSpace(text[match[0]:end])})
	}
	return tests
}

// A testEdit is a guess at what an edit did to a file of tests. A wrong one costs only time.
type testEdit struct {
	// untouched has the names of the tests that need not run.
	untouched []string
	// added has the lines that are new.
	added string
	// isIdle says that all tests are among the untouched.
	isIdle bool
}

func compareTests(language *engine.Language, old, now string) testEdit {
	edit := testEdit{added: strings.Join(lo.Without(strings.Split(now, "\n"), strings.Split(old, "\n")...), "\n")}
	olds, tests := declaredTests(language, old), declaredTests(language, now)
	isAsBefore := lo.Keyify(olds)
	head := func(text string, tests []declaredTest) string {
		before, _, _ := strings.Cut(text, lo.FirstOrEmpty(tests).text)
		return strings.TrimSpace(before)
	}
	var touched []string
	// What stands above a test, such as its decorators or its table, counts for it too.
	above := head(old, olds) != head(now, tests)
	if above && lo.EveryBy(tests, func(test declaredTest) bool { return lo.HasKey(isAsBefore, test) }) {
		// A table or a helper at the top may serve any test.
		return edit
	}
	for _, test := range tests {
		edited := !lo.HasKey(isAsBefore, test)
		if edited || above {
			touched = append(touched, test.name)
		}
		above = edited
	}
	edit.untouched = lo.Without(lo.Map(tests, func(test declaredTest, _ int) string { return test.name }), touched...)
	edit.isIdle = len(tests) > 0 && len(touched) == 0
	return edit
}
