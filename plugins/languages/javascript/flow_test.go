package javascript

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

// checkLabels takes rows for cases.CheckLabels. Each source is the body of a function.
func checkLabels(t *testing.T, rows [][]string) {
	t.Helper()
	const head = "async function f(a, b, y: number, z: number, r: string, q: string, n?: number) {"
	for _, row := range rows {
		plain, _, _ := cases.Marks(row[1])
		cases.CheckLabels(t, row, head, &search(t, "a.ts", head+plain+"}", row[0]).Findings)
	}
}

func TestOnlyProvenMutantsAreEquivalent(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", "if (a && b) g(); else if («!a && b > 1») {}", "equivalent"},
		{"all", "switch (true) { case a: g(); break; case «!a && !b»: break; default: }", "equivalent"},
		{"all", "switch (a) { case «1»: case 2: g() }", "kept"},
		{"all", "switch (a) { default: g(); case «1»: }", "kept"},
		{"all", "if («a < b») {}", "doubted"},
		{"all", "if («a?.b») {}", "doubted"},
		{"all", "if («await a») {}", "kept"},

		{"boundary", "if (y === z) return 0; else if («y < z») return 1", "equivalent"},
		{"boundary", "if (r == q) throw a; return «r < q» ? 1 : 2", "equivalent"},
		{"boundary", "if (a === b) return 0; return «a < b»", "doubted"},
		{"boundary", "if (n === 0) return 0; return «n < 0»", "doubted"},
		{"boundary", "if (y === z) return 0; ({ y } = a); return «y < z»", "kept"},
		{"boundary", "if (y === z) return 0; for (const y of a) g(«y < z»)", "kept"},
		{"boundary", "if (y === z) return 0; up(); return «y < z»; function up() { y++ }", "kept"},
		{"boundary", "if (y === z) return 0; arguments[2] = z; return «y < z»", "kept"},
		{"boundary", "do { if (y === z) continue } while («y < z»)", "kept"},
		{"boundary", "switch (a) { case 1: if (y === z) break; case 2: g(«y < z») }", "kept"},
		{"condition", "if (y < z) g(); else if (y > z) g(); else if («y === z») g()", "kept"},

		{"boundary", "return «y > 100» ? 100 : y", "equivalent"},
		{"boundary", "return «y > 0» ? y : 0", "doubted"},

		{"all", "return «undefined as T»", "equivalent"},
		{"all", "return «<T>(undefined as unknown)»", "equivalent"},
		{"all", "g(«null as any»)", "equivalent"},
		{"all", "const { c = «void 0» } = a; g(c)", "equivalent kept"},
		{"return_value", "return «a as T»", "kept"},

		{"all", "let c = «1»; if (a) c = 2; else { c = 3 } return c", "equivalent"},
		{"all", "g(a); «a = 'x'»", "equivalent"},
		{"all", "let c = «1»; { let c = 2; c = 3 } return c", "kept"},
		{"remove_statement", "var c = 'b'; if (a) { «c = 'b'» } else { c = b } return c", "equivalent"},
		{"remove_statement", "if (b) { var c = 'b' } «c = 'b'»; return c", "kept"},
		{"all", "{ let c } «c = 1»", "kept"},
		{"all", "let c = «1»; return { c }", "kept"},
		{"all", "let c = «1»; try { g(); c = 2 } finally { g(c) }", "kept"},
		{"all", "let c; g(() => c); «c = 1»", "kept"},
		{"all", "let c = «1»; c ||= 2; return c", "kept"},
		{"all", "let c; out: { «c = 1»; if (a) break out; c = 2 } return c", "kept"},
		{"all", "switch (a) { case 1: «b = 1»; case 2: g(b) }", "kept"},
	})
}

func TestLoggingIsClassedApart(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", "«console.log(`at ${y + 1}`, JSON.stringify(a, null, 2)); this.#logger?.warn('a'); await metrics.increment('a', 1)»", "logging"},
		{"all", "«if (a.verbose) { debug('a') } b && console.error('b')»", "logging"},
		{"all", "a.catch((e) => «console.error(e, 1)»)", "logging"},
		{"all", "«span.setAttribute('class', 'a'); dialog.warn(1); console.log(y++)»; g(y)", "kept"},
		{"all", "logger.info(() => «save(1)»)", "kept"},
	})
}
