package golang

import (
	"strings"
	"testing"
)

func TestTheLastUseOfANameIsKeptWhereItCannotRun(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"remove_statement", "n := 1; take(n)", "take(n) ~> if false { take(n) }"},
		{"remove_statement", "\tn := 1\n\ttake(\n\t\tn)", "take(\n\t\tn) ~> if false {\n\ttake(\n\t\tn)\n\t}"},
		{"remove_statement", "l: for ok { break l }", "break l ~> if false { break l }"},
		{"remove_statement", "func _() int { panic(a) }"},
		{"condition", "if n := a; n > 0 {}", "n > 0 ~> true || n > 0", "n > 0 ~> false && n > 0"},
		{"condition", "for y := ok; y || no; {}", "y || no ~> false && (y || no)"},
		{"condition", "for y := ok; y && no; {}", "y && no ~> false && (y && no)"},
		{"logical", "y := is(); ok = no && y", "&& ~> ||", "&& y ~> && (true || y)", "no &&  ~> "},
		{"logical", "y := is(); ok = y || no", "|| ~> &&", " || no ~> ", "y || ~> (false && y) ||"},
		{"return_value", "func _() int { n := a; return n }"},
		{"condition", "if y := ok; y {}", "; y { ~> ; true || y {", "; y { ~> ; false && y {"},
		// Of two mutators that agree, one makes the mutant.
		{"condition return_value logical", "func _() bool { return ok && no }", "&& ~> ||", " && no ~> ", "ok &&  ~> ", "ok && no ~> true", "ok && no ~> false"},
		{"logical", "ok = no && no", "&& ~> ||", "ok = no"},
		// A policy's own rule gives what it says, or nothing.
		{"take($A) ->", "n := 1; take(n)", "take(n) ~> if false { take(n) }"},
		{"$A > 0 -> true", "n := 1; ok = n > 0"},
		{"$A + 0 -> $A - 0", "a = a + 0", "a = a - 0"},
		{"$A + $B -> $A - $B", "s = s + s"},

		{"remove_statement", "import \"rows/lib\"\nfunc _() { lib.Get() }", "lib.Get() ~> if false { lib.Get() }"},
		{"remove_statement", "import \"rows/lib\"\nfunc _() { lib.Get() }\nvar _ lib.T", "lib.Get() ~> "},
		{"remove_statement", "import \"rows/lib\"\nfunc _() { for range list { lib.Get(); _ = a } }",
			"lib.Get(); _ = a ~> if false { lib.Get(); _ = a }", "lib.Get() ~> if false { lib.Get() }"},
		{"remove_statement", "import . \"rows/lib2\"\nfunc _() { Get() }", "Get() ~> if false { Get() }"},
		{"remove_statement", "import . \"rows/lib2\"\nfunc _() { Get(); _ = Most }", "Get() ~> "},
		{"remove_statement", "import (. \"rows/lib2\"; l \"rows/lib2\")\nfunc _() { l.Get(); Get(); _ = l.Most }", "l.Get() ~> ", "; Get() ~> ; if false { Get() }"},
		{"remove_statement", "import (\"rows/lib\"; l \"rows/lib2\")\nfunc _() { take(l.Get() + lib.Get()); _ = l.Most }",
			"take(l.Get() + lib.Get()) ~> if false { take(l.Get() + lib.Get()) }"},
		{"remove_statement", "import (\"rows/lib\"; l \"rows/lib2\")\nfunc _() { for range list { _ = lib.Limit; f(); _ = l.Most } }",
			"_ = lib.Limit; f(); _ = l.Most ~> if false { _ = lib.Limit; f(); _ = l.Most }", "f() ~> "},
		{"$A + $B -> $B", "import \"rows/lib\"\nvar _ = lib.Get() + lib.Limit", "lib.Get() +  ~> "},
		{"$A + $B -> $B", "import . \"rows/lib2\"\nvar _ = Get() + Most", "Get() +  ~> "},
		{"arithmetic", "import \"rows/lib\"\nvar _ = a + lib.Get()", "+ ~> -"},
		{"$A + $B -> $A", "import \"rows/lib\"\nvar _ = a + lib.Get()"},
		{"$A + $B -> $A", "import \"rows/lib\"\nconst lost = 1 + lib.Limit"},
	})
}

