package javascript

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/syntax"
	"github.com/cupel/cupel/schema"
)

func search(t *testing.T, name, source string, mutators []engine.Mutator) *syntax.Found {
	t.Helper()
	found, err := grammar.FindIn(t.Context(), engine.Search{Files: []string{name}, Mutators: mutators},
		func(string) ([]byte, error) { return []byte(source), nil })
	if err != nil || len(found.Notes) > 0 {
		t.Fatal(err, found.Notes)
	}
	return found
}

func only(name string) []engine.Mutator {
	return slices.DeleteFunc(slices.Clone(catalogue), func(mutator engine.Mutator) bool { return name != "" && mutator.Name != name })
}

func apply(source string, mutant schema.Mutant) string {
	return source[:mutant.Start] + mutant.Replacement + source[mutant.End:]
}

func TestMutants(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		mutator, source string
		want            []string
	}{
		{"arithmetic", "x = a - b ** c", []string{"x = a + b ** c", "x = a - b * c"}},
		{"arithmetic", "x = a * 1 + 0; y = 'n' + a + b", nil},
		{"assignment", "s += 'x'; n += k", []string{"s = 'x'; n += k", "s += 'x'; n -= k"}},
		{"logical", "x = a && b && c", []string{"x = a && b || c", "x = a && b", "x = c", "x = (a || b) && c", "x = a && c", "x = b && c"}},
		{"negation", "x = -a * !b", []string{"x = a * !b", "x = -a * b"}},
		{"condition", "while (a) if (b) c()", []string{"while (false) if (b) c()", "while (a) if (true) c()", "while (a) if (false) c()"}},
		{"condition", "for (;a < b;) {} while (true) {}", []string{"for (;false;) {} while (true) {}"}},
		{"number", "f(0xff, 1_000n, .5, 1e300)", []string{"f(0x100, 1_000n, .5, 1e300)", "f(0xff, 1001n, .5, 1e300)", "f(0xff, 1_000n, 1.5, 1e300)"}},
		{"return_value", "f = () => a > b; g = () => 1", []string{"f = () => true; g = () => 1", "f = () => false; g = () => 1"}},
		{"remove_statement", "if (a) b(); else c = 1", []string{"if (a) ; else c = 1", "if (a) b(); else ;"}},
		{"remove_statement", "let a = b\nc()\n;[d] = e", []string{"let a = b\n;[d] = e", "let a = b\nc()\n;"}},
		{"remove_statement", "switch (a) { case 1: break; default: break }", []string{"switch (a) { case 1:  default: break }"}},
		{"remove_statement", "exports.a = b; class A extends B { constructor() { super(); return } }", nil},
		{"loop_control", "for (x of y) switch (x) { case 1: break }", []string{"for (x of []) switch (x) { case 1: break }"}},
		{"unwrap_call", "x = a.trim().b", []string{"x = a.b"}},
		{"unwrap_call", "let a\nMath.abs([b][0]).c()", nil},
		{"collection", "f = () => ({ a, ...b })", []string{"f = () => ({})", "f = () => ({ a})"}},
		{"collection", "[a, b] = c; module.exports = { a }", nil},
		{"fallback", "a?.b; a?.[b]; a?.(b)", []string{"a.b; a?.[b]; a?.(b)", "a?.b; a[b]; a?.(b)", "a?.b; a?.[b]; a(b)"}},
		{"fallback", "function f(a = 1, { b = 2 }) {}", []string{"function f(a = undefined, { b = 2 }) {}", "function f(a = 1, { b = undefined }) {}"}},
		{"regex", `/^[a$]+?(?:\d)/`, []string{`/[a$]+?(?:\d)/`, `/^[^a$]+?(?:\d)/`, `/^[a$](?:\d)/`, `/^[a$]+?(?:\D)/`}},
		{"regex", `/^/; /[[a]&&b]/v`, nil},
		{"null_argument", "f(a, null, ...b)", []string{"f(null, null, ...b)"}},
		{"drop_argument", "f(a); g(a, b)", []string{"f(a); g(a)"}},
		{"string", "'use strict'; f('', `a${b}`, tag`c`, { 'k': 1 })", []string{"'use strict'; f('XX', `a${b}`, tag`c`, { 'k': 1 })", "'use strict'; f('', ``, tag`c`, { 'k': 1 })"}},
		{"", `import a from 'a'; export * from 'b'; const c = require('c'), d = import('d')`, nil},
		{"", `type L = 'a' | 1 | true; interface I { n: -1 } enum E { A = 1 + 1 } declare const d: 2; let x: Array<'a'> = y as 'b', z = <3>w`, nil},
		{"", "x = 1 + 2\n//# sourceMappingURL=x.js.map", nil},
	} {
		var got []string
		for _, mutant := range search(t, "a.ts", c.source, only(c.mutator)).Mutants {
			got = append(got, apply(c.source, mutant))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s of %q:\n%s", c.mutator, c.source, diff)
		}
	}
}

func TestFunctionNames(t *testing.T) {
	t.Parallel()
	const source = `const LIMIT = 1; const arrow = () => { const inner = [].map(() => 2) }
class Cart { size = 3; add() { 4 } remove = () => 5 }
exports.area = function () { 6 }; Old.prototype.run = () => 7; f({ key() { 8 } }, 9)`
	var got []string
	for _, mutant := range search(t, "a.js", source, only("number")).Mutants {
		got = append(got, mutant.Function)
	}
	if diff := cmp.Diff(strings.Fields("LIMIT arrow Cart.size Cart.add Cart.remove area Old.run key <module>"), got); diff != "" {
		t.Error(diff)
	}
}

func TestStrykerComments(t *testing.T) {
	t.Parallel()
	const source = "a = b < c\r\n" +
		"// Stryker disable next-line EqualityOperator: measured\r\n// more words\r\n" +
		"a = b < c + d\r\n" +
		"a = b < c\r\n" +
		"/* Stryker disable all */\r\n" +
		"a = b < c\r\n" +
		"// Stryker restore ArithmeticOperator\r\n" +
		"a = b < c + d\r\n"
	found := search(t, "a.js", source, slices.Concat(only("boundary"), only("arithmetic")))
	honourStryker(found)
	var got []string
	for _, mutant := range found.Mutants {
		got = append(got, fmt.Sprint(found.Files[0].Line(mutant.Start), " ", mutant.Mutator, " ", mutant.Reason))
	}
	want := []string{
		"1 boundary ", "4 boundary Stryker disable: measured", "4 arithmetic ", "5 boundary ",
		"7 boundary Stryker disable", "9 boundary Stryker disable", "9 arithmetic ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSources(t *testing.T) {
	t.Parallel()
	files := strings.Fields(`web/index.js web/src/a.ts web/src/build/b.tsx web/src/a.test.ts web/src/a.d.ts web/test/c.js web/dist/a.js
		web/compiled/a.js web/vite.config.ts web/.eslintrc.js web/examples/x/src/d.js other/e.js`)
	project := afero.NewMemMapFs()
	_ = afero.WriteFile(project, "web/tsconfig.json", []byte("{ // built\n\"compilerOptions\": {\"outDir\": \"./compiled\",},}"), 0o644)
	_ = afero.WriteFile(project, "web/stryker.conf.json", []byte("\ufeff"+`{"mutate": ["src/**/*.@(ts|tsx)", "!src/build/**", "!**/*.d.ts"]}`), 0o644)
	for own, want := range map[bool][]string{false: files[:3], true: files[1:2]} {
		chosen, err := sources(project, engine.Test{Dir: "web"}, own)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !chosen(file) })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with its own settings %v:\n%s", own, diff)
		}
	}
}
