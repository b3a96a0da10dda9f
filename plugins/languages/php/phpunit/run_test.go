package phpunit

import (
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestPHPUnitIsAskedForTheSelectionUntilAllOfItRan(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- src/late.php --\n").Suite("phpunit")
	tool := fixture.StandIn(t, &suite, "phpunit", phpunitScript)
	reply := func(steps ...string) string { return says(suite, steps...) + "; echo ran >&2" }
	const failed, died, unbuilt = ` failed assertion "no"`, ` failed crash "PHP ended with code 0 during the test"`, `run build "ParseError: bad" src/late.php:2`
	files := list{"A.php", "B.php"}
	for name, c := range map[string]struct {
		selection               engine.Selection
		replies, requests, want list
	}{
		"each file has a process": {engine.Selection{Files: files}, list{reply("1", "a=failed"), reply("1", "b=passed")},
			list{"process file=A.php", "process file=B.php"}, list{"a" + failed, "b passed"}},
		"fail fast": {engine.Selection{Files: append(files, "C.php"), FailFast: true}, list{reply("1", "a=passed"), reply("2", "b=failed")},
			list{"process fast file=A.php", "process fast file=B.php"}, list{"a passed", "b" + failed}},
		"a test of two suites": {engine.Selection{IDs: list{"b", "gone"}}, list{reply("5", "a=passed", "b=passed", "b=failed", "b=passed", "b=")},
			list{"process tests=[b gone]"}, list{"a passed", "b" + failed}},
		"a crash hides no test": {engine.Selection{}, list{reply("4", "a=passed", "b="), reply("2", "c=failed"), reply("1", "d=passed")},
			list{"process", "process except=[a b]", "process except=[a b c]"}, list{"a passed", "b" + died, "c" + failed, "d passed"}},
		"nor a later syntax error": {engine.Selection{}, list{reply("2", "a="), reply("1", "b=", parseError, "end")},
			list{"process", "process except=[a]"}, list{"a" + died, "b skipped", unbuilt}},
		"fewer tests and no failure": {engine.Selection{IDs: list{"a"}}, list{reply("2", "a=passed")}, list{"process tests=[a]"}, list{"a passed"}},
		"no suite":                   {engine.Selection{}, list{reply("survey", "a=failed")}, list{"process"}, list{"a" + failed}},
		"a file that does not load":  {engine.Selection{}, list{reply(parseError) + "; false"}, list{"process"}, list{unbuilt}},
	} {
		t.Run(name, func(t *testing.T) {
			tool.Will(c.replies...)
			run, err := Runner.Run(t.Context(), suite, c.selection)
			testcheck.Must(t, err)
			fixture.Equal(t, requests(t, tool), c.requests)
			fixture.Equal(t, fixture.Outcomes(run), c.want)
			fixture.Expect(t, []int{run.Ran, len(run.Output)}, len(run.Tests), len("ran\n")*len(c.replies))
		})
	}

	suite.Mutating, suite.Unsafe = true, list{"wipes"}
	loads := func(file string) string { return reply("0", `{"event":"survey","files":["`+file+`"]}`) }
	for answer, want := range map[string]string{
		loads("src/late.php"):                           "PHPUnit has no test a",
		loads(suite.Workspace.Origin + "/unknown.php"):  "PHPUnit has no test a",
		loads(suite.Workspace.Origin + "/src/late.php"): "not cupel's copy of it",
		":":             "phpunit did not start PHPUnit with cupel's --bootstrap",
		"echo not JSON": "the PHPUnit helper wrote",
	} {
		tool.Will(answer)
		_, err := Runner.Run(t.Context(), suite, engine.Selection{IDs: list{"a"}})
		fixture.Refused(t, err, want)
		fixture.Expect(t, requests(t, tool), "process tests=[a] unsafe=[wipes] mutating")
	}

	suite.Timeout.Duration = time.Millisecond
	tool.Will("sleep 600")
	run, err := Runner.Run(t.Context(), suite, engine.Selection{})
	testcheck.Must(t, err)
	fixture.Equal(t, run.Failure.Kind, engine.Clock)
}

func TestARunDoesNotGoOnPastItsTimeLimit(t *testing.T) {
	t.Parallel()
	l := launcherInW(t)
	for _, first := range (list{"a=passed", "a=failed"}) {
		r := l.recordOf(t, "3", first, "b=")
		if l.conclude(r, process.Result{TimedOut: true}); r.endedEarly() {
			t.Errorf("after %s and a hang, PHPUnit starts again", first)
		}
	}
}
