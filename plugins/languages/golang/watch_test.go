package golang

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

func TestAConditionIsWatchedOnlyIfItCanBeEvaluatedTwice(t *testing.T) {
	t.Parallel()
	const head = `-- go.mod --
module watched

go 1.23
-- prelude.go --
package p

type (
	T    struct{ n int }
	flag bool
)

func (T) get() int { return 0 }

var (
	a, b   int
	ok, no bool
	s      string
	list   []int
	t      T
	p      *T
	v, w   any
	ch     chan bool
	set    flag
)
`
	// Each row has a mutator, a body that it changes, and for each mutant when it differs, or "-" without a watch.
	rows := [][]string{
		{"boundary", "if a < b {}", "a == b"},
		{"boundary", "for a >= b {}", "a == b"},
		{"boundary", "switch { case !(a<=b): }", "a==b"},
		{"boundary", "if a >\n\tb {}", "a == b"},
		{"boundary", "return a > b", "a == b"},
		{"boundary", "_ = t.get() == 0 || a > b", "a == b"},
		{"boundary", "_ = a > b && ok", "a == b"},
		{"boundary", "if list[a] < p.n {}", "list[a] == p.n"},
		{"boundary", "if len(s) < int(float64(a)) {}", "len(s) == int(float64(a))"},
		{"boundary", "ok = a < b", "-"},
		{"boundary", "if (a < b) == ok {}", "-"},
		{"boundary", "_ = func() (bool, int) { return a < b, t.get() }", "-"},
		{"boundary", "_ = func() flag { return a < b }", "-"},
		{"boundary", "if t.get() < b {}", "-"},
		{"boundary", "if cap(list) < b {}", "-"},
		{"boundary", "if len([]byte(s)) < b {}", "-"},
		{"boundary", "if v.(int) < b {}", "-"},
		{"boundary", "if len := func(string) int { return 0 }; len(s) < b {}", "-"},
		{"boundary", "if a < " + strings.Repeat("b + ", 70) + "b {}", "-"},
		{"comparison", "if a < b {}", "-"},
		{"$A < $B -> $A <= $B", "if a < b {}", "-"},
		{"number", "if list[a] > 5 {}", ""},
		{"number", "if list[5] > a {}", "-", "-"},
		{"number", "if a+5 > b {}", "", ""},
		{"number", "if list[a] > 5 && ok {}", ""},
		{"number", "if list[a] > -5 {}", "-", "-"},
		{"return_value", "return a == list[b]", "-", "-"},
		{"boundary", "if len(s) < t.get()+len(s) {}", "-"},
		{"boundary", "if t.get()+int(a) < b {}", "-"},
		{"number", "a = 5", "-", "-"},
		{"condition", "for ok && t.n > -a {}", ""},
		{"condition", "for a/2 == b<<1 {}", ""},
		{"condition", "for v != nil && nil != w {}", ""},
		{"condition", "for a < len([2]int{}) {}", ""},
		{"condition", "for v == w {}", "-"},
		{"condition", "for p.n > a {}", "-"},
		{"condition", "for t.get != nil {}", "-"},
		{"condition", "for *p == t {}", "-"},
		{"condition", "for s[a:] == s {}", "-"},
		{"condition", "for a/b > a {}", "-"},
		{"condition", "for a<<b > t.n && a > b {}", "-"},
		{"condition", "for <-ch || !ok {}", "-"},
		{"condition", "for set {}", "-"},
	}
	archive := head
	for i, row := range rows {
		archive += fmt.Sprintf("-- row%d.go --\npackage p\nfunc _() (_ bool) { %s; return }\n", i, row[1])
	}
	search := searcher(t, txtar.Parse([]byte(archive)))
	for i, row := range rows {
		found := search(cases.Choose(catalogue, row[0]), fmt.Sprintf("row%d.go", i))
		weaving, _ := weaveAll(t, found)
		var got []string
		for number := range found.Mutants {
			if watch, ok := weaving.Watches[number+1]; ok {
				got = append(got, watch.Condition)
			} else {
				got = append(got, "-")
			}
		}
		if !slices.Equal(got, row[2:]) || len(weaving.Alone) > 0 {
			t.Errorf("%s of %s: got %q, want %q; alone are %v", row[0], row[1], got, row[2:], weaving.Alone)
		}
	}
}
