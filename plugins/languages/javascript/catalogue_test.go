package javascript

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

func checkRows(t *testing.T, rows [][]string) {
	t.Helper()
	for _, row := range rows {
		cases.CheckRow(t, row, "", &search(t, "a.ts", row[1], row[0]).Findings)
	}
}

func TestMutants(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"arithmetic", "x = a - b ** c", "x = a + b ** c", "x = a - b * c"},
		{"arithmetic", "x = a * 1 + 0; y = 'n' + a + b"},
		{"assignment", "s += 'x'; n += k", "s = 'x'; n += k", "s += 'x'; n -= k"},
		{"logical", "x = a && b && c", "x = a && b || c", "x = a && b", "x = c", "x = (a || b) && c", "x = a && c", "x = b && c"},
		{"negation", "x = -a * !b", "x = a * !b", "x = -a * b"},
		{"condition", "while (a) if (b) c()", "while (false) if (b) c()", "while (a) if (true) c()", "while (a) if (false) c()"},
		{"condition", "for (;a < b;) {} while (true) {}", "for (;false;) {} while (true) {}"},
		{"number", "f(0xff, 1_000n, .5, 1e300)", "f(0x100, 1_000n, .5, 1e300)", "f(0xff, 1001n, .5, 1e300)", "f(0xff, 1_000n, 1.5, 1e300)"},
		{"return_value", "f = () => a > b; g = () => 1", "f = () => true; g = () => 1", "f = () => false; g = () => 1"},
		{"remove_statement", "if (a) b(); else c = 1", "if (a) ; else c = 1", "if (a) b(); else ;"},
		{"remove_statement", "let a = b\nc()\n;[d] = e", "let a = b\n;[d] = e", "let a = b\nc()\n;"},
		{"remove_statement", "switch (a) { case 1: break; default: break }", "switch (a) { case 1:  default: break }"},
		{"remove_statement", "exports.a = b; class A extends B { constructor() { super(); return } }"},
		{"loop_control", "for (x of y) switch (x) { case 1: break }", "for (x of []) switch (x) { case 1: break }"},
		{"unwrap_call", "x = a.trim().b", "x = a.b"},
		{"unwrap_call", "let a\nMath.abs([b][0]).c()"},
		{"collection", "f = () => ({ a, ...b })", "f = () => ({})", "f = () => ({ a})"},
		{"collection", "[a, b] = c; module.exports = { a }"},
		{"fallback", "a?.b; a?.[b]; a?.(b)", "a.b; a?.[b]; a?.(b)", "a?.b; a[b]; a?.(b)", "a?.b; a?.[b]; a(b)"},
		{"fallback", "function f(a = 1, { b = 2 }) {}", "function f(a = undefined, { b = 2 }) {}", "function f(a = 1, { b = undefined }) {}"},
		{"regex", `/^[a$]+?(?:\d)/`, `/[a$]+?(?:\d)/`, `/^[^a$]+?(?:\d)/`, `/^[a$](?:\d)/`, `/^[a$]+?(?:\D)/`},
		{"regex", `/^/; /[[a]&&b]/v`},
		{"null_argument", "f(a, null, ...b)", "f(null, null, ...b)"},
		{"drop_argument", "f(a); g(a, b)", "f(a); g(a)"},
		{"string", "'use strict'; f('', `a${b}`, tag`c`, { 'k': 1 })", "'use strict'; f('XX', `a${b}`, tag`c`, { 'k': 1 })", "'use strict'; f('', ``, tag`c`, { 'k': 1 })"},
		{"all", `import a from 'a'; export * from 'b'; const c = require('c'), d = import('d')`},
		{"all", `type L = 'a' | 1 | true; interface I { n: -1 } enum E { A = 1 + 1 } declare const d: 2; let x: Array<'a'> = y as 'b', z = <3>w`},
		{"all", "x = 1 + 2\n//# sourceMappingURL=x.js.map"},
	})
}

