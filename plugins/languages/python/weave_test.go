package python

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestAWatchSaysWhenItsMutantDiffers(t *testing.T) {
	t.Parallel()
	// Each row has a mutator, a source, and the condition of each mutant, which is empty without a watch.
	for _, row := range [][]string{
		{"boundary", "(a <\n len(  b))", "a == len( b)"},
		{"boundary", "a < b < c", "", ""},
		{"comparison", "a < b", ""},
		{"negation", "not a", ""},
		{"$A < $B -> $A <= $B", "a < b", ""},
		{"condition", "if a: b", "not a", "a"},
		{"condition", "if not a.b: c", "a.b", "not a.b"},
		{"condition", "if a == b: c", "not (a == b)", "a == b"},
		{"condition", "if(a):b\nwhile-a:b\nif not(c):d", "", "", "", "(c)", "not(c)"},
		{"condition", "if a(): b", "", ""},
	} {
		found := search(t, row[1], "", row[0])
		weaving, err := found.Weave(t.Context(), cases.Numbers(found))
		testcheck.Must(t, err)
		var got []string
		for _, number := range cases.Numbers(found) {
			watch, watched := weaving.Watches[number]
			if got = append(got, watch.Condition); watched != (watch.Condition != "") {
				t.Errorf("%s has the watch %v", row[1], watch)
			}
		}
		fixture.Equal(t, got, row[2:])
		cases.CheckMarks(t, found, weaving)
	}
}

func TestABodyIsWhatShowsOnlyWhenItsFunctionRuns(t *testing.T) {
	t.Parallel()
	for source, want := range map[string][]string{
		"def f(a=1):\n b\n def g(): c\nclass A:\n def h(): return a < 2": {"b\n def g(): c", "return a < 2"},
		"def f():\n 'Doc.'\n 1":                         {"\n 1"},
		"def f(a=1): 'Doc.'":                            nil,
		"def f(): return 'a', 1":                        {"return 'a', 1"},
		"def f(): return 'a'\n1":                        {"return 'a'"},
		"def f():\n a\n yield 1\n yield":                {" 1\n yield"},
		"def f():\n def g(): yield\n lambda: (yield 1)": {"def g(): yield\n lambda: (yield 1)"},
		"def f(): a":                                    nil,
		"def f(): 1\ndef g(: 2":                         {"1"},
	} {
		found := search(t, source, "", "number boundary")
		weaving, err := found.Weave(t.Context(), cases.Numbers(found))
		testcheck.Must(t, err)
		var got []string
		for _, body := range weaving.Bodies {
			got = append(got, source[body.Start:body.End])
		}
		fixture.Equal(t, got, want)
		fixture.Equal(t, weaving.Plan.([]int), cases.Numbers(found))
		cases.CheckMarks(t, found, weaving)
	}
}
