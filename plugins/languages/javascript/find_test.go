package javascript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func search(t *testing.T, name, source, mutators string) *syntax.Found {
	t.Helper()
	found, err := grammar.FindIn(t.Context(), engine.Search{Files: []string{name}, Mutators: cases.Choose(catalogue, mutators), LoggingCalls: loggingCalls},
		func(string) ([]byte, error) { return []byte(source), nil })
	if err != nil || len(found.Notes) > 0 {
		t.Fatal(err, found.Notes)
	}
	return found
}

func TestFunctionNames(t *testing.T) {
	t.Parallel()
	const source = `const LIMIT = 1; const arrow = () => { const inner = [].map(() => 2) }
class Cart { size = 3; add() { 4 } remove = () => 5 }
exports.area = function () { 6 }; Old.prototype.run = () => 7; f({ key() { 8 } }, 9)
const Named = class { size = 1 }, { a = 2 } = { 'b-c': () => 3 }; export default () => 4; table[` + "`\n`" + `] = () => 5
let wrapped = (function own() { 6 })`
	var got []string
	for _, mutant := range search(t, "a.js", source, "number").Mutants {
		got = append(got, mutant.Function)
	}
	if diff := cmp.Diff(strings.Fields("LIMIT arrow Cart.size Cart.add Cart.remove area Old.run key <module> Named.size <module> b-c default <module> own"), got); diff != "" {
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
	found := search(t, "a.js", source, "boundary arithmetic")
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

func TestAStrykerCommentSparesTheNextCodeUnlessALockOverridesIt(t *testing.T) {
	t.Parallel()
	// The ones are spared, and the twos are not.
	const source = `2// Stryker disable next-line all
1
2 // a comment after code
if (a) {
  // Stryker disable next-line Regex,Number
} else 1
/* Stryker disable next-line number */1
// Stryker disable next-line all
/* one */ /* two */
1
// Stryker disable StringLiteral
2
// Stryker disable all
1
// Stryker restore next-line all
2
1`
	asked := engine.Search{Suite: fixture.Parse(t, "-- a.js --\n"+source).Suite(), Files: []string{"a.js"}, Mutators: cases.Choose(catalogue, "number")}
	for _, asked.OwnSettings = range []bool{false, true} {
		found, err := Language.Find(t.Context(), asked)
		testcheck.Must(t, err)
		for _, mutant := range found.Mutants {
			if (mutant.Status == schema.Ignored) != (asked.OwnSettings && source[mutant.Start] == '1') {
				t.Errorf("with its own settings %t, the mutant before %q is %q", asked.OwnSettings, source[mutant.End:], mutant.Status)
			}
		}
		if weaving, err := found.Weave(t.Context(), []int{9}); err != nil || !strings.Contains(string(weaving.Files["a.js"]), "__cupel(9)") {
			t.Errorf("the last mutant is not woven: %v", err)
		}
	}
	asked.Files = []string{"gone.js"}
	_, err := Language.Find(t.Context(), asked)
	fixture.Refused(t, err, "gone.js")
}

func TestEachFileHasItsOwnCommentsAndWeaving(t *testing.T) {
	t.Parallel()
	project := fixture.Parse(t, "-- a.js --\nf(1)\n-- b.js --\n// Stryker disable all\nf(1)")
	found, err := Language.Find(t.Context(), engine.Search{
		Suite: project.Suite(), Files: []string{"a.js", "b.js"}, Mutators: cases.Choose(catalogue, "number"), OwnSettings: true,
	})
	testcheck.Must(t, err)
	fixture.Expect(t, []schema.MutantStatus{found.Mutants[0].Status, found.Mutants[1].Status}, "", schema.Ignored)
	weaving, err := found.Weave(t.Context(), cases.Numbers(found))
	if err != nil || len(weaving.Files) != 2 {
		t.Errorf("woven are %q, %v", weaving.Files, err)
	}
}

func TestGenericSignaturesNeedNoSemicolon(t *testing.T) {
	t.Parallel()
	parsed, err := parserFor("a.ts").Parse("a.ts", []byte("interface F {\n  <A>(a: A): B<A>\n  <A>(a: A[]): A\n}\ntype G = {\n  a: b\n  <A>(a: A): A\n}\n"))
	if err != nil || len(parsed.Errors) > 0 {
		t.Fatal(err, parsed)
	}
}