func TestNoMutantIsMadeThatChangesNothingOrRepeatsAnother(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"arithmetic", "f(a * 0, a + 1)", "* ~> /", "+ ~> -"},
		{"arithmetic", "f(a + (`b` + c), a + b + c)", "b + c) ~> b - c)", ", a + b ~> , a - b"},
		{"arithmetic", "f('a' * b + c)", "+ ~> -", "* ~> /"},
		{"assignment", "a += 0; a *= 1; a -= '1'", "-= ~> +="},
		{"bitwise", "f(a << 0, a | 0, a >> 1, ~a)", "| ~> &", ">> ~> <<", "~a ~> a"},
		{"negation", "f(-0, !!a)", "f(-0, !a)"},
		{"loop_control", "for (;;) { if (a) break; switch (a) { case 1: continue } }", "break ~> continue", "continue ~> break"},
		{"swap_call", "a.replaceAll(/b/g, c); a.replaceAll('b', c); a.some(/b/); a.every(b)",
			"replaceAll('b' ~> replace('b'", "some ~> every", "every ~> some"},
		{"unwrap_call", "f(super.trim(), Buffer.concat(a))"},
		{"condition", "x = true ? a : b; do {} while (c); for (;;) {} switch (d) {}", "(c) ~> (false)"},
		{"condition", "x = (a) ? b : c", "(a) ~> (true)", "(a) ~> (false)"},
		{"number", "f(0, 0O7, 0b1, 9007199254740993, 9007199254740993n, 1e999)", "(0, ~> (1,", "0O7 ~> 0O10", "0b1 ~> 0b10", "3n ~> 4n"},
		{"number", "f(0x1fffffffffffff, 1_0.5, 1e2)", "0x1fffffffffffff ~> 0x20000000000000", "1_0.5 ~> 11.5", "1e2 ~> 101"},
		{"string", "typeof a === 'b'; typeof a + 'c'; a === 'd'; typeof 'e'; f(typeof a)", "'c' ~> ''", "'d' ~> ''", "'e' ~> ''"},
		{"number", "f(0.25e-6)", "f(1.00000025)"},
		{"condition", "for (;a;) {} x = b ? 1 : 2", ";a; ~> ;false;", "b ~> true", "b ~> false"},
		{"regex", `/a+b2/`, `/ab2/`},
		{"fallback", "[a = 1] = b; function f(c, d?) {}", "1 ~> undefined"},
		{"null_argument", "f(undefined, false); [a]"},
		{"$A + 0 -> $A - 0", "a + 0", "a - 0"},
	})
}

func TestResultsAreEmptiedByTheirSort(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"return_value", "function f() { if (a) return; if (b) return []; if (c) return ({}); return void d }; () => {}"},
		{"return_value", "function f() { return (a + b) }", "a + b ~> undefined"},
		{"return_value", "function f() { a }; for (;;) b"},
		{"return_value", "() => -a", "() => undefined"},
		{"return_value", "() => !a && (b in c)", "() => true", "() => false"},
		{"return_value", "() => !a || b", "() => undefined"},
		{"return_value", "() => a || !b", "() => undefined"},
	})
}

func TestStatementsAreRemovedWhereTheyHaveAnEffect(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"remove_statement", "a.b; !a; a = () => {}; (() => {})(); for (a(); b(); c()) {}"},
		{"remove_statement", "delete a.b; (c++); await d; e(() => {});", "delete a.b; ~> ", "(c++); ~> ", "await d; ~> ", "e(() => {}); ~> "},
		{"remove_statement", "function f() { if (a) { return 1 } if (b) { return c } d }", "return 1 ~> "},
		{"remove_statement", "function f() { a; if (a) { return } else switch (b) { default: return } }"},
		{"remove_statement", "function f() { for (;;) { return } }", "return ~> "},
		{"remove_statement", "function f() { switch (a) { default: return } b }", "return ~> "},
		{"remove_statement", "switch (a) { default: if (b) { break } } c"},
		{"remove_statement", "l: for (;;) switch (a) { default: break l }", "break l ~> "},
		// A semicolon stays only where the next line would continue the one before.
		{"remove_statement", "a\nb();\n(c)", "b(); ~> ;"},
		{"remove_statement", "if (a) b\nelse c\nd();\n`e`", "d(); ~> ;"},
		{"remove_statement", "if (a) b; else c\nd();\n(e)", "d(); ~> ;"},
		{"remove_statement", "function a() {}\nb();\n(c)", "b(); ~> "},
		{"remove_statement", "a = {}\nb();\n(c)", "a = {} ~> ", "b(); ~> ;"},
		{"remove_statement", "switch (a) { case 1: b();\n(c) }", "b(); ~> "},
		{"remove_statement", "while (a) b\nc();\n(d)", "c(); ~> ;"},
		{"remove_statement", "a;\nb();\n(c)", "b(); ~> "},
		{"remove_statement", "a\nb();\nc", "b(); ~> "},
		{"remove_statement", "if (a) {} else {}\nb();\n(c)", "b(); ~> "},
		{"remove_statement", "b();\n(c)", "b(); ~> "},
		{"remove_statement", "{ b();\n(c) }", "b(); ~> "},
		{"remove_statement", "switch (a) { default: b();\n(c) }", "b(); ~> "},
	})
}

func TestARegularExpressionStaysValid(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"regex", `/a$/g`, `/a/g`},
		{"regex", `/a{1}b{2,}/`, `/a{1}b/`},
		{"regex", `/(a)\1?2b*{/`},
		{"regex", `/a+b/`, `/ab/`},
		{"regex", `/[^a][^^b](?<!c)/`, `[^a] ~> [a]`, `<! ~> <=`},
		{"regex", `/^a/v; a = b`},
	})
}

