package gotest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// replay reads the events of testdata/ways.txtar in pieces that end within lines.
func replay(t *testing.T) (*events, map[string]failureReader) {
	suite := fixture.Load(t, "testdata/ways.txtar").Suite()
	fixture.Go(t, &suite)
	project, err := gotool.Open(suite)
	testcheck.Must(t, err)
	runs, err := selectRuns(t.Context(), project, engine.Selection{})
	testcheck.Must(t, err)
	places := map[string]failureReader{}
	for _, r := range runs {
		places[r.Folder] = failureReader{project, r.group}
	}
	recorded, err := suite.Workspace.Snapshot.ReadFile("events.jsonl")
	testcheck.Must(t, err)
	read := newEvents(&process.Window{})
	for piece := range slices.Chunk(recorded, 1000) {
		count, _ := read.Write(piece)
		fixture.Equal(t, count, len(piece))
	}
	return read, places
}

func TestRecordedFailuresAreToldApart(t *testing.T) {
	t.Parallel()
	read, places := replay(t)
	conclude := func(folder string, timedOut bool) []string {
		got := read.packages["example.com/ways/"+folder].conclude(places[folder], timedOut)
		lines := fixture.Outcomes(&engine.TestRun{Tests: got.tests, Failure: got.failure})
		return append(lines, strings.Join(got.finished, " "))
	}
	const (
		outOfRange = ` failed crash "panic: runtime error: index out of range [0] with length 0" calc/calc.go:3 nested/a_test.go:9`
		refused    = ` crash "panic: refused" calc/calc.go:5 `
		exited     = ` failed crash "the process exited during this test\nbye"`
	)
	// The last line has the tests to skip when the rest run again.
	for folder, want := range map[string][]string{
		"checks": {
			`checks:TestTwo failed assertion "first\n        of two\nsecond" checks/a_test.go:6`,
			`checks:TestRows failed assertion "row" checks/a_test.go:11`, `checks:TestRows/a passed`, `checks:TestRows/a/b failed assertion "row" checks/a_test.go:11`,
			`checks:TestSilent failed assertion ""`, `checks:TestSkips skipped`, `checks:Example failed assertion "got:\n4\nwant:\n5"`, "",
		},
		"nested": {
			"nested:TestBefore passed", "nested:TestBefore/done passed", "nested:TestOuter" + outOfRange, "nested:TestOuter/good passed",
			"nested:TestOuter/inner" + outOfRange, "nested:TestOuter/inner/bad" + outOfRange, "TestBefore TestOuter/good TestOuter/inner/bad",
		},
		"parent":   {"parent:TestOuter failed" + refused + "parent/a_test.go:7", `parent:TestOuter/fails failed assertion "row" parent/a_test.go:6`, "TestOuter"},
		"parallel": {"parallel:TestStarts failed" + refused + "parallel/a_test.go:7 parallel/a_test.go:7", "TestStarts"},
		"exits":    {"exits:TestExits" + exited, "exits:TestExits/sub" + exited, "TestExits/sub"},
		"example":  {"example:Example failed" + refused + "example/a_test.go:6", "Example"},
		"helper":   {`helper:TestMust failed assertion "panic: not so" helper/a_test.go:5 helper/a_test.go:7`, "TestMust"},
		"index":    {`index:TestIndex failed crash "panic: runtime error: index out of range [9] with length 0" index/a_test.go:5`, "TestIndex"},
		"slow":     {`slow:TestSlow failed clock "panic: test timed out after 1s"`, ""},
		"start":    {"run" + refused + "start/a_test.go:5", ""},
		"leak":     {"leak:TestFine passed", `run crash "example.com/ways/leak failed outside any test\nfound a leak"`, ""},
		"missing":  {""},
	} {
		t.Run(folder, func(t *testing.T) { fixture.Equal(t, conclude(folder, false), want) })
	}

	fixture.Equal(t, read.packages["example.com/ways/checks"].conclude(places["checks"], false).tests[1].Duration, 10*time.Millisecond)
	fixture.Equal(t, read.packages["example.com/ways/checks"].conclude(places["checks"], false).tests[3], engine.TestResult{
		ID: "checks:TestRows/a/b", Name: "TestRows/a/b", Parent: "checks:TestRows", File: "checks/a_test.go", Line: 9, EndLine: 12, Group: "checks",
		Status: engine.TestFailed, Failure: &engine.Failure{Kind: engine.Assertion, Message: "row", Stack: []engine.Frame{{File: "checks/a_test.go", Line: 11}}},
	})
	places["helper"].project.Mutating = true
	fixture.Equal(t, conclude("helper", false)[0], `helper:TestMust failed crash "panic: not so" helper/a_test.go:5 helper/a_test.go:7`)
	if output := read.output.String(); !strings.HasPrefix(output, "    a_test.go:6: first\n") || strings.Contains(output, "--- PASS") || strings.Contains(output, "--- SKIP") {
		t.Errorf("the output is not that of a quiet run:\n%s", output)
	}
}

