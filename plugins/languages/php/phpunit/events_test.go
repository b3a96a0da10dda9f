package phpunit

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/internal/worker"
)

type list = []string

// events writes out a shorthand: a number starts a suite of so many tests, "ID=status"
// is a whole test, "ID=" one that only starts, and a word an event with no fields.
func events(steps ...string) list {
	var lines list
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		switch {
		case step[0] == '{':
			lines = append(lines, step)
		case step[0] <= '9':
			lines = append(lines, `{"event":"suite","count":`+step+`}`)
		case !isTest:
			lines = append(lines, `{"event":"`+step+`"}`)
		default:
			lines = append(lines, fmt.Sprintf(`{"event":"start","test":{"id":%q}}`, id))
		}
		if status == "failed" {
			lines = append(lines, assertion)
		}
		if status != "" {
			lines = append(lines, `{"event":"end"}`)
		}
	}
	return lines
}

const (
	assertion  = `{"event":"failure","type":"assertion","message":"no"}`
	parseError = `{"event":"failure","type":"error","class":"ParseError","message":"bad","trace":"ROOT/src/late.php:2\n"}`
)

func launcherInW(t *testing.T) *launcher {
	l := &launcher{root: "/w", Suite: engine.Suite{Workspace: &world.Workspace{
		Dir: "/w", Scratch: t.TempDir(), Snapshot: &world.Snapshot{Entries: []world.Entry{{Path: "src/late.php"}, {Path: "tests/ATest.php"}}},
	}}}
	testcheck.Must(t, os.MkdirAll(l.scratch(""), 0o700))
	return l
}

func (l *launcher) logOf(t *testing.T, result process.Result, steps ...string) *eventLog {
	text := strings.Join(append(events(steps...), `{"half a li`), "\n")
	testcheck.Must(t, worker.Overwrite(l.scratch("events.jsonl"), []byte(strings.ReplaceAll(text, "ROOT", "/w"))))
	r, err := l.readEvents(result)
	testcheck.Must(t, err)
	return r
}

func TestTheEventLogDescribesEachTest(t *testing.T) {
	t.Parallel()
	l := launcherInW(t)
	fixture.Equal(t, l.logOf(t, process.Result{}, "2",
		`{"event":"start","test":{"id":"Shop\\ATest::testRow#0","file":"\/w\/tests\/ATest.php","requires":[],"line":3,"endLine":5},"steps":0,"probes":[]}`,
		`{"event":"child","steps":2,"probes":[7]}`, `{"event":"end","seconds":0.25,"steps":3,"probes":[4]}`, "done", `{"event":"exit","entered":[9],"followed":true}`,
	).TestRun, engine.TestRun{Ran: 1, Entered: []int{9}, Followed: true, Tests: []engine.TestResult{{
		ID: `Shop\ATest::testRow#0`, Name: "ATest::testRow with data set #0", File: "tests/ATest.php", Line: 3, EndLine: 5, Group: group,
		Status: engine.TestPassed, Duration: 250 * time.Millisecond, Reached: []int{7, 4}, Steps: 5,
	}}})
	fixture.Expect(t, list{shortName(`A::b`), shortName(`A::b#c\1`), shortName(`A::b#`)}, "A::b", `A::b with data set "c\1"`, `A::b with data set ""`)
	// A run with a mutant names no test that passed.
	fixture.Expect(t, []int{l.logOf(t, process.Result{}, "5", "done").Ran, l.logOf(t, process.Result{}, "5").Ran, l.logOf(t, process.Result{}, "done").Ran}, 5, 0, 0)
}

func TestTheExitExplainsWhatTheLogDoesNot(t *testing.T) {
	t.Parallel()
	l := launcherInW(t)
	inside := func(message string) process.Result {
		return process.Result{ExitCode: 255, Output: "\n\nAn error occurred inside PHPUnit.\n\nMessage:  " + message + "\nLocation: /w/tests/ATest.php:2\n\n#0 {main}"}
	}
	for name, c := range map[string]struct {
		events   list
		result   process.Result
		mutating bool
		want     list
	}{
		"a test's first failure": {events: list{"a=", assertion, `{"event":"failure"}`, "skip", "end", "skip", "end"}, result: process.Result{ExitCode: 1}, want: list{`a failed assertion "no"`}},
		"the run's first":        {events: list{assertion, `{"event":"failure"}`}, want: list{`run assertion "no"`}},
		"a skip":                 {events: list{"a=", "skip", "end"}, mutating: true, want: list{"a skipped"}},
		"a syntax error":         {events: list{"a=", parseError, "end"}, want: list{"a skipped", `run build "ParseError: bad" src/late.php:2`}},
		"exit(0)":                {events: list{"a="}, want: list{`a failed crash "PHP ended with code 0 during the test"`}},
		"exit(0) by a mutant":    {events: list{"a="}, mutating: true, want: list{"a passed"}},
		"exit(1) by a mutant":    {events: list{"a="}, mutating: true, result: process.Result{ExitCode: 1}, want: list{`a failed crash "PHP ended with code 1 during the test"`}},
		"a hang":                 {events: list{"a="}, result: process.Result{TimedOut: true}, want: list{`a failed clock "it passed its time limit"`}},
		"failOnWarning": {events: list{`{"event":"warning","message":"/w/a.php warned"}`, "done"}, result: process.Result{ExitCode: 1},
			want: list{`run assertion "PHPUnit ended with code 1: a.php warned"`}},
		"a fork that ends at once": {events: list{"a=passed", "done", `{"event":"exitCode","code":0}`}, result: process.Result{ExitCode: -1}, want: list{"a passed"}},
		"a bad option":             {result: process.Result{ExitCode: 2, Output: "Unknown option"}, want: list{`run crash "PHPUnit ended with code 2: Unknown option"`}},
		"an absent parent":         {result: inside(`Class "Base" not found`), want: list{`run missing "Class \"Base\" not found" tests/ATest.php:2`}},
		"a test's own syntax":      {result: inside("syntax error"), want: list{`run build "syntax error" tests/ATest.php:2`}},
		"an unclosed brace":        {result: inside("Unclosed '{'"), want: list{`run build "Unclosed '{'" tests/ATest.php:2`}},
		"a throw at loading":       {result: inside("no"), want: list{`run crash "no" tests/ATest.php:2`}},
	} {
		t.Run(name, func(t *testing.T) {
			l.Mutating = c.mutating
			r := l.logOf(t, c.result, c.events...)
			fixture.Equal(t, fixture.Outcomes(&r.TestRun), c.want)
			fixture.Equal(t, r.Output, c.result.Output)
		})
	}
}

