package syntax_test

import (
	"context"
	"strings"
	"testing"

	sitter "github.com/tree-sitter/go-tree-sitter"
	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

var python = &syntax.Parser{Language: sitter.NewLanguage(binding.Language())}

// newGrammar has the least of Python, and one mutator, which zeroes the right side of a sum.
func newGrammar() *syntax.Grammar {
	d := &pattern.Dialect{
		Expression: func(n *pattern.Node) bool { return n.Is("identifier", "integer", "call", "binary_operator") },
		Statement:  func(n *pattern.Node) bool { return strings.HasSuffix(n.Kind, "_statement") },
	}
	d.Parse = func(code string) (*pattern.Node, error) { return python.Snippet(d, code, "%s\n") }
	zero := func(n *pattern.Node) []pattern.Change {
		if !n.Is("binary_operator") {
			return nil
		}
		return []pattern.Change{{Node: n.Child("right"), Text: "0"}}
	}
	return &syntax.Grammar{
		Dialect: d, Parser: func(string) *syntax.Parser { return python }, Declares: declares,
		Coded: map[pattern.Name]func(*pattern.Node) []pattern.Change{pattern.Number: zero},
	}
}

func declares(n *pattern.Node) (string, syntax.Declaration) {
	switch n.Kind {
	case "function_definition":
		return n.Child("name").Text, syntax.Function
	case "lambda":
		return "", syntax.Function
	case "class_definition":
		return n.Child("name").Text, syntax.Type
	case "assignment":
		return n.Child("left").Text, syntax.Value
	}
	return n.Text, syntax.None
}

// search takes each source for its file's name.
func search(ctx context.Context, sources ...string) (*syntax.Found, error) {
	asked := engine.Search{Files: sources, Mutators: []engine.Mutator{{Name: "number"}}, SpareCalls: []string{"log()"}}
	return newGrammar().FindIn(ctx, asked, func(path string) ([]byte, error) { return []byte(path), nil })
}

// changed returns the text that each mutant replaces.
func changed(found *syntax.Found) (texts []string) {
	for _, mutant := range found.Mutants {
		texts = append(texts, mutant.File[mutant.Start:mutant.End])
	}
	return texts
}

func TestCodeMakesNoMutantOfASparedCallNorOneThatChangesNothing(t *testing.T) {
	t.Parallel()
	const source = "\na + 0  # one\na + log()\na + \\\n 2  # two"
	found, err := search(t.Context(), source)
	testcheck.Must(t, err)
	fixture.Expect(t, changed(found), "2")
	fixture.Equal(t, found.Files[0].Root.Text, source)
	fixture.Equal(t, len(found.Sites[0].Node.Parent.Children), 3)
	fixture.Expect(t, found.Comments[source], [2]int{8, 13}, [2]int{len(source) - 5, len(source)})
}

func TestWhatDoesNotParseIsNamedAndTheRestIsMutated(t *testing.T) {
	t.Parallel()
	// Each row has a source, in which only the twos parse, and its notes.
	for _, row := range [][]string{
		{"a + 2\nf(a + 1, ?, ?)\na + 2\n", "line 2 does not parse, and that code has no mutants."},
		{"a + 2\nf(a + 1,\n g(?),\n a + 1)\n", "lines 2 to 4 do not parse, and have no mutants."},
		{"f(a + 1, ?); f(a + 1, ?); a + 2\ng(?)\n", "line 1 does not parse, and that code has no mutants.", "line 2 does not parse, and that code has no mutants."},
		{"def f():\n a + 2\n g(a + 1, ?)\n", "line 3 does not parse, and that code has no mutants."},
		{"f(lambda: a + 2, g(a + 1, ?))\n", "line 1 does not parse, and that code has no mutants."},
		{"if g(?):\n a + 1\na + 2\n", "lines 1 to 2 do not parse, and have no mutants."},
		{"a + 2\nif g(?):\n a\n b\n", "lines 2 to 4 do not parse, and have no mutants."},
		{"a + 2\ndef f(a + 1:\n", "line 2 does not parse, and that code has no mutants."},
	} {
		found, err := search(t.Context(), row[0])
		testcheck.Must(t, err)
		var notes []string
		for _, note := range found.Notes {
			notes = append(notes, strings.TrimPrefix(note, row[0]+": "))
		}
		fixture.Equal(t, notes, row[1:])
		fixture.Equal(t, strings.Join(changed(found), ""), strings.Repeat("2", strings.Count(row[0], "2")))
	}
}

func TestAFileThatIsNestedTooDeeplyIsNamedAndLeftOut(t *testing.T) {
	t.Parallel()
	// The module and the statement are two levels, and the name is one.
	deepest := strings.Repeat("-", 997) + "a"
	found, err := search(t.Context(), "-"+deepest, deepest, "a + 2")
	testcheck.Must(t, err)
	fixture.Expect(t, found.Notes, "-"+deepest+": it is nested more than 1000 levels deep, and has no mutants.")
	if len(found.Files) != 2 || len(found.Mutants) != 1 {
		t.Errorf("%d files have %d mutants", len(found.Files), len(found.Mutants))
	}
}

func TestASearchEndsWithItsContextOrAtABadRule(t *testing.T) {
	t.Parallel()
	ended, end := context.WithCancel(t.Context())
	end()
	_, err := search(ended, "a")
	fixture.Refused(t, err, "canceled")
	_, err = newGrammar().Find(t.Context(), engine.Search{SpareCalls: []string{"log("}})
	fixture.Refused(t, err, "syntax error")
}

func TestAnOutsideToolsMutantIsNamedAsOurOwnIs(t *testing.T) {
	t.Parallel()
	const source = `a + 1
b = lambda: a + 2
class C:
 d = e = a + 3
 def f():
  g = a + 4
  def h(): a + 5
 class I: a + 6
a + 7`
	found, err := search(t.Context(), source)
	testcheck.Must(t, err)
	file := found.Files[0]
	var own, outside []string
	for _, mutant := range found.Mutants {
		own, outside = append(own, mutant.Function), append(outside, file.FunctionAt(mutant.Start, mutant.End, declares))
	}
	fixture.Equal(t, own, strings.Fields("<module> b C.d C.f h I <module>"))
	fixture.Equal(t, outside, own)

	start, end := strings.Index(source, "b ="), strings.Index(source, "\nclass")
	for span, want := range map[[2]int]string{{start, start}: "b", {start - 1, end}: "<module>", {start, end + 1}: "<module>", {end, end}: "<module>"} {
		fixture.Equal(t, file.FunctionAt(span[0], span[1], declares), want)
	}
}

func TestASnippetIsReadInTheFirstContextThatFits(t *testing.T) {
	t.Parallel()
	d := newGrammar().Dialect
	for code, want := range map[string]string{"a + b": "binary_operator", "return a": "return_statement", "a, b": "expression_statement"} {
		n, err := python.Snippet(d, code, "f(%s)", "%s\n")
		if err != nil || n.Kind != want || n.Text != code || n.Parent != nil {
			t.Errorf("%s is read as %v, %v", code, n, err)
		}
	}
	_, err := python.Snippet(d, "return a", "%s + b\n")
	fixture.Refused(t, err, "not one expression or one statement")
}
