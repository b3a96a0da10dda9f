package nodejs

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

const (
	fromTest = "    at TestContext.<anonymous> (/w/test/lib.test.js:9:27)\n    at Test.runInAsyncScope (node:async_hooks:206:9)"
	fromCode = "    at exports.crash (/w/lib.js:2:32)\n" + fromTest
)

func TestAnErrorHasAKind(t *testing.T) {
	t.Parallel()
	const absent, wrongError = "lib.absent is not a function", `The error is expected to be an instance of "RangeError". `
	for name, c := range map[string]struct {
		thrown
		loading        bool
		want, toMutant engine.FailureKind
	}{
		"node:assert":             {thrown{Code: "ERR_ASSERTION", Message: "1 == 2", Stack: fromTest}, false, engine.Assertion, engine.Assertion},
		"chai":                    {thrown{Name: "AssertionError", Message: "1 to equal 2", Stack: fromTest}, false, engine.Assertion, engine.Assertion},
		"a matcher's plain error": {thrown{Message: "expect(received).toBe(expected)", Stack: fromTest}, false, engine.Assertion, engine.Assertion},
		"a snapshot, no stack":    {thrown{Message: "Snapshot `a 1` mismatched"}, false, engine.Assertion, engine.Assertion},
		"those words in the code": {thrown{Message: "expected a number", Stack: fromCode}, false, engine.Crash, engine.Crash},
		"a throw in the test":     {thrown{Message: "no", Stack: fromTest}, false, engine.Crash, engine.Crash},
		"node's timeout":          {thrown{Name: "TestTimeout"}, false, engine.Clock, engine.Clock},
		"jest's timeout":          {thrown{Message: "Exceeded timeout of 5000 ms for a test."}, false, engine.Clock, engine.Clock},
		"the test lacks a name":   {thrown{Name: "TypeError", Message: absent, Stack: fromTest}, false, engine.Missing, engine.Crash},
		"the code lacks a name":   {thrown{Name: "TypeError", Message: absent, Stack: fromCode}, false, engine.Crash, engine.Crash},
		"a module is missing":     {thrown{Message: "Cannot find module './a.js'", Stack: fromCode}, true, engine.Missing, engine.Crash},
		"an export is missing":    {thrown{Name: "SyntaxError", Message: "'./a.js' does not provide an export named 'b'"}, true, engine.Missing, engine.Crash},
		"throws caught a lack":    {thrown{Name: "AssertionError", Caught: absent + "\n" + fromTest}, false, engine.Missing, engine.Assertion},
		"throws caught a bug":     {thrown{Name: "AssertionError", Message: wrongError + absent, Stack: fromTest, Caught: absent + "\n" + fromCode}, false, engine.Assertion, engine.Assertion},
		"toThrow quotes a lack":   {thrown{Name: "AssertionError", Message: wrongError + absent}, false, engine.Missing, engine.Assertion},
		"a text quotes a lack":    {thrown{Name: "AssertionError", Message: "'" + absent + "' == ''"}, false, engine.Assertion, engine.Assertion},
		"ts-node, a wrong type":   {thrown{Name: "TSError", Message: "error TS2322: Type 'string'"}, false, engine.Build, engine.Build},
		"vitest, a wrong type":    {thrown{Name: "TypeCheckError", Message: "Type 'string'"}, false, engine.Build, engine.Build},
		"ts-jest, no such name":   {thrown{Message: "a.ts:1:1 - error TS2304: Cannot find name 'b'."}, true, engine.Missing, engine.Build},
		"a compiler under test":   {thrown{Message: "error TS2304", Stack: fromCode}, false, engine.Crash, engine.Crash},
		"a check of diagnostics":  {thrown{Name: "AssertionError", Message: "error TS2322"}, true, engine.Assertion, engine.Assertion},
		"esbuild can't parse":     {thrown{Message: "Transform failed with 1 error"}, true, engine.Build, engine.Build},
		"esbuild under test":      {thrown{Message: "Transform failed with 1 error"}, false, engine.Crash, engine.Crash},
		"node can't parse":        {thrown{Name: "SyntaxError", Stack: "    at wrapSafe (node:internal/modules/cjs/loader:1281:20)"}, true, engine.Build, engine.Build},
		"JSON can't parse":        {thrown{Name: "SyntaxError", Stack: "    at JSON.parse (<anonymous>)\n" + fromCode}, true, engine.Crash, engine.Crash},
	} {
		for mutating, want := range map[bool]engine.FailureKind{false: c.want, true: c.toMutant} {
			s := &launcher{root: "/w", suite: engine.Suite{Mutating: mutating}}
			if got := s.failure(&c.thrown, !c.loading).Kind; got != want {
				t.Errorf("%s, mutating %t: got %s, want %s", name, mutating, got, want)
			}
		}
	}
}

func TestAFailureReadsTheSameInEveryWorkspace(t *testing.T) {
	t.Parallel()
	s := &launcher{root: "/w"}
	stack := "    at x (/w/node_modules/x/x.js:1:1)\n    at /other/y.js:1:1\n    at async file:///w/dist/a%20b.js:7:1\n" + fromCode
	fixture.Equal(t, fixture.Describe(s.failure(&thrown{Name: "RangeError", Message: "\x1b[31mbad\x1b[39m /w/a.js\n", Stack: stack}, true)),
		`crash "RangeError: bad a.js" dist/a b.js:7 lib.js:2 test/lib.test.js:9`)
	fixture.Equal(t, s.failure(&thrown{Name: "Error", Message: "plain"}, true).Message, "plain")
}