func TestARunDoesNotGoOnPastItsTimeLimit(t *testing.T) {
	t.Parallel()
	l := launcherInW(t)
	for _, first := range (list{"a=passed", "a=failed"}) {
		if l.logOf(t, process.Result{TimedOut: true}, "3", first, "b=").endedEarly() {
			t.Errorf("after %s and a hang, PHPUnit starts again", first)
		}
	}
}

func TestATestOfSeveralSuitesFailsIfItFailsInAny(t *testing.T) {
	t.Parallel()
	log := launcherInW(t).logOf(t, process.Result{}, "4", "a=passed", "b=passed", "b=failed", "b=passed")
	fixture.Expect(t, fixture.Outcomes(&engine.TestRun{Tests: distinct(log.Tests)}), "a passed", `b failed assertion "no"`)
}

func TestATestReachesWhatThoseThatItDependsOnReach(t *testing.T) {
	t.Parallel()
	needs := func(id, target string) string {
		return fmt.Sprintf(`{"event":"start","test":{"id":%q,"requires":[%q]}}`, id, target)
	}
	log := launcherInW(t).logOf(t, process.Result{}, "5", "A::a#0=", `{"event":"end","probes":[1]}`, "B::b=", `{"event":"end","probes":[2]}`,
		needs("C::method", "A::a"), "end", needs("C::whole", "B::class"), "end", needs("C::other", "B"), "end")
	log.inheritProbes()
	var got list
	for _, test := range log.Tests {
		got = append(got, fmt.Sprint(test.ID, test.Reached))
	}
	fixture.Expect(t, got, "A::a#0[1]", "B::b[2]", "C::method[1]", "C::whole[2]", "C::other[]")
}

func TestAProblemHasAKind(t *testing.T) {
	t.Parallel()
	l := launcherInW(t)
	const (
		inTest, inCode = "/w/tests/ATest.php:7\n", "/w/src/late.php:2\n/w/tests/ATest.php:7\n"
		mistyped       = "half(): Argument #1 ($n) must be of type int, string given, called in "
	)
	for _, c := range []struct {
		problem
		want engine.FailureKind
	}{
		{problem{"endless", "", "", ""}, engine.Endless},
		{problem{"error", "Error", "Call to undefined function third()", inTest}, engine.Missing},
		{problem{"error", "Error", "Call to undefined function strlne()", inCode}, engine.Crash},
		{problem{"error", "Error", "Call to private method A::b()", inTest}, engine.Missing},
		{problem{"assertion", "", `Failed asserting that exception of type "Error" matches. Message was: "Call to undefined function third()"`, ""}, engine.Missing},
		{problem{"error", "ArgumentCountError", "Too few arguments to function half()", inCode}, engine.Missing},
		{problem{"error", "TypeError", mistyped + "/w/tests/ATest.php on line 7", inCode}, engine.Missing},
		{problem{"error", "TypeError", mistyped + "/w/src/late.php on line 7", inCode}, engine.Crash},
		{problem{"error", "TypeError", mistyped + "/lib/tests/ATest.php on line 7", inCode}, engine.Crash},
		{problem{"error", "CompileError", "Multiple final modifiers", inCode}, engine.Build},
		{problem{"fatal", "", "Uncaught ParseError: bad in /w/src/late.php:2\nStack trace:\n#0 {main}", ""}, engine.Build},
		{problem{"error", "ParseError", "bad", "/w/src/late.php(2) : eval()'d code:1\n" + inCode}, engine.Crash},
		{problem{"error", "Exception", "Uncaught x in /w/src/late.php:2", inTest}, engine.Crash},
	} {
		got := l.failure(c.problem)
		if got.Kind != c.want || strings.Contains(got.Message, "/w/") || strings.Contains(got.Message, "Stack trace") || c.Trace == inTest && got.Stack[0].Line != 7 {
			t.Errorf("%+v gave %+v, want %s", c.problem, got, c.want)
		}
	}
}
