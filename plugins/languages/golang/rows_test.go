package golang

import (
	"fmt"
	"regexp"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// searcher loads a project once, and returns what searches some of its files.
func searcher(t *testing.T, archive *txtar.Archive) func(mutators []engine.Mutator, files ...string) *engine.Findings {
	t.Helper()
	search := searchOf(fixture.Unpack(t, archive))
	search.SpareCalls, search.LoggingCalls = []string{"trace($$$ARGS)"}, loggingCalls
	loaded, err := load(t.Context(), search)
	testcheck.Must(t, err)
	return func(mutators []engine.Mutator, files ...string) *engine.Findings {
		t.Helper()
		search.Mutators, search.Files = mutators, files
		found, err := loaded.find(t.Context(), search)
		testcheck.Must(t, err)
		return found
	}
}

// prelude has what rows may use. It imports nothing, which keeps the go command quick.
const prelude = `-- go.mod --
module rows

go 1.23
-- lib/lib.go --
package lib

const Limit = 5

type T struct{ N int }

func Get() int { return Limit }
-- lib2/lib.go --
package lib2

const Most = 9

func Get() int { return Most }
-- prelude.go --
package p

type (
	T struct{ n int }
	Ints func(...int)
)

var (
	a, b      int
	u         uint
	x         float64
	s         string
	ok, no    bool
	list      []int
	m         map[string]int
	p         *T
	ch        chan int
	err, last error
	v         any
)

func f()                 {}
func g() int             { return 0 }
func is() bool           { return ok }
func two() (int, error)  { return 0, nil }
func use(*T, ...int)     {}
func all(...*T)          {}
func take(int)           {}
func trace(...any)       {}
`

var declaration = regexp.MustCompile(`^(func|const|var|type|import) `)

// checkRows takes rows for cases.CheckRow. A source is some declarations, or else the body of a function.
func checkRows(t *testing.T, rows [][]string) {
	t.Helper()
	archive, heads := txtar.Parse([]byte(prelude)), make([]string, len(rows))
	for i, row := range rows {
		head, tail := "package p\n", "\n"
		if !declaration.MatchString(row[1]) {
			head, tail = head+"func _() {\n", "\n}\n"
		}
		heads[i], archive.Files = head, append(archive.Files, txtar.File{Name: fmt.Sprintf("row%d.go", i), Data: []byte(head + row[1] + tail)})
	}
	search := searcher(t, archive)
	for i, row := range rows {
		cases.CheckRow(t, row, heads[i], search(cases.Choose(catalogue, row[0]), fmt.Sprintf("row%d.go", i)))
	}
}
