package rapid

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/property"
)

const project = `
-- go.mod --
module m
-- a_test.go --
package m
import ("m/laws"; "pgregory.net/rapid"; other "m/laws")
func TestBefore(t *testing.T) { rapid.Check(); rapid.Int(one); Check(t, no); other.Check(t, no); laws.Plain() }
func TestDirect(t *testing.T) { rapid.Check(t, direct) }
func TestAfter(t *testing.T) { value.Holds() }
var (first = 0; plain, table = 1, rapid.MakeCheck(row))
func TestTable(t *testing.T) { t.Run("row", table) }
func (s *suite[T]) TestMethod() { rapid.Check(s.T(), method); s.TestMethod() }
func TestSuite(t *testing.T) { run(&suite[int]{}) }
func TestHelper(t *testing.T) { laws.Holds(t); laws.Holds(t) }
func TestRenamed(t *testing.T) { other.Holds(t) }
-- laws/doc.go --
package laws
-- laws/laws.go --
package laws
import . "pgregory.net/rapid"
func Holds(t *testing.T) { Check(t, dotted) }
func Plain() {}
func TestNotInATestFile(t *testing.T) { Holds(t) }
-- broken/b_test.go --
package broken
import r "pgregory.net/rapid"
func {
-- unrelated/c_test.go --
package unrelated
func {
`

// newJob's runner hands what it is asked to a function.
func newJob(t *testing.T, archive string, run func(engine.Suite, engine.Selection) (*engine.TestRun, error)) property.Job {
	suite := fixture.Parse(t, archive).Suite()
	fixture.Go(t, &suite)
	return property.Job{Suite: suite, Runner: &engine.Runner{Run: func(_ context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
		return run(suite, selection)
	}}}
}

func TestTheTestsThatReachAPropertyRunWithItWrapped(t *testing.T) {
	t.Parallel()
	job := newJob(t, project, func(suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
		fixture.Expect(t, slices.Sorted(slices.Values(selection.IDs)), ".:TestDirect", ".:TestHelper", ".:TestRenamed", ".:TestSuite", ".:TestTable", "broken:Test")
		// rapid takes zero for a random seed.
		fixture.Equal(t, process.Getenv(suite.Environ, "CUPEL_PROPERTY_SEED"), "18446744073709551615")
		var wrapped []string
		for _, file := range []string{"a_test.go", "laws/laws.go"} {
			source, _ := os.ReadFile(filepath.Join(suite.Path(), file))
			for _, rest := range strings.Split(string(source), "cupelseeded.Wrap(")[1:] {
				wrapped = append(wrapped, rest[:strings.Index(rest, ")")])
			}
		}
		fixture.Expect(t, wrapped, "direct", "row", "method", "dotted")
		return nil, errors.New("it ran")
	})
	_, _, err := Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "it ran")

	fixture.StandIn(t, &job.Suite, "go", "echo bad go.mod; false")
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "bad go.mod")
	job.Suite.Command = []string{"make"}
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "the go runner needs")

	tests, _, err := Engine.Run(t.Context(), newJob(t, "-- go.mod --\nmodule m\n-- a_test.go --\npackage m\n", nil))
	testcheck.Must(t, err)
	fixture.Equal(t, tests, &engine.TestRun{})
}

const advice = "\n        To reproduce, specify -run=\"TestA\" -rapid.failfile=\"x.fail\" (or -rapid.seed=1)\n        "

func TestEachTestsPropertiesAreOneCheck(t *testing.T) {
	t.Parallel()
	fails := &engine.Failure{Message: "[rapid] failed after 2 tests: too big" + advice + "Failed test output:\n[rapid] draw n: 5"}
	records := `{"Folder": "ROOT/laws", "Test": "TestB", "Examples": 100} {"Folder": "ROOT", "Test": "TestA/row", "Examples": 900} {"Folder": "ROOT/laws", "Test": "TestB", "Examples": 50}`
	const second = "-- go.mod --\nmodule m\n-- second/go.mod --\nmodule second\n-- second/a_test.go --\npackage a\nimport \"pgregory.net/rapid\"\nfunc TestA(t *testing.T) { rapid.Check(t, f) }"
	job := newJob(t, second, func(suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
		fixture.Expect(t, selection.IDs, "second:TestA")
		file := filepath.Join(process.Getenv(suite.Environ, "CUPEL_PROPERTY_RECORDS"), "1")
		return &engine.TestRun{Tests: []engine.TestResult{{ID: ".:TestA", Failure: fails}, {ID: ".:TestA/row", Failure: fails}, {ID: "laws:TestB"}}},
			os.WriteFile(file, []byte(strings.ReplaceAll(records, "ROOT", suite.Path())), 0o600)
	})
	tests, checks, err := Engine.Run(t.Context(), job)
	testcheck.Must(t, err)
	fixture.Equal(t, len(tests.Tests), 3)
	fixture.Expect(t, checks, property.Check{Test: ".:TestA/row", Examples: 3, Example: "n: 5", Error: "too big"}, property.Check{Test: "laws:TestB", Examples: 150})

	records = "damaged"
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "can't read which properties ran")
}

func TestRapidsLogIsExplained(t *testing.T) {
	t.Parallel()
	const (
		output = "Failed test output:\n[rapid] draw a: 1\nlogged\n        more\n[rapid] draw b: \"x\""
		gaveUp = "[rapid] only generated 3 valid tests from 1003 total (1ms)"
		flaky  = "[rapid] flaky test, can not reproduce a failure"
	)
	ended := func(how string) string {
		return fmt.Sprintf("[rapid] %s after 0 tests: boom%sTraceback:\n", how, advice)
	}
	for log, want := range map[string]property.Check{
		ended("failed") + output: {Examples: 1, Example: "a: 1\nb: \"x\"", Error: "logged\nmore"},
		ended("panic") + output:  {Examples: 1, Example: "a: 1\nb: \"x\"", Error: "logged\nmore\npanic: boom"},
		ended("panic"):           {Examples: 1, Error: "panic: boom"},
		gaveUp:                   {Examples: 9, Problem: gaveUp},
		flaky + advice:           {Examples: 9, Error: flaky},
		"a check of its own":     {Examples: 9},
	} {
		fixture.Equal(t, explain(property.Check{Examples: 9}, log), want)
	}
}
