package golang

import (
	"fmt"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

// checkLabels takes rows for cases.CheckLabels. Each source is the body of a function with parameters of several types.
func checkLabels(t *testing.T, rows [][]string) {
	t.Helper()
	const head = "package p\nfunc _(i, j int, y, z float64, r, q string, on bool, t, w T, o *T, e any, l []int) int {\n"
	archive := txtar.Parse([]byte(prelude + `
type L struct{}
func (L) Printf(...any) L { return L{} }
func (L) Fatal(...any)    {}
func (L) With(...any) L   { return L{} }
type N int
func (n *N) Inc() { *n++ }
var log, catalog L
`))
	for i, row := range rows {
		plain, _, _ := cases.Marks(row[1])
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("row%d.go", i), Data: []byte(head + plain + "\nreturn g()\n}\n")})
	}
	search := searcher(t, archive)
	for i, row := range rows {
		cases.CheckLabels(t, row, head, search(cases.Choose(catalogue, row[0]), fmt.Sprintf("row%d.go", i)))
	}
}

func TestOnlyProvenMutantsAreEquivalent(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", "switch { case on: f(); case «!on && i > 2»: }", "equivalent"},
		{"all", "switch i { case 1: f(); case «5»: break }", "equivalent"},
		{"all", "if on { f() } else if «t.n == len(r)» {}", "equivalent"},
		{"all", "switch { case «on»: ; case i > 2: f() }", "kept"},
		{"all", "switch { default: f(); case «on»: }", "kept"},
		{"all", "switch { case «is()»: }", "kept"},
		{"all", "switch { case «on»: ; case is(): }", "kept"},
		{"logical", "if «o != nil && o.n > 0» {}", "doubted"},
		{"arithmetic", "if «i*j» > 0 {}", "doubted"},

		{"boundary", "if i == j { f() } else if «i < j» { f() }", "equivalent"},
		{"boundary", "if y == z || on { return 1 }; f(); if «z >= y» { f() }", "equivalent"},
		{"boundary", "if r != q { ok = «r < q» }", "equivalent"},
		{"boundary", "switch { case i < 5: f(); case «i > 3»: f() }", "equivalent"},
		{"boundary", "if o.n == t.n { return g() }; ok = «o.n < t.n»", "equivalent"},
		{"boundary", "ok = i != j && «i < j»", "equivalent"},
		{"boundary", "if i == j { f() }; ok = «i < j»", "kept"},
		{"boundary", "if i == j && on { return 1 }; ok = «i < j»", "kept"},
		{"boundary", "if i == j { return 1 }; i++; ok = «i < j»", "kept"},
		{"boundary", "if i == j { return 1 }; for range l { ok = «i < j»; j-- }", "kept"},
		{"boundary", "if i := g(); i == j { return 1 }; ok = «i < j»", "kept"},
		{"boundary", "if i == j { return 1 }; { i := g(); ok = «i < j» }", "kept"},
		{"boundary", "up := func() { i++ }; if i == j { return 1 }; up(); ok = «i < j»", "kept"},
		{"boundary", "to := &i; if i == j { return 1 }; *to = j; ok = «i < j»", "kept"},
		{"boundary", "if i == j { return 1 }; to := &i; *to = j; ok = «i < j»", "kept"},
		{"boundary", "n := N(i); if n == 3 { return 1 }; n.Inc(); ok = «n < 3»", "kept"},
		{"boundary", "if o.n == j { return 1 }; f(); ok = «o.n < j»", "kept"},
		{"boundary", "if a == b { return 1 }; <-ch; ok = «a < b»", "kept"},
		{"boundary", "if g() == j { return 1 }; ok = «g() < j»", "kept"},
		{"boundary", "if i == j { return 1 }; defer func() { ok = «i < j» }(); i = j", "kept"},
		{"boundary", "switch { case i == j: f(); fallthrough; case on: ok = «i < j» }", "kept"},
		{"boundary", "switch { case i == j: break }; ok = «i < j»", "kept"},
		{"boundary", "if i == j { goto end }; f(); end: ok = «i < j»", "kept"},
		{"condition", "if i < j { f() } else if i > j { f() } else if «i == j» { f(); f() }", "equivalent kept"},
		{"condition", "if y < z { f() } else if y > z { f() } else if «y == z» { f(); f() }", "kept"},
		{"condition", `if r == q { return 0 }; if r == "" { if «q != ""» { return 1 } }`, "equivalent kept"},
		{"logical", "ok = «i > 0 && i > 5»", "kept kept equivalent"},
		{"number", "if i <= 1 { return g() }; ok = i > «0»", "equivalent"},
		{"number", "if y <= 1 { return g() }; ok = y > «1»", "kept equivalent"},

		{"boundary", "if «i > j» { i = j }; a = i", "equivalent"},
		{"boundary", "if «i < 0» { return 0 }; return i", "equivalent"},
		{"boundary", "_ = func(n int8) any { if «n < 0» { return 0 }; return n }", "doubted"},
		{"boundary", "if «y > z» { y = z }; x = y", "doubted"},
		{"boundary", "if «i > j» { i = j; f() }; a = i", "kept"},
		{"boundary", `if «m[r] >= j» { m[r] = j }`, "kept"},

		{"all", "n := «1»; if on { n = 2 } else { n = 3 }; a = n", "equivalent"},
		{"all", "a = i; «i = j * 2»", "equivalent"},
		{"all", "a = i; if on { «i++» }", "equivalent"},
		{"all", "var n = «1»; f(); n = g(); a = n", "equivalent"},
		{"all", "n := «1»; if on { n = 2 }; a = n", "kept"},
		{"all", "n := «1»; n = n + 2; a = n", "kept"},
		{"all", "n := «1»; { n := 2; n = 3; b = n }; a = n", "kept"},
		{"all", "n := «1»; if on { var n int; n = 2; b = n } else { n = 3 }; a = n", "kept"},
		{"all", "for range l { a = i; «i = 2» }", "kept"},
		{"all", "for range l { «i = 2»; if on { break }; i = 3 }; a = i", "kept"},
		{"all", "defer func() { a = i }(); «i = 2»", "kept"},
		{"all", "switch { case on: «i = 2»; fallthrough; default: a = i }", "kept"},
		{"all", "if «i = 2»; i > j { f() }", "kept"},
		{"all", "«a = 2»", "kept"},
		{"remove_statement", "n := 1; if on { «n = 1» }; a = n", "equivalent"},
		{"remove_statement", "n := 1; if ok { n++ }; if on { «n = 1» }; a = n", "kept"},
		{"remove_statement", "n := 1; for range l { «n = 1»; a = n; n++ }", "kept"},
		{"remove_statement", "var n any = int8(1); if on { «n = 1» }; v = n", "kept"},
		{"assignment", "n := 0; if on { «n += g()» }; a = n", "kept"},
		{"assignment", "n := 0; if on { «n += len(r) % 3» }; a = n", "kept equivalent"},
		{"all", "«i = g()»", "kept"},
		{"all", "«i = l[0]»", "doubted"},
		{"all", "_ = func() (n int) { «n = 2»; return }", "kept"},
	})
}

func TestLoggingIsClassedApart(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", `«log.Printf("%d", i+1, len(r)-1)»`, "logging"},
		{"all", `«defer log.With("n", i+1).Printf("done")»`, "logging"},
		{"all", `«if i%100 == 0 { log.Printf("at", i) } else { log.Printf("a"); log.Printf("b") }»`, "logging"},
		{"all", `«for _, n := range l { log.Printf("%d", n) }»`, "logging"},
		{"all", `«log.Fatal(i+1)»`, "kept"},
		{"all", `«catalog.Printf(i+1)»`, "kept"},
		{"all", `if «is()» { log.Printf("a") }`, "kept"},
		{"all", `if «on» { log.Printf("a"); return 1 }`, "kept"},
		{"all", `log.Printf("a", min(«i+1», j))`, "kept"},
		{"all", `«log.Printf(func() { a++ })»`, "kept"},
	})
}
