package golang

import "testing"

func TestOperatorsAreChangedUnlessThatChangesNothing(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"arithmetic", "a = a - b*a", "a - b ~> a + b", "b*a ~> b/a"},
		{"arithmetic", "a = a%b + 1", "+ 1 ~> - 1", "a%b ~> a*b"},
		{"arithmetic", "a = a + 0; a = a - 0; a = a * 1; x = x / 1.0; s = s + s"},
		{"arithmetic", "a = a % 1", "a = a * 1"},
		{"arithmetic", "x = x + 0.5", "x = x - 0.5"},
		{"bitwise", "a = a << 0; a = a >> 0"},
		{"bitwise", "a = ^b &^ 0", "&^ ~> &", "^b ~> b"},
		{"bitwise", "a = a | b<<1", "a | b<<1 ~> a & (b<<1)", "<< ~> >>"},
		{"assignment", "a += b", "a -= b", "a = b"},
		{"assignment", "a <<= b", "a >>= b", "a = b"},
		{"assignment", "a += 0", "a = 0"},
		{"assignment", `s += "x"`, `s = "x"`},
		{"increment", "a++; b--", "a--; b--", "a++; b++"},
		{"comparison", "ok = a <= b", "ok = a > b"},
		{"negation", "ok = !no; a = -b", "!no ~> no", "-b ~> b"},
		{"boolean", "ok = true", "ok = false"},
		{"boolean", "true, false := is(), is(); ok = true && false"},
		{"logical", "ok = ok && no && is()", "&& is() ~> || is()", " && is() ~> ", "ok && no ~> (ok || no)", " && no ~> ", "ok && no ~> no"},
		{"logical", "ok = ok && no || is()", "|| ~> &&", " || is() ~> ", "ok && no ||  ~> ", "&& ~> ||", " && no ~> ", "ok && no ~> no"},
		{"logical", "ok = a < b || no", "|| ~> &&", " || no ~> ", "a < b ||  ~> "},
		{"take($A) -> use(nil, $A)", "take(func() int { return 1 }()); take(len([]int{}))", "take(func ~> use(nil, func", "take(len ~> use(nil, len"},
		{"v = $A -> last = nil", "v = T{}; v = 1", "v = T{} ~> last = nil", "v = 1 ~> last = nil"},
		{"make($A, 1) -> make($A, 2)", "list = make([]int, 1)", "1 ~> 2"},
		{"max($A, 0) -> $A", "a = -max(a+b, 0); s = max(s+s, \"\")[:max(a+b, 0)]", "-max(a+b, 0) ~> -(a+b)", ":max(a+b, 0) ~> :a+b"},
		{"string($A) -> $A", "_ = string(s + s)[a]", "string ~> "},
		{"if $A { f(); g() } -> f()", "if ok {\n\tf()\n\tg()\n}", "f()"},
		{"boundary", "switch { case len(s) > 0: }", "> ~> >="},
		{"assignment", "s += s", "s = s"},
		{"swap_call", "a = min(a, b)", "a = max(a, b)"},
		// A length above zero has the condition's mutant already.
		{"boundary", "if len(s) > 0 { f() }; if cap(list) > 0 { f() }; if u > 0 { f() }"},
		{"boundary", "if a > 0 { f() }", "> ~> >="},
		{"boundary", "if g() > 0 { f() }", "> ~> >="},
		{"boundary", "if len(s) > 1 { f() }", "> ~> >="},
		{"boundary", "if len(s) <= 0 { f() }", "<= ~> <"},
		{"boundary", "for len(s) > 0 { f() }", "> ~> >="},
		{"boundary", "ok = len(s) > 0", "> ~> >="},
	})
}

func TestLiteralsKeepTheirFormAndRepeatNoOtherMutant(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"number", "a = 10", "a = 11", "a = 9"},
		{"number", "a = 0", "a = 1", "a = -1"},
		{"number", "a = 0X1f", "a = 0X20", "a = 0X1e"},
		{"number", "a = 0o17", "a = 0o20", "a = 0o16"},
		{"number", "a = 0b10", "a = 0b11", "a = 0b1"},
		{"number", "a = 07", "a = 010", "a = 06"},
		{"number", "a = 0x0", "a = 0x1", "a = -1"},
		{"number", "u = 0", "u = 1"},
		{"number", "x = 2.0", "x = 3.0", "x = 1.0"},
		{"number", "x = 0.1", "x = 1.1", "x = -0.9"},
		{"number", "x = 1.23456789012345", "x = 2.23456789012345", "x = 0.23456789012345"},
		{"number", "x = 1e300; v = 2i"},
		{"number", "v = 'a'", "v = 'b'"},
		{"number", "ok = a > 5", "5 ~> 6"},
		{"number", "ok = a <= 5", "5 ~> 6"},
		{"number", "ok = a >= 5", "5 ~> 4"},
		{"number", "ok = a < 5", "5 ~> 4"},
		{"number", "ok = 5 < a", "5 ~> 6"},
		{"number", "ok = a == 5", "5 ~> 6", "5 ~> 4"},
		{"number", "ok = x > 5", "5 ~> 6", "5 ~> 4"},
		{"number", "ok = a == 0", "0 ~> 1", "0 ~> -1"},
		{"number", "ok = len(s) == 0", "0 ~> 1"},
		{"number", "ok = len(s) == 1", "1 ~> 2", "1 ~> 0"},
		{"number", "a = len(s) + 0", "0 ~> 1", "0 ~> -1"},
		{"number", "take(-1)", "take(-0)"},
		{"number", "take(-2)", "take(-3)", "take(-1)"},
		{"number", "x = 2e15"},
		{"number", "ok = a != 5", "5 ~> 6", "5 ~> 4"},
		{"number", "a = -1", "a = -2", "a = -0"},
		{"number", "list = make([]int, 1, 8+a); m = make(map[string]int, 4)", "1, ~> 2,", "1, ~> 0,"},
		{"number", "use(p, a, 3)", "3 ~> 4", "3 ~> 2"},
		{"number", "v = map[int]int{1: 5}", "5 ~> 6", "5 ~> 4"},
		{"number", "v = map[int]int{a + 1: b}", "1 ~> 2", "1 ~> 0"},
		{"number", "f(); type t [2]int; var _ [3]int"},
		{"number", "func _(v [2]int) (r [3]int) { return }"},
		{"number string boolean", `func _() (int, string, bool, error) { return 0, "", false, err }`},
		{"number", "func _() (int, error) { return 0, nil }", "0 ~> 1", "0 ~> -1"},
		{"number", "func _() (int, error) { return 7, err }", "7 ~> 8", "7 ~> 6"},
		{"string", `s = "a"; s = ""; a = 1`, `"a" ~> ""`, `"" ~> "cupel"`},
		{"collection", "list = []int{1}; m = map[string]int{s: 1}", "[]int{1} ~> []int{}", "{s: 1} ~> {}"},
		{"collection", "list = []int{}; v = T{1}; v = [1]int{1}"},
		{"collection", "v = [][]int{{1}}", "v = [][]int{}"},
	})
}

