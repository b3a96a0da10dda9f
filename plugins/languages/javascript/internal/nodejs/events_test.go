package nodejs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

// events writes out a shorthand: "+a.js" enters a file and "-0" leaves it with a code,
// "ID=status" is a whole test, and "ID=" one that only starts.
func events(steps ...string) string {
	var lines []string
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		file, name, _ := strings.Cut(strings.TrimPrefix(id, "[2] "), " > ")
		switch {
		case step[0] == '{':
			lines = append(lines, step)
		case step[0] == '+':
			lines = append(lines, fmt.Sprintf(`{"event":"enter","file":%q}`, step[1:]))
		case step[0] == '-':
			lines = append(lines, fmt.Sprintf(`{"event":"leave","exitCode":%s}`, step[1:]))
		case isTest:
			lines = append(lines, fmt.Sprintf(`{"event":"start","id":%q,"name":%q,"file":%q,"line":2}`, id, name, file))
		}
		if status != "" && step[0] != '{' {
			lines = append(lines, ended(id, status))
		}
	}
	return strings.Join(lines, "\n")
}

func ended(id, status string) string {
	return fmt.Sprintf(`{"event":"end","id":%q,"status":%q,"duration":5,"error":{"code":"ERR_ASSERTION","message":"no"}}`, id, status)
}

func hits(steps int, numbers ...int) string {
	list, _ := json.Marshal(numbers)
	return fmt.Sprintf(`{"event":"hits","steps":%d,"hits":%s}`, steps, list)
}

func parsed(oneProcess bool, steps ...string) *eventLog {
	l := &launcher{Framework: &Framework{Name: "mocha", OneProcess: oneProcess}, root: "/w"}
	return l.parseEvents(0, []byte(events(steps...)))
}

func TestEventsAndTheExitGiveTheOutcomes(t *testing.T) {
	t.Parallel()
	const (
		uncaught = `{"event":"uncaught","error":{"name":"SyntaxError","message":"bad"}}`
		stray    = `{"event":"failure","error":{"name":"SyntaxError","message":"bad"}}`
		failed   = `a > x failed assertion "no"`
		late     = `clock "The tests did not end within the time limit."`
	)
	type list = []string
	for name, c := range map[string]struct {
		events   list
		code     int
		timedOut bool
		cutShort bool
		want     list
	}{
		"a pass":                   {events: list{"+a", "a > x=passed", "a > y=skipped", "-0"}, want: list{"a > x passed", "a > y skipped"}},
		"a failure explains exits": {events: list{"+a", "a > x=failed", "-1"}, code: 1, want: list{failed}},
		"but not of another file":  {events: list{"+a", "a > x=failed", "-1", "+b", "-1"}, code: 1, want: list{failed, `run crash "b: The process ended with code 1."`}},
		"a later file that passes": {events: list{"+a", "a > x=failed", "-1", "+b", "-0"}, code: 1, want: list{failed}},
		"no events":                {code: 2, want: list{`run crash "The process ended with code 2."`}},
		"a retry that passes":      {events: list{"a > x=failed", "a > x=passed"}, want: list{failed}},
		"a second run skips":       {events: list{"a > x=passed", "a > x=skipped"}, want: list{"a > x passed"}},
		"a retry that dies":        {events: list{"a > x=failed", "a > x="}, code: 1, cutShort: true, want: list{failed}},
		"an end with no start":     {events: list{"a > x=passed", ended("a > y", "failed"), `{"event":"sta`}, want: list{"a > x passed"}},
		"death in a test": {events: list{"+a", "a > x=failed", "a > y=", "-3", "+b", "-0"}, code: 1, cutShort: true,
			want: list{failed, `a > y failed crash "The process ended with code 3."`}},
		"death in a subtest": {events: list{"a > x=", "a > x > good=passed", "a > x > bad="}, code: 3, cutShort: true,
			want: list{`a > x failed crash "The process ended with code 3."`, "a > x > good passed", `a > x > bad failed crash "The process ended with code 3."`}},
		"exit(0) in a test":            {events: list{"+a", "a > x=", "-0"}, cutShort: true, want: list{"a > x skipped"}},
		"a file that is killed":        {events: list{"+a", "-0", "+b", "+c", "-0"}, code: 1, want: list{`run crash "b: The process ended with code -1."`}},
		"an uncaught error at loading": {events: list{"+a", uncaught, "-1"}, want: list{`run build "a: SyntaxError: bad"`}},
		"an uncaught error in a test":  {events: list{"+a", "a > x=", uncaught, "-1"}, cutShort: true, want: list{`a > x failed crash "SyntaxError: bad"`}},
		"an uncaught error is cleared": {events: list{"+a", uncaught, "-0", "+b", "-1"}, want: list{`run crash "b: The process ended with code 1."`}},
		"the first stray stays":        {events: list{"+a", stray, `{"event":"failure"}`, "-1"}, code: 1, want: list{`run build "a: SyntaxError: bad"`}},
		"an endless loop": {events: list{"+a", "a > x=", `{"event":"endless"}`, ended("a > x", "failed"), "-1"},
			want: list{`a > x failed endless "A loop ran far longer than it does without the mutant."`}},
		"a hang in a test":  {events: list{"+a", "a > x=", "-0", "+b", "b > y="}, code: -1, timedOut: true, want: list{"a > x skipped", "b > y failed " + late}},
		"a hang outside it": {events: list{"a > x=passed"}, code: -1, timedOut: true, want: list{"a > x passed", "run " + late}},
	} {
		t.Run(name, func(t *testing.T) {
			log := parsed(false, c.events...)
			log.conclude(process.Result{ExitCode: c.code, TimedOut: c.timedOut})
			fixture.Equal(t, fixture.Outcomes(&log.TestRun), c.want)
			fixture.Equal(t, log.cutShort, c.cutShort)
		})
	}
}

func TestHitsBelongToWhatWasRunning(t *testing.T) {
	t.Parallel()
	run := []string{
		hits(1, 1), "+a", hits(2, 3, 2, 3), "a > x=", hits(10, 5), "a > x > y=", hits(20, 5, 4), ended("a > x > y", "passed"), ended("a > x", "passed"),
		"a > x=passed", `{"event":"entered","hits":[9]}`, "-0", hits(4, 6),
	}
	log := parsed(false, run...)
	fixture.Equal(t, log.TestRun, engine.TestRun{
		Tests: []engine.TestResult{
			{ID: "a > x", Name: "x", File: "a", Line: 2, Group: "a", Status: engine.TestPassed, Duration: 10, Reached: []int{4, 5}, Steps: 30},
			{ID: "a > x > y", Name: "x > y", File: "a", Line: 2, Group: "a", Status: engine.TestPassed, Duration: 5, Reached: []int{4, 5}, Steps: 20},
		},
		Ran: 2, Startup: map[string][]int{"a": {2, 3}}, Entered: []int{9},
	})
	fixture.Expect(t, log.early, 1, 6)
	fixture.Equal(t, log.startupSteps, 7)

	shared := parsed(true, append(run, `{"event":"failure","error":{"message":"late"}}`)...)
	fixture.Equal(t, shared.Startup, map[string][]int{"mocha": {1, 2, 3, 6}})
	fixture.Equal(t, shared.Failure.Message, "late")
}
