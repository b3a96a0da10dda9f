package gotest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func outcomes(t *testing.T, suite engine.Suite, selection engine.Selection) []string {
	t.Helper()
	result, err := Runner.Run(t.Context(), suite, selection)
	testcheck.Must(t, err)
	var lines []string
	for _, test := range result.Tests {
		line := fmt.Sprintf("%s %s:%d-%d %s", test.ID, test.File, test.Line, test.EndLine, test.Status)
		if test.Failure != nil {
			line += fmt.Sprintf(" %s %q %v", test.Failure.Kind, test.Failure.Message, test.Failure.Stack)
		}
		lines = append(lines, line)
	}
	if result.Failure != nil {
		lines = append(lines, fmt.Sprint(*result.Failure))
	}
	return lines
}

func TestCrashesHideNoTest(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	const outOfRange = `failed crash "panic: runtime error: index out of range [5] with length 2" [{calc.go 4} {calc_test.go 15}]`
	fixture.Expect(t, outcomes(t, fixture.Load(t, "testdata/failures.txtar").Suite(), engine.Selection{}),
		`.:TestAssertion calc_test.go:8-11 failed assertion "got 7" [{calc_test.go 10}]`,
		`.:TestRows calc_test.go:13-17 `+outOfRange,
		`.:TestRows/row/0 calc_test.go:13-17 passed`,
		`.:TestRows/row/5 calc_test.go:13-17 `+outOfRange,
		`.:TestRows/row/1 calc_test.go:13-17 passed`,
		`.:TestSkipped calc_test.go:19-19 skipped`,
		`.:TestGoroutine more_test.go:11-14 failed crash "panic: runtime error: index out of range [0] with length 0" [{calc.go 4} {more_test.go 12}]`,
		`.:TestExit more_test.go:16-16 failed crash "the process exited during this test" []`,
		`.:FuzzAt more_test.go:23-26 passed`,
		`.:FuzzAt/seed#0 more_test.go:23-26 passed`,
		`.:ExampleAt more_test.go:18-21 failed assertion "got:\n4\nwant:\n5" []`,
		`{missing undefined: Absent [{missing/missing_test.go 5}]}`,
	)
}

func TestSelection(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Load(t, "testdata/failures.txtar").Suite()
	fixture.Expect(t, outcomes(t, suite, engine.Selection{IDs: []string{".:TestRows/row/1"}}),
		".:TestRows calc_test.go:13-17 passed", ".:TestRows/row/1 calc_test.go:13-17 passed")
	fixture.Expect(t, outcomes(t, suite, engine.Selection{Files: []string{"calc_test.go"}, FailFast: true}),
		`.:TestAssertion calc_test.go:8-11 failed assertion "got 7" [{calc_test.go 10}]`)
	if _, err := Runner.Run(t.Context(), suite, engine.Selection{IDs: []string{"gone:TestGone"}}); err == nil {
		t.Error("an ID that matches nothing is no error")
	}
}

func TestModulesFlagsAndUnsafeTests(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Load(t, "testdata/modules.txtar").Suite("go", "test", "-tags", "db", "-cover", "./...")
	suite.Mutating, suite.Unsafe = true, []string{"TestUnsafe"}
	fixture.Expect(t, outcomes(t, suite, engine.Selection{}),
		"apart:TestTagged apart/apart_test.go:11-11 passed", "api:TestAPI api/api_test.go:9-9 passed")
}

func TestTestsOfAPlainModuleSeeNoWorkspaceSetting(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Parse(t, `
-- go.mod --
module plain
-- plain_test.go --
package plain
import ("os"; "testing")
func TestUnset(t *testing.T) { if work := os.Getenv("GOWORK"); work != "" { t.Fatal(work) } }
`).Suite()
	suite.Environ = append(suite.Environ, "GOWORK=")
	fixture.Expect(t, outcomes(t, suite, engine.Selection{}), ".:TestUnset plain_test.go:3-3 passed")
}

func TestToolchainSeesModulesOutsideTheProject(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := fixture.Load(t, "testdata/modules.txtar").Suite()
	before, err := Runner.Toolchain(t.Context(), suite)
	testcheck.Must(t, err)
	testcheck.Must(t, os.WriteFile(filepath.Join(suite.Workspace.Origin, "../outside/outside.go"), []byte("package outside"), 0o644))
	after, err := Runner.Toolchain(t.Context(), suite)
	testcheck.Must(t, err)
	if !strings.HasPrefix(before["GOVERSION"], "go1.") || cmp.Equal(before, after) {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

func TestATestThatLacksANameFailsAlone(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	const source = "package a\nimport (\n\t\"testing\"\n\tx \"fmt\"\n)\nfunc TestOld(t *testing.T) {}\nfunc TestNew(t *testing.T) {\n\tx.Print(New())\n}\n"
	suite := fixture.Parse(t, "-- go.mod --\nmodule m\n-- a_test.go --\n"+source).Suite()
	const lack = `missing "undefined: New" a_test.go:8`
	run, err := Runner.Run(t.Context(), suite, engine.Selection{Files: []string{"a_test.go"}})
	testcheck.Must(t, err)
	fixture.Expect(t, fixture.Outcomes(run), ".:TestOld passed", ".:TestNew failed "+lack, "run "+lack)
	restored, _ := os.ReadFile(filepath.Join(suite.Path(), "a_test.go"))
	fixture.Equal(t, string(restored), source)
}
