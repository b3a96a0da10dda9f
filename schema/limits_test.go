package schema_test

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(count int, format string) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i, i+1)
	}
	return text
}

func local(value string) string { return "locals {\n x = " + value + "\n}\n" }

func nested(open, inner, end string, levels int) string {
	return strings.Repeat(open, levels) + inner + strings.Repeat(end, levels)
}

func importChain(length int) string {
	return "import \"a\" { source = \"0\" }\n" + numbered(length-1, "-- %d --\nimport \"a\" { source = \"%d\" }\n") + fmt.Sprintf("-- %d --\n", length-1)
}

// The limits are those of docs/reference/policy.md. The locals block is one level of nesting.
func TestEachLimitTakesItsLastStepAndRefusesTheNext(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		limit  int
		want   string
		policy func(int) string
	}{
		"file":     {1 << 20, "Policy file too large", func(n int) string { return "#" + strings.Repeat(" ", n-2) + "\n" }},
		"brackets": {63, "Nested too deeply", func(n int) string { return local("[!true]\n y = " + nested("[", "", "]", n)) }},
		"signs":    {63, "Nested too deeply", func(n int) string { return local(nested("!", "true", "", n)) }},
		"levels of a value": {64, "may nest 64 levels", func(n int) string {
			return local(nested("[", "1", "]", 32) + "\n y = " + nested("[", "local.x", "]", n-32))
		}},
		"width":     {9999, "four digits", func(n int) string { return local(fmt.Sprintf(`format("%%%dd", 1)`, n)) }},
		"instances": {1000, "Too many instances", func(n int) string { return fmt.Sprintf("world \"w\" { for_each = range(%d) }\n", n) }},
		"depth":     {8, "Too many imports", importChain},
		"imports": {64, "Too many imports", func(n int) string {
			return numbered(n, "import \"a%d\" { source = \"%d\" }\n") + numbered(n+1, "-- %d --\n# %d\n")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			expectFault(t, "", test.policy(test.limit))
			expectFault(t, test.want, test.policy(test.limit+1))
		})
	}
}

func TestAValueThatExplodesIsRefused(t *testing.T) {
	t.Parallel()
	doubling := func(times int) string {
		return "locals {\n a0 = \"ab\"\n" + numbered(times, " a%[2]d = \"${local.a%[1]d}${local.a%[1]d}\"\n") + "}\n"
	}
	expectFault(t, "", doubling(18))
	expectFault(t, "policy.hcl:21: Value out of bounds", doubling(60))
	expectFault(t, "Value out of bounds", doubling(18)+local("[local.a18, local.a18]"))
	for _, growth := range []string{
		`replace(local.a18, "a", local.a18)`, `regex_replace(local.a18, "", local.a18)`, `join(local.a18, range(1000))`,
		`format(replace(local.a10, "a", "%[1]s"), local.a18)`, `"%{for i in range(1000)}${local.a18}%{endfor}"`,
		`"` + strings.Repeat("${local.a18}", 1000) + `"`,
	} {
		expectFault(t, "more than 64 MiB", doubling(18)+local(growth))
	}
	expectFault(t, "Nested too deeply", local(strings.Repeat(`"%{endif}${`, 100)))
	expectFault(t, "Number out of bounds", local(`"${1e999999999}x"`))
	expectFault(t, "must be finite", local("-1 / 0"))
}

func TestWorkThatExplodesIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("each of these first does all the work that is allowed")
	}
	t.Parallel()
	expectFault(t, "Too many loop steps", local("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]]"))
	expectFault(t, "Value out of bounds", "locals {\n a0 = 1\n"+numbered(24, " a%[2]d = [local.a%[1]d, local.a%[1]d]\n")+"}\n")
	expectFault(t, "Too many blocks", numbered(11, "fuzz \"f%d_%d\" {\n for_each = range(1000)\n}\n"))
}

func TestEveryLongChainIsRefused(t *testing.T) {
	t.Parallel()
	for name, chain := range map[string]func(int) string{
		"splats":       func(n int) string { return "[1]" + strings.Repeat("[*]", n) },
		"indexes":      func(n int) string { return "try([1]" + strings.Repeat("[0 + 0]", n) + ", 1)" },
		"sums":         func(n int) string { return "1" + strings.Repeat(" + 1", n) },
		"signs":        func(n int) string { return "(" + strings.Repeat("!\n", n) + "true)" },
		"conditionals": func(n int) string { return strings.Repeat("true ? 1 : ", n) + "2" },
		"lines":        func(n int) string { return "{\nfor k in [] : k => 1" + strings.Repeat(" # a\n + 1", n) + "}" },
		"directives":   func(n int) string { return `"` + nested("%{if true}", "a", "%{endif}", n) + `"` },
		"attempts":     func(n int) string { return nested("try(", "1", ")", n) },
	} {
		t.Run(name, func(t *testing.T) {
			expectFault(t, "", local(chain(5)))
			expectFault(t, "Nested too deeply", local(chain(2000)))
		})
	}
	expectFault(t, "Nested too deeply", local(nested("can(", "1", ")", 9)))
	expectFault(t, "Nested too deeply", local(strings.Repeat("a::", 2000)+"b()"))
	expectFault(t, "Nested too deeply", "locals {\n"+numbered(1100, " a%d = local.a%d\n")+" a1100 = 1\n}\n")
	expectFault(t, "may nest 64 levels", local(`jsondecode("`+strings.Repeat("[", 100_000)+`")`))
	expectFault(t, "", local("["+strings.Repeat("1 + 1, ", 2000)+`"`+strings.Repeat("%{if true}a%{endif}", 2000)+`"]`))
}
