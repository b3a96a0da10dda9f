package cases

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// CheckPrecedence puts each form of expression in each operand of each other, by
// a rule, and has the parser say that it is still whole. In a form, A and B are
// operands. The statement has X in the place of an expression.
func CheckPrecedence(t *testing.T, grammar *syntax.Grammar, file, statement, operand string, forms ...string) {
	t.Helper()
	plain := strings.NewReplacer("A", operand, "B", operand)
	for _, inner := range forms {
		inner = plain.Replace(inner)
		for _, outer := range forms {
			for _, slot := range []string{"A", "B"} {
				if strings.Contains(outer, slot) {
					whole := plain.Replace(strings.Replace(outer, slot, "unwrap(("+inner+"))", 1))
					checkUnwrapped(t, grammar, file, strings.Replace(statement, "X", whole, 1), inner)
				}
			}
		}
	}
}

func checkUnwrapped(t *testing.T, grammar *syntax.Grammar, file, source, inner string) {
	t.Helper()
	search := engine.Search{Files: []string{file}, Mutators: Choose(nil, "unwrap(($A)) -> $A")}
	found, err := grammar.FindIn(t.Context(), search, func(string) ([]byte, error) { return []byte(source), nil })
	if err != nil || len(found.Sites) != 1 {
		t.Fatalf("%s has not one mutant: %v", source, err)
	}
	site := found.Sites[0]
	mutated := source[:site.Node.Start] + site.Text + source[site.Node.End:]
	parsed, err := grammar.Parser(file).Parse(file, []byte(mutated))
	if err != nil {
		t.Fatal(err)
	}
	for n := range parsed.Root.All() {
		if n.Start == site.Node.Start+strings.Index(site.Text, inner) && n.Text == inner && len(parsed.Errors) == 0 {
			return
		}
	}
	t.Errorf("%s is torn apart in %s", inner, mutated)
}
