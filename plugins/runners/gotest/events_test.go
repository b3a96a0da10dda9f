package gotest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/gotool"
	"github.com/cupel/cupel/plugins/internal/gotool/fixture"
)

// replay reads the events of testdata/ways.txtar in pieces that end within lines.
func replay(t *testing.T) (*events, map[string]place) {
	suite := fixture.Load(t, "testdata/ways.txtar").Suite()
	fixture.Go(t, &suite)
	project, err := gotool.Open(suite)
	fixture.Must(t, err)
	jobs, err := selectJobs(t.Context(), project, engine.Selection{})
	fixture.Must(t, err)
	places := map[string]place{}
	for _, j := range jobs {
		places[j.Folder] = place{project, j.group}
	}
	recorded, err := suite.Workspace.Snapshot.ReadFile("events.jsonl")
	fixture.Must(t, err)
	read := newEvents(&tail{})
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

func TestABuildFailureIsAMissingNameIfItHasOne(t *testing.T) {
	t.Parallel()
	read, places := replay(t)
	project := places["missing"].project
	for _, file := range []string{"vendor/x/x.go", "../outside.go"} {
		fixture.Must(t, writeFile(project.Path(file)))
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

func TestATailKeepsTheEndInWholeCharacters(t *testing.T) {
	t.Parallel()
	var kept tail
	for range 5 {
		kept.add(strings.Repeat("é", outputLimit/2))
	}
	kept.add("end")
	if want := strings.Repeat("é", outputLimit/2-2) + "end"; kept.String() != want || len(kept.text) > 2*outputLimit {
		t.Errorf("it gives %d bytes of %d", len(kept.String()), len(kept.text))
	}
}
