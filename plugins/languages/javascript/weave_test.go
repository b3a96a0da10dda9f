package javascript

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/nodejs"
	"github.com/cupel/cupel/plugins/internal/syntax"
)

func weaveAll(found *syntax.Found) *engine.Weaving {
	numbers := make([]int, len(found.Mutants))
	for i := range numbers {
		numbers[i] = i + 1
	}
	return weave(found.Sites, numbers)
}

func TestWovenCodeDoesWhatEachMutantDoes(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/hazards.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			source := string(file.Data)
			found := search(t, file.Name, source, catalogue)
			weaving := weaveAll(found)
			woven, programs := string(weaving.Files[file.Name]), []string{source}
			for _, mutant := range found.Mutants {
				programs = append(programs, apply(source, mutant))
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
	own := func(match, replace string) []engine.Mutator {
		return []engine.Mutator{{Name: "mutator.own", Rules: []engine.Rule{{Match: match, Replace: replace}}}}
	}
	for _, c := range []struct {
		file, source, want string
		mutators           []engine.Mutator
	}{
		{"a.jsx", `f(<a b="c">{"d"}</a>)`, `f(<a b={__cupel(1)?(""):("c")}>{(__cupel(2)?(""):("d"))}</a>)`, only("string")},
		{"a.jsx", `f(<a b="&lt;" />)`, `f((__cupel(1)?(<a b="" />):(<a b="&lt;" />)))`, only("string")},
		// The parser reads this as (a - b)!.c.
		{"a.ts", `f(a - b!.c * d)`, `f((__cupel(1)?(a - b!.c / d):__cupel(2)?(a + b!.c * d):(a - b!.c * d)))`, only("arithmetic")},
		{"a.ts", `f(a + b * c!.d)`, `f((__cupel(1)?(a - b * c!.d):__cupel(2)?(a + b / c!.d):(a + b * c!.d)))`, only("arithmetic")},
		{"a.js", `f(a.b)`, `f((__cupel(1)?((a.c)):(a.b)))`, own("$A.b", "$A.c")},
		{"a.js", `f(a < b.c)`, `f((__cupel(1)?(a <= b.c):(__cupel_get().watch?.(false,()=>[[true,a],[true,b,"c"]],()=>(a < b.c),[2,()=>(a <= b.c)]),a < b.c)))`, only("boundary")},
		{"a.js", `function f() { 'use strict'; g(() => 1) }`, `function f() { 'use strict'; __cupel_get().enter(2); g(() => (__cupel(1)?(2):(1))) }`, only("number")},
		// An await may be an error here, which would stop every other mutant too.
		{"a.js", `f(a.b)`, ``, own("$A.b", "await $A")},
	} {
		weaving := weaveAll(search(t, c.file, c.source, c.mutators))
		woven := weaving.Files[c.file]
		parsed, _ := syntax.Parse(nodejs.Grammar(c.file), c.file, woven)
		if squeeze := strings.NewReplacer(" ", "", ";", ""); squeeze.Replace(string(woven)) != squeeze.Replace(c.want) || len(parsed.Errors) > 0 {
			t.Errorf("%s is woven as\n%s\nand not\n%s", c.source, woven, c.want)
		}
	}
}
