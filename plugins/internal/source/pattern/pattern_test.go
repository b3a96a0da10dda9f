package pattern_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

var python = &syntax.Parser{Language: sitter.NewLanguage(grammar.Language())}

// newDialect describes enough of Python for these tests.
func newDialect() *pattern.Dialect {
	d := &pattern.Dialect{
		Verbatim:  []string{"string"},
		LineBound: true,
		Expression: func(n *pattern.Node) bool {
			return strings.HasSuffix(n.Kind, "_operator") ||
				n.Is("identifier", "integer", "string", "call", "attribute", "list", "none", "parenthesized_expression", "expression_list")
		},
		Statement: func(n *pattern.Node) bool { return strings.HasSuffix(n.Kind, "_statement") },
		Removed:   func(*pattern.Node) string { return "pass" },
		Levels: []pattern.Level{
			{Side: pattern.Bare, Of: []string{"expression_list"}},
			{Side: pattern.Left, Of: []string{"boolean_operator or"}},
			{Side: pattern.Left, Of: []string{"boolean_operator and"}},
			{Side: pattern.Right, Of: []string{"not_operator"}},
			{Side: pattern.Neither, Of: []string{"comparison_operator"}},
			{Side: pattern.Left, Of: []string{"binary_operator +", "binary_operator -"}},
			{Side: pattern.Left, Of: []string{"binary_operator *", "binary_operator /"}},
			{Side: pattern.Right, Of: []string{"unary_operator"}},
			{Side: pattern.Left, Of: []string{"call", "attribute", "subscript"}},
		},
	}
	d.Parse = func(code string) (*pattern.Node, error) { return python.Snippet(d, code, "%s\n") }
	return d
}

