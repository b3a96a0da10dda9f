package javascript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func weaveAll(found *syntax.Found) *engine.Weaving {
	return weave(found, cases.Numbers(&found.Findings))
}

func TestWovenCodeDoesWhatEachMutantDoes(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	archive, err := txtar.ParseFile("testdata/hazards.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			source := string(file.Data)
			found := search(t, file.Name, source, "all")
			weaving := weaveAll(found)
			woven, programs := string(weaving.Files[file.Name]), []string{source}
			for _, mutant := range found.Mutants {
				programs = append(programs, source[:mutant.Start]+mutant.Replacement+source[mutant.End:])
			}
			if len(weaving.Alone) > 0 || len(programs) < 50 {
				t.Errorf("of %d mutants, these were not woven: %v", len(found.Mutants), weaving.Alone)
			}
			if moved := strings.Count(woven, "\n") - strings.Count(source, "\n"); moved != 0 && !strings.Contains(source, "s.raw") {
				t.Errorf("lines moved by %d:\n%s", moved, woven)
			}
			input, _ := json.Marshal(map[string]any{"woven": woven, "programs": programs, "watches": weaving.Watches})
			node := exec.CommandContext(t.Context(), "node", "testdata/compare.cjs")
			node.Stdin = bytes.NewReader(input)
			if output, err := node.CombinedOutput(); err != nil || len(output) > 0 {
				t.Errorf("%v\n%.3000s", err, output)
			}
		})
	}
}

func TestWovenText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, source, want, mutators string
	}{
		{"a.jsx", `f(<a b="c">{"d"}</a>)`, `f(<a b={__cupel(1)?(""):("c")}>{(__cupel(2)?(""):("d"))}</a>)`, "string"},
		{"a.jsx", `f(<a b="&lt;" />)`, `f((__cupel(1)?(<a b="" />):(<a b="&lt;" />)))`, "string"},
		// The grammar reads this as (a - b)!.c.
		{"a.ts", `f(a - b!.c() * d)`, `f((__cupel(1)?(a + b!.c() * d):(a - (__cupel(2)?(b!.c() / d):(b!.c() * d)))))`, "arithmetic"},
		{"a.js", `f(a.b)`, `f((__cupel(1)?((a.c)):(a.b)))`, "$A.b -> $A.c"},
		{"a.js", `f(a < 1)`, `f((__cupel_get().watch&&__cupel_get().watch(false,__i=>(__i.value(a) < 1),[1,2,__i=>(__i.value(a) <= 1)]),__cupel(1)?(a <= 1):(a < 1)))`, "boundary"},
		{"a.js", `function f() { 'use strict'; g(() => 1) }`, `function f() { 'use strict'; __cupel_get().enter(2); g(() => (__cupel(1)?(2):(1))) }`, "number"},
		// An await may be an error here, which would stop every other mutant too.
		{"a.js", `f(a.b)`, `f(a.b)`, "$A.b -> await $A"},
	} {
		weaving := weaveAll(search(t, c.file, c.source, c.mutators))
		woven := weaving.Files[c.file]
		parsed, _ := parserFor(c.file).Parse(c.file, woven)
		if squeeze := strings.NewReplacer(" ", "", ";", ""); squeeze.Replace(string(woven)) != squeeze.Replace(c.want) || len(parsed.Errors) > 0 {
			t.Errorf("%s is woven as\n%s\nand not\n%s", c.source, woven, c.want)
		}
	}
}

func TestEachSiteIsWovenWhereItKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	cases.Read(t, "testdata/woven.txtar").Check(t, func(name, source string) string {
		found, err := grammar.FindIn(t.Context(), engine.Search{Files: []string{name}, Mutators: cases.Asked(catalogue, source)},
			func(string) ([]byte, error) { return []byte(source), nil })
		testcheck.Must(t, err)
		weaving := weaveAll(found)
		cases.CheckMarks(t, &found.Findings, weaving)
		result := string(weaving.Files[name])
		if parsed, _ := parserFor(name).Parse(name, weaving.Files[name]); len(parsed.Errors) > 0 && len(found.Notes) == 0 {
			t.Errorf("%s does not parse:\n%s", name, result)
		}
		for _, number := range weaving.Alone {
			result += fmt.Sprintf("// alone: %q\n", found.Sites[number-1].Text)
		}
		for _, body := range weaving.Bodies {
			result += fmt.Sprintf("// mark %d: %s %q\n", body.Mark, body.File, source[body.Start:body.End])
		}
		return result
	})
}

func TestAMutantIsWatchedOnlyWhereItsOperandsCanBeReadTwice(t *testing.T) {
	t.Parallel()
	// Each row has a mutator, a source, and for each mutant when it differs, or "-" without a watch.
	for _, row := range [][]string{
		{"boundary", "a.b <\n(c)", "a.b === (c)"},
		{"condition", "if (a) b", "!(a)", "a"},
		{"arithmetic", "this.a + 2", ""},
		{"comparison", "a < b", "-"},
		{"$A < $B -> $A <= $B", "a < b", "-"},
		{"condition", "while ('a') b", "-"},
		{"arithmetic", "a + '" + strings.Repeat("b", 200) + "'.c", "-"},
		{"arithmetic", "a + " + strings.Repeat("b", 200), "-"},
		{"arithmetic", "a + b(); a + b().c; a + b.#c; a + b.\\u0063", "-", "-", "-", "-"},
		{"arithmetic", "a + b[c]; a + Math.abs(b); a + b.trim()", "", "", ""},
		// These are compared with the whole of what they are in.
		{"number", "f(a[i - 1] > b); f(2); f(g() + 3)", "", "-", "-"},
		{"comparison", "a < b && c", ""},
		// This is compared whenever the call is not reached.
		{"condition", "while (a && f());", "a && f()"},
		{"condition", "while (a in b); while (a instanceof b); while (delete a.b); while (a++);", "-", "-", "-", "-"},
	} {
		found := search(t, "a.js", row[1], row[0])
		weaving := weaveAll(found)
		got := slices.Repeat([]string{"-"}, len(found.Mutants))
		for number, watch := range weaving.Watches {
			got[number-1] = watch.Condition
		}
		if !slices.Equal(got, row[2:]) {
			t.Errorf("%s of %s: got %q, want %q", row[0], row[1], got, row[2:])
		}
	}
}