func TestAReplacementParsesAsItIsMeant(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"f($A) -> $A", "x = f(a || b) ?? c; x = f(a ?? b) && c", "f(a || b) ~> (a || b)", "f(a ?? b) ~> (a ?? b)"},
		{"f($A) -> $A", "x = f(a && b) || c; x = f(a + b) ?? c; x = a + f(b ?? c)", "f(a && b) ~> a && b", "f(a + b) ~> a + b", "f(b ?? c) ~> (b ?? c)"},
		{"f($A) -> $A", "x = f(a ?? b) ?? c", "x = a ?? b ?? c"},
		{"f($A) -> $A", "x = f(-a) ** f(-b); x = f(c) ** 2; x = f(-d) * 2", "f(-a) ~> (-a)", "f(-b) ~> -b", "f(c) ~> c", "f(-d) ~> -d"},
		{"$A.b -> $A()", "new a.b()", "new (a())()"},
		{"$A.b -> $A.c", "new a.b()", "new a.c()"},
		{"f($A) -> $A", "x = f(1).a; x = f(2) + a", "f(1) ~> (1)", "f(2) ~> 2"},
		{"f($A) -> $A", "f({}).a; f(b).a; a = f(class {})", "f({}) ~> ({})", "f(b) ~> b", "f(class {}) ~> class {}"},
		{"f($A) -> $A", "() => f({}).a; () => f(function () {})", "f({}) ~> ({})", "f(function () {}) ~> function () {}"},
		{"f($A) -> $A", "a\nf([b]).c\nx = f([d])", "f([d]) ~> [d]"},
		{"f($A) -> $A", "a;\nf([b]).c", "f([b]) ~> [b]"},
		{"f($A) -> $A", "a\nf(b).c", "f(b) ~> b"},
		// A keyword starts a statement, though it would parse as a name.
		{"return -$A -> return [$A]", "() => { return -a }", "-a ~> [a]"},
		{"throw ($A) -> return", "() => { throw (a) }", "throw (a) ~> return"},
		{"returns($A) -> $A", "x = returns(a)", "x = a"},
		{"f('a$B') -> 1", "x = f('a$B'); x = f(\"a$B\")", "f('a$B') ~> 1"},
		{"a -> [b]", "c\nx = a; c\nif (a) {}", "x = a ~> x = [b]", "(a) ~> ([b])"},
		// Only a property can be written to in a variable's place.
		{"a -> b()", "a = a; a++; [a] = c; ({ [a]: a } = c); for ((a) of c) {}", "= a; ~> = b();", "[a]: ~> [b()]:"},
		{"$A.b -> $A.c", "a.b = 1", "a.c = 1"},
	})
}

func TestWhatToolsMustReadIsLeftAlone(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"string", "require.resolve('a'); Symbol('b'); Object.defineProperty(exports, '__esModule', {}); a['c']", "'c' ~> ''"},
		{"string", "Object.defineProperty(a, 'b', {}); f('__esModule')", "'b' ~> ''", "'__esModule' ~> ''"},
		{"string", "class A { 'b' = 'c' }; x = 'd' as 'e'", "'c' ~> ''", "'d' ~> ''"},
		{"arithmetic", "x = (a - b) as C; x = (d * e) satisfies F", "- ~> +", "* ~> /"},
		{"number", "let a: 1; function f(b): b is 2 {}; class C extends D<3> { e?: [4] }"},
		{"string", "export { a } from 'b'"},
		{"number", "if (import.meta.vitest) f(1); if (a) f(2)", "2 ~> 3"},
		{"number", "if (a && import.meta.vitest !== undefined) f(1); import.meta.vitest && f(1); if (!import.meta.vitest) f(2)", "2 ~> 3"},
		{"all", "// @generated\nf(1)"},
		{"collection", "exports.a = { b }; c = { d }; f({ e })", "{ b } ~> {}", "{ d } ~> {}", "{ e } ~> {}"},
		{"remove_statement", "module.exports.a = b; exports.c += d; exported = e;", "exports.c += d; ~> ", "exported = e; ~> "},
		{"drop_argument", "class A extends B { constructor() { super(a, b); f(c, d) } }", "c, d ~> c"},
	})
}

func TestAnOperandStaysWholeWhereverItIsPut(t *testing.T) {
	t.Parallel()
	cases.CheckPrecedence(t, grammar, "a.js", "x = [(X)]", "a",
		"A, B", "a = B", "A ? a : B", "A || a", "a && B", "A | a", "a != B", "A << a", "a - B", "A % a", "A ** B", "-A", "a++", "A[B]")
}