func TestOnlyARealCrashTakesTheBlame(t *testing.T) {
	t.Parallel()
	type list = []string
	const exited, outside = `failed crash "the process exited during this test"`, `run crash "failed outside any test`
	// A step is a test and an action, or a test and what it printed.
	for name, c := range map[string]struct{ steps, want list }{
		"printed in a test that passes": {list{"A run", "A panic: x", "A pass"}, list{".:A passed", outside + `"`}},
		"printed in one that fails":     {list{"A run", "A panic: x", "A     --- FAIL: A (0s)", "A fail"}, list{`.:A failed assertion "panic: x"`}},
		"printed by TestMain":           {list{" panic: x", "A run"}, list{".:A " + exited}},
		"printed before the last word":  {list{" panic: x", " FAIL"}, list{outside + `\npanic: x"`}},
		"a test prints that word":       {list{"A run", "A fatal error: x", "A FAIL"}, list{`.:A failed crash "fatal error: x"`}},
		"or a line of the go command's": {list{"A run", "A x [build failed]", "A fail"}, list{`.:A failed assertion "x [build failed]"`}},
		"an earlier failure":            {list{"A run", "A --- FAIL: A (0s)", "A fail", "B run", "B panic: x [recovered]"}, list{`.:A failed assertion ""`, `.:B failed crash "panic: x"`}},
		"a crash between tests":         {list{"A run", "A --- FAIL: A (0s)", "A fail", " panic: x"}, list{`.:A failed assertion ""`, `run crash "panic: x"`}},
		"a paused test":                 {list{"A run", "B run", "B pause", "C run", "C pass", "C attr"}, list{".:A " + exited, ".:C passed"}},
		"the last words":                {list{"A run", "A one", "A two", "A three"}, list{`.:A failed crash "the process exited during this test\nthree"`}},
	} {
		t.Run(name, func(t *testing.T) {
			log := &packageLog{latest: map[string]*testLog{}}
			for _, step := range append(c.steps, " fail") {
				test, text, _ := strings.Cut(step, " ")
				if slices.Contains(list{"run", "pause", "pass", "fail", "attr"}, text) {
					log.add(event{Test: test, Action: text})
				} else {
					log.add(event{Test: test, Action: "output", Output: text + "\n"})
				}
			}
			got := log.conclude(nowhere, false)
			fixture.Equal(t, fixture.Outcomes(&engine.TestRun{Tests: got.tests, Failure: got.failure}), c.want)
			for _, test := range got.tests {
				fixture.Equal(t, test.Parent, "")
			}
		})
	}
}

func TestABuildFailureIsAMissingNameIfItHasOne(t *testing.T) {
	t.Parallel()
	read, places := replay(t)
	project := places["missing"].project
	for _, file := range []string{"vendor/x/x.go", "../outside.go"} {
		testcheck.Must(t, writeFile(project.Path(file)))
	}
	both := read.build.String()
	for text, want := range map[string]string{
		both:                                  `missing "undefined: Absent" missing/a_test.go:4`,
		both[strings.LastIndex(both, "# "):]:  `build "cannot use \"\" (untyped string constant) as int value in variable declaration" mistyped/a_test.go:3`,
		project.Path("calc/calc.go:2:1: bad"): `build "bad" calc/calc.go:2`,
		"vendor/x/x.go:1:1: bad":              `build "bad"`,
		"../outside.go:1:1: bad":              `build "bad"`,
		"go: cannot find module x\n":          `missing "go: cannot find module x"`,
	} {
		fixture.Equal(t, fixture.Describe(buildFailure(project, project.Path("."), text)), want)
	}
}
