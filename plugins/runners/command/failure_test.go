package command

import (
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func resultsOf(t *testing.T, cases string) *engine.TestRun {
	found, err := parse(strings.NewReader(`<testsuite name="s">` + cases + "</testsuite>"))
	testcheck.Must(t, err)
	return results(found, project)
}

func TestAFailuresMessageIsWhatWentWrong(t *testing.T) {
	t.Parallel()
	for problem, want := range map[string]string{
		`<failure message="got /a b/shop.js:1">got /a b/shop.js:1 at shop.js:2</failure>`:     `assertion "got shop.js:1" shop.js:2`,
		"<failure>TypeError: no\nmore\n    at f (shop.js:2:1)\n    at g (x.js:1:1)</failure>": `crash "TypeError: no\nmore" shop.js:2`,
		"<failure message=\"Failed\">log\npanic: no\nmore</failure>":                          `crash "Failed\npanic: no"`,
		"<failure message=\"test failed\">log\n  cause: Error [X]</failure>":                  `crash "test failed"`,
		"<failure message=\"not equal&#10;TypeError: quoted\"/>":                              `assertion "not equal\nTypeError: quoted"`,
		`<error message="no"/>`:                       `crash "no"`,
		`<flakyError message="no"/>`:                  `crash "no"`,
		`<error type="AssertionError" message="no"/>`: `assertion "no"`,
	} {
		fixture.Expect(t, fixture.Outcomes(resultsOf(t, `<testcase name="a">`+problem+"</testcase>")), "s::::a failed "+want)
	}
}

func TestAFileThatDidNotLoadIsNoTest(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"shop.test.js", "Test suite failed to run"} {
		run := resultsOf(t, `<testcase name="`+name+`"><failure message="no"/></testcase><testcase name="shop.js"/>`)
		fixture.Expect(t, fixture.Outcomes(run), "s::::shop.js passed", `run assertion "no"`)
		fixture.Equal(t, run.Ran, 1)
	}
}

func TestTwinsAreNumbered(t *testing.T) {
	t.Parallel()
	run := resultsOf(t, `<testcase name="a/b" time="0.25"/><testcase name="a/b" status="disabled"/><testcase name="a/b"/>`)
	fixture.Expect(t, fixture.Outcomes(run), "s::::a/b passed", "s::::a/b #2 skipped", "s::::a/b #3 passed")
	fixture.Equal(t, run.Tests[0], engine.TestResult{ID: "s::::a/b", Name: "a/b", Status: engine.TestPassed, Duration: 250 * time.Millisecond})
}
