package python

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

// checkLabels takes rows for cases.CheckLabels. Each source is the body of a function, with "|" for a new line.
func checkLabels(t *testing.T, rows [][]string) {
	t.Helper()
	const head = "from typing import cast\ndef f(a, b, i: int, j: int, y: float, z: float, n: int = None):\n "
	for _, row := range rows {
		row[1] = strings.ReplaceAll(row[1], "|", "\n ")
		plain, _, _ := cases.Marks(row[1])
		cases.CheckLabels(t, row, head, search(t, head+plain, "", row[0]))
	}
}

func TestOnlyProvenMutantsAreEquivalent(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", "if a and b: g()|elif «not a and b is None»: pass", "equivalent"},
		{"all", "match a:| case 1: g()| «case 2»: pass", "equivalent"},
		{"all", "match a:| «case 1»: pass| case _: g()", "kept"},
		{"all", "match a:| «case [b]»: pass|return b", "kept"},
		{"all", "if «a»: pass|else: g()", "kept"},
		{"all", "if «g()»: pass", "kept"},
		{"logical", "if «a is not None and a > 0»: pass", "doubted"},

		{"boundary", "if i == j: return 0|elif «i < j»: return 1", "equivalent"},
		{"boundary", "if y == z: raise E|g()|return «y < z»", "equivalent"},
		{"boundary", "if a == 0: return 0|return 1 if «a > 0» else 2", "equivalent"},
		{"boundary", "if len(a) == 3: return 0|return «len(a) > 3»", "equivalent"},
		{"boundary", "if a == b: return 0|return «a < b»", "doubted"},
		{"boundary", "if i == n: return 0|return «i < n»", "doubted"},
		{"boundary", "if a.b == 0: return 0|return «a.b < 0»", "doubted"},
		{"boundary", "i = g()|if i == j: return 0|return «i < j»", "doubted"},
		{"boundary", "if len(a) == 3: return 0|a.pop()|return «len(a) > 3»", "kept"},
		{"boundary", "if i == j: return 0|i, b = g()|return «i < j»", "kept"},
		{"boundary", "if a == 0: return 0|with g() as a: return «a < 0»", "kept"},
		{"boundary", "if a == 0: return 0|try: g()|except E as a: return «a < 0»", "kept"},
		{"boundary", "if a == 0: return 0|return (a := g()) and «a < 0»", "kept"},
		{"boundary", "if a == 0: return 0|return [«a < 0» for a in b]", "kept"},
		{"boundary", "if a == 0: return 0|match b:| case [a]: return «a < 0»", "kept"},
		{"boundary", "def up():| nonlocal a| a = 0|if a == 0: return 0|up()|return «a < 0»", "kept"},
		{"boundary", "try:| if a == 0: raise E|finally: g(«a < 0»)", "kept"},
		{"condition", "if y < z: g()|elif y > z: g()|elif «y == z»: g()", "kept"},

		{"boundary", "return i if «i > j» else j", "equivalent"},
		{"boundary", "if «a > b»: a = b|return a", "doubted"},

		{"all", "return «cast(T, None)»", "equivalent"},
		{"return_value", "return «cast(T, a)»", "kept"},

		{"all", "«c = 1»|if a: c = 2|else: c = 3|return c", "equivalent"},
		{"all", "«c = i + 1»|return a", "equivalent"},
		{"all", "«c = a + 1»|return a", "doubted"},
		{"all", "«c = a»|del a|g()", "doubted"},
		{"all", "«c = 1»|return f'{c}'", "kept"},
		{"all", "«c = 1»|return g(**locals())", "kept"},
		{"all", "global c|«c = 1»", "kept"},
		{"all", "try:| «c = 1»| g()| c = 2|finally: g(c)", "kept"},
		{"all", "«c = 1»|with g():| g()| c = 2|return c", "kept"},
		{"all", "h = lambda: c|«c = 1»|return h", "kept"},
		{"all", "while a:| if b: «c = 1»| else: g(c)", "kept"},
		{"all", "class C:| «c = 1»", "kept"},
	})
}

func TestLoggingIsClassedApart(t *testing.T) {
	t.Parallel()
	checkLabels(t, [][]string{
		{"all", `«self._log.info("%d", i + 1, extra={"n": len(a)})»`, "logging"},
		{"all", `«logging.getLogger("a").warning(f"{i + 1}")»`, "logging"},
		{"all", `«if logger.isEnabledFor(10) and i > 3: print(i, file=sys.stderr)»`, "logging"},
		{"all", `«REQUESTS.labels("a").inc()|span.set_attribute("n", 1)|pbar.update(1)|await metrics.increment("a")»`, "logging"},
		{"all", `«print(i + 1)|log.append(1)|metrics.add(1)|return math.log(2)»`, "kept"},
		{"all", `return [«log(c + 1)» for c in a]`, "kept"},
		{"all", `logger.info("a", save(«i + 1»))`, "kept"},
		{"all", `«logger.info(c := 1)»|return c`, "kept"},
	})
}

func TestTheAliasOfATypeIsDoubted(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{"«Parts = Iterable[Part]»": "doubted", "«FIRST = Parts[one]»": "kept"} {
		plain, _, _ := cases.Marks(source)
		cases.CheckLabels(t, []string{"assignment", source, want}, "", search(t, plain, "", "assignment"))
	}
}