func parse(t testing.TB, source string) *pattern.Node {
	file, err := python.Parse("a.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return file.Root
}

func changes(t testing.TB, rule engine.Rule, source string, spare ...string) ([]pattern.Change, error) {
	rules, err := newDialect().Compile([]engine.Mutator{{Name: "own", Rules: []engine.Rule{rule}}}, spare)
	if err != nil {
		return nil, err
	}
	var all []pattern.Change
	parse(t, source).Walk(func(n *pattern.Node) bool {
		if rules.Spares(n) {
			return false
		}
		all = append(all, rules.At(n)...)
		return true
	})
	return all, nil
}

// apply makes a change by its smallest edit, which must agree with the whole one.
func apply(t testing.TB, source string, change pattern.Change) string {
	start, end, replacement := change.Edit()
	edited := source[:start] + replacement + source[end:]
	if whole := source[:change.Node.Start] + change.Text + source[change.Node.End:]; whole != edited {
		t.Fatalf("the edit gives %q, and the whole change %q", edited, whole)
	}
	return edited
}

func TestRewrite(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, match, replace, source string
		want                         []string
	}{
		{"keeps the layout", "$A + $B", "$A - $B", "(a   + # why\n b)", []string{"(a   - # why\n b)"}},
		{"keeps tokens apart", "$A + $B", "$A - $B", "a+-b", []string{"a- -b"}},
		{"keeps words apart", "-$A", "$A", "return-a", []string{"return a"}},
		{"wraps a capture", "$A + $B", "$A * $B", "a - b + c", []string{"(a - b) * c"}},
		{"wraps the result", "$A * $B", "$A + $B", "a - b * c", []string{"a - (b + c)"}},
		{"wraps no left operand", "$A * $B", "$A + $B", "a * b - c", []string{"a + b - c"}},
		{"wraps a lone capture", "abs($A)", "$A", "abs(a - b) * abs(c)", []string{"(a - b) * abs(c)", "abs(a - b) * c"}},
		{"wraps a receiver", "len($A)", "$A.size", "len(a + b)", []string{"(a + b).size"}},
		{"makes no chain", "bool($A)", "$A", "bool(a < b) == c", []string{"(a < b) == c"}},
		{"wraps a bare tuple", "return $A", "return f($A)", "return a, b", []string{"return f((a, b))"}},
		{"wraps a broken line", "abs($A)", "$A", "x = abs(a +\n b)", []string{"x = (a +\n b)"}},
		{"same name, same code", "$A == $A", "True", "f( x ) == f(x); a == b", []string{"True; a == b"}},
		{"trailing comma", "f($A, $B)", "f($B, $A)", "f(\n a,\n b,\n)", []string{"f(\n b,\n a,\n)"}},
		{"each argument", "f($$$A, $X, $$$B)", "f($$$A, $$$B)", "f(a, b, c)", []string{"f(b, c)", "f(a, c)", "f(a, b)"}},
		{"only argument", "f($$$A, $X, $$$B)", "f($$$A, $$$B)", "f(a,)", []string{"f()"}},
		{"empty list", "f($$$A)", "g($$$A, 1)", "f(); f(a, k=2)", []string{"g(1); f(a, k=2)", "f(); g(a, k=2, 1)"}},
		{"a keyword is no expression", "f($A)", "$A", "f(k=1)", nil},
		{"any method", "log.$M($A)", "$A", "log.info(a)", []string{"a"}},
		{"removes only statements", "f($$$A)", "", "f(1)\nx = f(2)", []string{"pass\nx = f(2)"}},
		{"statement for call", "f($A)", "return $A", "f(1)\nx = f(2)", []string{"return 1\nx = f(2)"}},
		{"no hole in a string", `f("$HOME")`, `f("$PATH")`, `f("$HOME"); f("a")`, []string{`f("$PATH"); f("a")`}},
		{"indents new lines", "g($A)", "if $A:\n  g($A)", "def f():\n    g(a)", []string{"def f():\n    if a:\n      g(a)"}},
		{"byte order mark", "$A < $B", "$A <= $B", "\ufeffé = 1\r\né<2\r\n", []string{"\ufeffé = 1\r\né<=2\r\n"}},
		{"a change of nothing is none", "f($A, $B)", "f($B, $A)", "f(a, a)", nil},
		{"same name, same list", "f($$$A) + g($$$A)", "0", "f(a, b) + g(a,b); f(a) + g(a, b); f(a) + g(b)", []string{"0; f(a) + g(a, b); f(a) + g(b)"}},
		{"same parts of another kind", "$A == $A", "True", "[a] == {a}; (a,) == (a); a == f(a)", nil},
		{"a string is its text", "$A == $A", "True", `"a" == 'a'; "a" == "a"`, []string{`"a" == 'a'; True`}},
		{"a name is no operator", "$A < $B", "$B", "a < b < c; a <= b", nil},
		{"a block is a list", "if $C:\n  $$$BODY", "$$$BODY", "if a: b; c", []string{"b; c"}},
		{"a list stops at its field", "if $C:\n  $$$BODY", "$$$BODY", "if a: b\nelse: c", nil},
		{"a statement for a statement", "return $A", "f($A)", "return a + b", []string{"f(a + b)"}},
		{"a blank replacement removes", "f()", " ", "f()", []string{"pass"}},
		{"removes no part of a statement", "f()", "", "f(), a\nassert f()", nil},
		{"wraps a right operand", "abs($A)", "$A", "a - abs(b - c); -abs(-d)", []string{"a - (b - c); -abs(-d)", "a - abs(b - c); - -d"}},
		{"wraps no argument", "abs($A)", "$A", "f(abs(a or b)).c", []string{"f(a or b).c"}},
		{"wraps no index", "abs($A)", "$A", "f(x).a[abs(b or c)]", []string{"f(x).a[b or c]"}},
		{"wraps a right operand of its own level", "$A * $B", "$A * $B / 2", "a * b", []string{"a * b / 2"}},
		{"wraps nothing that stood there before", "$A < $B", "$A <= $B", "a + b < c", []string{"a + b <= c"}},
		{"same name, same parts", "$A == $A", "True", "f(a) == f(b); [a] == {a}", nil},
		{"a bracket is of its own kind", "f([$A])", "$A", "f({a}); f((a))", nil},
		{"keeps a line's indentation only", "g($A)", "f(\n$A)", "if a:\n\tx = g(a)  ", []string{"if a:\n\tx = f(\n\ta)  "}},
		{"a line breaks in the replacement's brackets", "abs($A)", "f(g(), $A)", "abs(a +\n b)", []string{"f(g(), a +\n b)"}},
		{"an empty list at the end takes its comma", "f($A, $$$B)", "g($A, $$$B).c", "f(a)", []string{"g(a).c"}},
		{"empty lists leave no comma", "f($$$A, $X, $$$B)", "g($$$A, $$$B, $X, 1)", "f(a)", []string{"g(a, 1)"}},
		{"a new middle is laid out anew", "f($A)", "f([1, 2] + $A)", "f( a )", []string{"f([1, 2] + a )"}},
		{"wraps no tighter operand", "abs($A)", "$A", "a + abs(b * c)", []string{"a + b * c"}},
		{"wraps nothing twice", "return $A", "return ($A)", "return a, b", []string{"return (a, b)"}},
		{"wraps a tuple in a list", "return $A", "return [$A]", "return a, b", []string{"return [(a, b)]"}},
		{"wraps what needs it after brackets", "f($A)", "$A[0].b", "f(a or b)", []string{"(a or b)[0].b"}},
		{"wraps no list", "f($$$A)", "g($$$A) * 2", "f(a +\n b)", []string{"g(a +\n b) * 2"}},
		{"a line breaks inside brackets", "abs($A)", "f($A)", "abs(a +\n b)", []string{"f(a +\n b)"}},
		{"a line breaks after brackets", "abs($A)", "f() + $A", "abs(a *\n b)", []string{"f() + (a *\n b)"}},
		{"a line breaks in its own brackets", "abs($A)", "$A", "abs(f(\n a) + '''\n''')", []string{"f(\n a) + '''\n'''"}},
		{"a line breaks after its own brackets", "abs($A)", "$A", "abs(f(a) +\n b)", []string{"(f(a) +\n b)"}},
		{"a line is continued", "abs($A)", "$A", "abs(a + \\\n b)", []string{"a + \\\n b"}},
		{"a line was broken before", "$A * $B", "$A / $B", "(a *\n b * c)", []string{"(a *\n b / c)", "(a /\n b * c)"}},
		{"keeps the layout at both ends", "f($A, $X, $B)", "f($A, $B)", "f( a ,x, b )", []string{"f( a, b )"}},
		{"keeps the layout before an addition", "f($A)", "f($A).b", "f( a )", []string{"f( a ).b"}},
		{"keeps the layout after an addition", "f($A)", "b.f($A)", "f( a )", []string{"b.f( a )"}},
		{"takes a new layout", "$A + $B", "$A-$B", "a  +  b", []string{"a-b"}},
		{"a trailing comma stays with its bracket", "($A, $B)", "[$A, $B]", "( a, b, )", []string{"[ a, b]"}},
		{"an empty list takes one comma", "f($$$A, $X, $$$B)", "g(1, $$$A, 2, $$$B)", "f(a)", []string{"g(1, 2)"}},
		{"keeps a number from a dot", "f($A)", "$A.b", "f(1); f(a1); f(a + 1)", []string{"1 .b; f(a1); f(a + 1)", "f(1); a1.b; f(a + 1)", "f(1); f(a1); (a + 1).b"}},
		{"keeps a word from what follows", "f($A)", "$A", "f(a)or b", []string{"a or b"}},
	} {
		found, err := changes(t, engine.Rule{Match: c.match, Replace: c.replace}, c.source)
		var got []string
		for _, change := range found {
			got = append(got, apply(t, c.source, change))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestEditIsWholeTokens(t *testing.T) {
	t.Parallel()
	for _, c := range [][5]string{
		{"$A < $B", "$A <= $B", "aa < bb", "<", "<="},
		{"$A <= $B", "$A < $B", "aa<=bb", "<=", "<"},
		{"min($$$A)", "max($$$A)", "min(a, b)", "min", "max"},
		{"f($A)", "$A", "f(g(x))", "f(g(x))", "g(x)"},
		{"$A.aa", "$A.aaa", "b.aa", "aa", "aaa"},
		{"$A.ab", "$A.b", "c.ab", "ab", "b"},
		{"$A.b", "c.$A.b", "a.b", "a", "c.a"},
		{"f($A)", "f($A).b", "f(a)", "(a)", "(a).b"},
		{"-$A", "$A", "-aa", "-", ""},
		{"$A + 1", "$A", "a + 1", " + 1", ""},
		{"x + f($A) + y", "x + $A + y", "x + f(a) + y", "f(a)", "a"},
		{"x + $A + y", "x + f($A) + y", "x + a + y", "a", "f(a)"},
		{"x + [a, $B] + y", "x + [a] + [$B] + y", "x + [a, b] + y", ", ", "] + ["},
		{"x + [[a], $B] + y", "x + [[a, $B]] + y", "x + [[a], b] + y", "[[a], b]", "[[a, b]]"},
		{"x + a[1] + y", "x + a + y", "x + a[1] + y", "[1]", ""},
		{"f($A, b)", "f([$A], b)", "f(a, b)", "a", "[a]"},
		{"x + f($A) + y", "x + g($A, 1) + y", "x + f(a) + y", "f(a)", "g(a, 1)"},
		{"x + f(a[$B]) + y", "x + f(a($B)) + y", "x + f(a[1]) + y", "[1]", "(1)"},
		{"x + f($A) + y", "x + f(1) + g($A) + y", "x + f(a) + y", "(a)", "(1) + g(a)"},
	} {
		found, _ := changes(t, engine.Rule{Match: c[0], Replace: c[1]}, c[2])
		if start, end, replacement := found[0].Edit(); c[2][start:end] != c[3] || replacement != c[4] {
			t.Errorf("%s: %q becomes %q", c[2], c[2][start:end], replacement)
		}
	}
}

func TestSpares(t *testing.T) {
	t.Parallel()
	found, err := changes(t, engine.Rule{Match: "$F($$$A)"}, "log.info(f(1))\nsave(2)\n", "log.$LEVEL($$$ARGS)")
	if err != nil || len(found) != 1 || found[0].Node.Text != "save(2)" {
		t.Errorf("got %v, %v; want only the removal of save(2)", found, err)
	}
}

func TestOnlyAStatementThatJustMakesASparedCallIsSparedWithIt(t *testing.T) {
	t.Parallel()
	rules, err := newDialect().Compile(nil, []string{"other()", "log()"})
	testcheck.Must(t, err)
	for source, want := range map[string]bool{"log()": true, "await log()": true, "not log()": false, "log(), a": false, "return log()": false, "await a": false} {
		if file := parse(t, source); rules.Spares(file.Children[0]) != want || rules.Spares(file) {
			t.Errorf("%s is spared: %t", source, !want)
		}
	}
}

func TestABadRuleIsNamedByItsPlaceInThePolicy(t *testing.T) {
	t.Parallel()
	_, err := changes(t, engine.Rule{Match: "f("}, "")
	fixture.Refused(t, err, "mutator own: ")
	_, err = changes(t, engine.Rule{Match: "f()"}, "", "g(")
	fixture.Refused(t, err, "spare_calls: ")
	testcheck.Must(t, newDialect().Check(engine.Rule{Match: "f($$$A, $$$B, $$$C, $$$D, $E, $E)", Replace: "$E"}))
}

func TestCheck(t *testing.T) {
	t.Parallel()
	for rule, want := range map[engine.Rule]string{
		{Match: "$A +"}:                        `"$A +" does not parse`,
		{Match: "f($A)", Replace: "g($A"}:      `"g($A" does not parse`,
		{Match: "a\nb"}:                        "not one expression or one statement",
		{Match: " "}:                           "empty",
		{Match: "$A", Replace: "1"}:            "everything",
		{Match: "f($A)", Replace: "$B"}:        "uses $B",
		{Match: "f($A)", Replace: "g($$$A)"}:   "uses $$$A",
		{Match: "f($A, $$$A)"}:                 "share a name",
		{Match: "f($$$A)", Replace: "$$$A"}:    "one expression",
		{Match: "f($$$A,$$$B,$$$C,$$$D,$$$E)"}: "at most",
	} {
		if err := newDialect().Check(rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", rule, err, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add("$A + $B", "$A * $B", "x = a - b + c")
	f.Add("f($$$A, $X, $$$B)", "f($$$A, $$$B)", "f(a, 'é', c,)")
	f.Add("if $C:\n  $$$BODY", "$$$BODY", "if a:\n  b\n  c\n")
	f.Add("return $A", "", "def f():\r\n  return (1,\r\n 2)")
	f.Fuzz(func(t *testing.T, match, replace, source string) {
		if len(source) > 200 {
			return
		}
		found, _ := changes(t, engine.Rule{Match: match, Replace: replace}, source)
		for _, change := range found {
			edited := apply(t, source, change)
			if edited == source || utf8.ValidString(source+replace) && utf8.ValidString(replace) && !utf8.ValidString(edited) {
				t.Errorf("%q became %q", source, edited)
			}
		}
	})
}
