package pattern_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/pattern"
	"github.com/cupel/cupel/plugins/internal/syntax"
)

var python = sitter.NewLanguage(grammar.Language())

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
			{Side: pattern.Left, Of: []string{"call", "attribute"}},
		},
	}
	d.Parse = func(code string) (*pattern.Node, error) { return syntax.Snippet(python, d, code, "%s\n") }
	return d
}

func changes(t testing.TB, rule engine.Rule, source string, spare ...string) ([]pattern.Change, error) {
	rules, err := newDialect().Compile([]engine.Mutator{{Name: "own", Rules: []engine.Rule{rule}}}, spare)
	if err != nil {
		return nil, err
	}
	file, err := syntax.Parse(python, "a.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	var all []pattern.Change
	file.Root.Walk(func(n *pattern.Node) bool {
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
