package harness

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const unloadable = `{"Failure": {"Kind": "missing", "Message": "ImportError"}}`

func TestATestsEventsMakeItsResult(t *testing.T) {
	t.Parallel()
	got, err := parseEvents("pytest", []byte(`{"Ended": {"Status": "failed"}}
{"Traced": {"Steps": 1}}
{"Started": {"ID": "test_shop.py::Old::test_row[a::b]", "Line": 10, "EndLine": 12}}
{"Ended": {"Status": "passed", "Duration": 937080}}
{"Traced": {"Reached": [1, 4], "Steps": 9}}
{"Started": {"ID": "README.md"}}
{"Ended": {"Status": "skipped"}}
{"Traced": {}, "Disturbs": true}
{"Started": {"ID": "cut sh`))
	testcheck.Must(t, err)
	fixture.Equal(t, got.TestRun, engine.TestRun{Ran: 2, Tests: []engine.TestResult{
		{ID: "test_shop.py::Old::test_row[a::b]", Name: "Old::test_row[a::b]", File: "test_shop.py", Line: 10, EndLine: 12, Group: group, Status: engine.TestPassed, Duration: 937080, Reached: []int{1, 4}, Steps: 9},
		{ID: "README.md", Name: "README.md", File: "README.md", Group: group, Status: engine.TestSkipped},
	}})
	fixture.Equal(t, got.disturbing, map[string]bool{"README.md": true})

	_, err = parseEvents("pytest", []byte("not JSON\n"))
	fixture.Refused(t, err, "can't read what cupel's helper wrote")
}

func TestWhereAnErrorWasRaisedDecidesItsKind(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		raised engine.FailureKind
		stack  string
		want   engine.FailureKind
	}{
		{unknownName, "", engine.Missing},
		{unknownName, "test_shop.py", engine.Missing},
		{unknownName, "shop.py test_shop.py", engine.Crash},
		{engine.Assertion, "shop.py test_shop.py", engine.Crash},
		{engine.Assertion, "conftest.py test_shop.py", engine.Assertion},
		{engine.Assertion, "check_shop.py shop.py check_shop.py", engine.Assertion},
		{engine.Missing, "shop.py test_shop.py", engine.Missing},
	} {
		failure := &engine.Failure{Kind: c.raised}
		for file := range strings.FieldsSeq(c.stack) {
			failure.Stack = append(failure.Stack, engine.Frame{File: file})
		}
		if got := settleKind(failure).Kind; got != c.want {
			t.Errorf("%s in %q: got %s, want %s", c.raised, c.stack, got, c.want)
		}
	}
}

func TestTheExitExplainsWhatTheEventsDoNot(t *testing.T) {
	t.Parallel()
	const late = `clock "pytest passed its time limit"`
	for name, c := range map[string]struct {
		events list
		result process.Result
		want   list
	}{
		"a failure":          {list{"a=failed"}, process.Result{ExitCode: 1}, list{"a failed"}},
		"the first import":   {list{unloadable, `{"Failure": {"Kind": "build"}}`}, process.Result{ExitCode: 2}, list{`run missing "ImportError"`}},
		"an endless loop":    {list{"a=", `{"Failure": {"Kind": "endless"}}`}, process.Result{ExitCode: 1}, list{`a failed endless ""`}},
		"a gate":             {list{"a=passed"}, process.Result{ExitCode: 1}, list{"a passed", `run crash "pytest ended with exit code 1"`}},
		"exit(0) in a test":  {list{"a="}, process.Result{}, list{`a failed crash "the process ended during this test, with exit code 0"`}},
		"a signal":           {nil, process.Result{ExitCode: -1}, list{`run crash "pytest ended by a signal"`}},
		"no tests":           {nil, process.Result{ExitCode: 5}, list{`run crash "pytest found no tests"`}},
		"only unknown tests": {list{`{"Unknown": ["a"]}`}, process.Result{ExitCode: 5}, nil},
		"a hang":             {list{"a="}, process.Result{TimedOut: true}, list{"a failed " + late, "run " + late}},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := parseEvents("pytest", []byte(strings.Join(append(events(c.events...), ""), "\n")))
			testcheck.Must(t, err)
			r.conclude(c.result, true)
			fixture.Equal(t, fixture.Outcomes(&r.TestRun), c.want)
		})
	}
}

type list = []string

// events writes out a shorthand: "ID=status" is a whole test, and "ID=" one that only starts.
func events(steps ...string) []string {
	var lines []string
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		if !isTest {
			lines = append(lines, step)
			continue
		}
		lines = append(lines, fmt.Sprintf(`{"Started": {"ID": %q}}`, id))
		if status != "" {
			lines = append(lines, fmt.Sprintf(`{"Ended": {"Status": %q}}`, status))
		}
	}
	return lines
}