func TestAMutantOfADeclarationMustSuitItsUsers(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"number", "const c1 = 255\nvar _ uint8 = c1", "255 ~> 254"},
		{"number", "const c2 = 1\nconst c3 = c2\nvar _ = a / c3", "1 ~> 2"},
		{"number", "const c4 = 1\nconst _ = c4 / c4", "1 ~> 2"},
		{"number", "const c5, c6 = 1, 2\nfunc _() { switch a { case c5, c6: } }", "1, 2 ~> 0, 2", "1, 2 ~> 1, 3"},
		{"number", "const (c7 = iota + 254; c8)\nvar _ uint8 = c8", "254 ~> 253"},
		{"number", "const (c9 = 1; c10)\nvar _ = a / c10", "= 1 ~> = 2"},
		{"number", "const c11 = 2\nvar cells [c11]int\nvar _ = cells[c12]\nconst c12 = len(\"a\")", "= 2 ~> = 3"},
		{"number", "const c13 = 1\nfunc _() { _ = [c13]int{a} }", "= 1 ~> = 2"},
		{"number", "const c14 = 1\nvar keyed = [...]int{c14: a}\nvar _ = keyed[len(\"a\")]", "= 1 ~> = 2"},
		// The sum is worked out twice, and is as it was for the next mutant.
		{"number", "const (c17 = 1; c18 = c17 + c19; c19 = c17)\nvar _ = a / c18", "= 1 ~> = 2"},
		{"number", "const c15 = 7 / 9"},
		{"number", "f(); const n = 1; a = a / n", "1 ~> 2"},
		{"number", "f(); const n = 7 / 9; a = n; b = 7 / 9"},
		{"number", "const (c20 = 1; c21 = iota)\nvar _ = a / c21", "= 1 ~> = 2", "= 1 ~> = 0"},
		{"number", "const (c22 = 1; c23 = iota * c22)\nvar _ = a / c23", "= 1 ~> = 2"},
		{"number", "const c24 = 1\nconst c25 = 2\nvar _ = [...]int{c24: a, c25: a}", "= 1 ~> = 0", "= 2 ~> = 3"},
		{"number", "const c26 = 2\ntype pair struct{ a [c25]int; b [c26]int }\nvar _ = pair{b: [2]int{}}"},
		{"number", "const c27 = 1\nvar _ = a / c27\nfunc _() { var n = c27; _ = n / c27 }", "= 1 ~> = 2"},
		{"1 -> 1.5", "var v6, v7 = a, 1"},
		{"1 -> 1.0", "const c28 = 1\nvar _ = a + c28", "= 1 ~> = 1.0"},
		{"1 -> 1.5", "var v1 = 1"},
		{"1 -> 1.5", "var v2, v3 float64 = x, 1", "x, 1 ~> x, 1.5"},
		{"1 -> 1.5", "const c16 = 1\nvar _ = a + c16"},
	})
}

func TestAnElementOfALongLiteralIsCheckedAsInAShortOne(t *testing.T) {
	t.Parallel()
	rest := strings.Repeat(", a", 12)
	checkRows(t, [][]string{
		{"number", "var _ = []uint8{uint8(a), 255" + strings.Repeat(", uint8(a)", 12) + "}", "255 ~> 254"},
		{"number", "n := a; list = []int{5, n" + rest + "}", "5 ~> 6", "5 ~> 4"},
		{"number", "n := a; v = [...]int{5, n" + rest + "}", "5 ~> 6", "5 ~> 4"},
		{"number", "v = [...]int{5" + rest + "} == [13]int{}", "5 ~> 6", "5 ~> 4"},
		{"number", "var _ [13]int = [...]int{5" + rest + "}", "5 ~> 6", "5 ~> 4"},
		{"number", "var _ = [...]int{5" + rest + "} == [13]int{}", "5 ~> 6", "5 ~> 4"},
		{"number", "var _ = [...]int{5" + rest + "}", "5 ~> 6", "5 ~> 4"},
		{"number", "n := a; v = [][13]int{{5, n" + rest[3:] + "}}", "5 ~> 6", "5 ~> 4"},
		{"number", "v = [13]int{5" + rest + "} == [13]int{}", "5 ~> 6", "5 ~> 4"},
		{"number", "n := a; list = append(list, []int{5, n" + rest + "}...)", "5 ~> 6", "5 ~> 4"},
		{"number", "var _ = func() { n := a; list = []int{5, n" + rest + "} }", "5 ~> 6", "5 ~> 4"},
		{"arithmetic", "var _ = []int{a, a + b" + rest + "}", "+ ~> -"},
		{"number", "v = struct{ a, b, c, d, e, f, g, h, i, j, k, l, m int }{5" + rest + "}", "5 ~> 6", "5 ~> 4"},
		{"number", "const many = len([13]int{}) + len([...]int{5" + rest + "})"},
		{`"a" -> "b"`, `v = map[string]int{"a": a, "b": a` + strings.Repeat(", s: a", 12) + "}"},
	})
}