func TestArgumentsAreDroppedOrNilWhereTheCallAllows(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"null_argument", "use(p, a)", "use(nil, a)"},
		{"null_argument", "use(nil); all(p); a = len(list); v = (*T)(p); take(a)"},
		{"null_argument", "func _(k func([]int, map[string]int, chan int, func(), error)) { k(list, m, ch, f, err) }",
			"(list, ~> (nil,", " m, ~>  nil,", " ch, ~>  nil,", " f, ~>  nil,", " err) ~>  nil)"},
		{"null_argument", "func _(k func(any)) { k(a) }"},
		{"null_argument", "func _[P any](k func(any), y P) { k(y) }"},
		{"drop_argument", "use(p, a, b)", "use(p, b)", "use(p, a)"},
		{"drop_argument", "use(p, list...)", "use(p)"},
		{"drop_argument", "all(p)", "all()"},
		{"drop_argument", "list = append(list, a); list = append(list, list...); list = make([]int, a, b); v = Ints(nil)"},
		{"drop_argument", "list = append(list, a, b)", "a, b ~> b", "a, b ~> a"},
	})
}

func TestConditionsAreForcedOnlyWhereThatIsANewProgram(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"condition", "if ok { f() }", "ok ~> true", "ok ~> false"},
		{"condition", "for ok { f() }", "ok ~> false"},
		{"condition", "if 1 < 2 { f() }; if err != nil { f() }"},
		// False would be the removal of the one statement.
		{"condition", "if len(s) > a { f() }", "len(s) > a ~> true"},
		{"condition", "if g() > a { f() }", "g() > a ~> true", "g() > a ~> false"},
		{"condition", "if a > b { f(); f() }", "a > b ~> true", "a > b ~> false"},
		{"condition", "if a > b { return }", "a > b ~> true", "a > b ~> false"},
		{"condition", "if a > b { f() } else { g() }", "a > b ~> true", "a > b ~> false"},
		{"condition", "switch { case ok: f() }", "ok ~> true", "ok ~> false"},
		{"condition", "switch no { case ok: f() }"},
		{"condition", "if true { f() }; for false {}; switch { case true: }; switch v.(type) { case int: }"},
		{"error_check", "if err != nil { f() }", "err != nil ~> false"},
		{"error_check", "if err == nil { f() }; if err != last { f() }; if p != nil { f() }; for err != nil { f() }; ok = err != nil"},
		{"error_check", "func _() (int, error) { return a, err }", "a, err ~> a, nil"},
		{"error_check", "func _() (any, error) { return err, nil }"},
		{"error_check", "func _() (int, error) { return two() }"},
	})
}

func TestResultsBecomeTheZeroValueOfTheirSignature(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"return_value", "func _() (n, k int, t string, e error) { return a, b, s, err }", "a, b ~> 0, b", "a, b ~> a, 0", `s, err ~> "", err`},
		{"return_value", "func _() bool { return ok }", "ok ~> true", "ok ~> false"},
		{"return_value", "func _() (*T, any) { return p, a }", "p, a ~> nil, a", "p, a ~> p, nil"},
		{"return_value", "func _() T { return *p }", "*p ~> T{}"},
		{"return_value", "func _() T { return T{a} }", "T{a} ~> T{}"},
		{"return_value", "func _() [1]int { return [...]int{a} }", "[...]int{a} ~> [1]int{}"},
		{"return_value", "func _() struct{ n int } { return T{} }"},
		{"return_value", "func _[P any](y P) P { return y }", "return y ~> return *new(P)"},
		{"return_value", "func _() int { v = func() string { return s }; return -a }", `return s ~> return ""`, "-a ~> 0"},
		{"return_value", `func _() (int, int, string, bool, bool, *T) { return 1, -1, "a", true, false, nil }`},
		{"return_value", "import \"unsafe\"\nfunc _() unsafe.Pointer { return unsafe.Pointer(p) }", "unsafe.Pointer(p) ~> *new(unsafe.Pointer)"},
		{"return_value", "func _() (int, error) { v = func() (int, error) { return a, nil }; return two() }", "a, nil ~> 0, nil"},
		{"return_value", "func _() int { return ^1 }", "^1 ~> 0"},
		{"return_value", "func _() (int, error) { return two() }"},
	})
}
