package pytest

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

var (
	passes, fails = says("a=passed"), says("a=failed") + "; code=1"
	testA         = list{"a"}
)

// A rig is a worker on stand-ins for Python and pytest. All its mutants make `1` of shop.py `2`.
type rig struct {
	t *testing.T
	*worker
	python, tool *fixture.Tool
}

func newRig(t *testing.T, count int) *rig {
	suite, tool := scripted(t, "-- shop.py --\nx = 1\n")
	python := fixture.StandIn(t, &suite, "python", `read -r orders; note "$orders"; [ -d "$3" ] && echo '{"Alone": [9], "Slots": {"200": 0, "201": 1, "202": 3, "204": 2}, "Copying": [7]}'`)
	weaving := &engine.Weaving{Watches: map[int]engine.Watch{1: {Mark: 100}}}
	var numbers []int
	for i := range count {
		numbers = append(numbers, i+1)
	}
	for i := range 5 {
		weaving.Bodies = append(weaving.Bodies, engine.Body{File: "shop.py", Start: i, Mark: 200 + i})
	}
	weaving.Plan = numbers
	fast, err := Runner.Prepare(t.Context(), engine.Preparation{
		Suite: suite, Mutants: slices.Repeat([]schema.Mutant{{File: "shop.py", Start: 4, End: 5, Replacement: "2"}}, count), Weaving: weaving,
	})
	testcheck.Must(t, err)
	fixture.Expect(t, fast.Alone, 9)
	started, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	return &rig{t, started.(*worker), python, tool}
}

// surveyed runs the first trial, which finds what some fields of a survey say.
func (r *rig) surveyed(fields string, tests ...string) *engine.TestRun {
	r.t.Helper()
	return r.try(engine.Trial{Trace: true}, list{says(append(tests, `{"Survey": {`+fields+`}}`)...)}, "survey trace []")
}

// try runs a trial with some replies, and checks what pytest was asked.
func (r *rig) try(trial engine.Trial, replies list, asked ...string) *engine.TestRun {
	r.t.Helper()
	r.tool.Will(replies...)
	if trial.Timeout == 0 {
		trial.Timeout = time.Minute
	}
	run, err := r.Run(r.t.Context(), trial)
	testcheck.Must(r.t, err)
	fixture.Equal(r.t, trials(r.t, r.tool), asked)
	_, err = r.suite.Workspace.Reset()
	testcheck.Must(r.t, err)
	return run
}

func (r *rig) refuses(trial engine.Trial, reply, want string) {
	r.t.Helper()
	r.tool.Will(reply)
	_, err := r.Run(r.t.Context(), trial)
	fixture.Refused(r.t, err, want)
}

func TestPythonWeavesEachFilesEditsAndMarks(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	fixture.Expect(t, r.python.Notes(), `{"shop.py":{"Edits":[[1,4,5,"2",100],[2,4,5,"2",0]],"Bodies":[[0,200],[1,201],[2,202],[3,203],[4,204]]}}`)

	suite := r.suite
	fixture.StandIn(t, &suite, "python", "false")
	_, err := Runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{Plan: []int{}}})
	fixture.Refused(t, err, "needs Python 3.9")
	_, err = Runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{}})
	fixture.Refused(t, err, "only run Python's mutants")
}

func TestTheFirstTrialMustEndInASurvey(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.refuses(engine.Trial{Trace: true}, "echo not JSON", "can't read what the pytest plugin wrote")
	r.refuses(engine.Trial{Trace: true}, passes, "without running its exit handlers")
	r.refuses(engine.Trial{Trace: true}, says(`{"Survey": {"Shadow": "site-packages/shop.py"}}`), "import site-packages/shop.py, an installed copy")
	run := r.try(engine.Trial{Trace: true}, list{`[ "$CUPEL_PYTHON_PRELOAD" -a -d "$CUPEL_PYTHON_BUILD" -a -f "$CUPEL_PYTHON_MARKS" ] && ` + says(unloadable)}, "survey trace []")
	fixture.Expect(t, fixture.Outcomes(run), `run missing "ImportError"`)
}

func TestATrialStartsFromTheLatestForkBeforeItsMutantIsUsed(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	run := r.surveyed(`"Early": [100], "Configuring": [2], "Collecting": [2, 3], "Shared": [4], "Steps": 500`)
	// The body with the mark 203 has no slot.
	fixture.Equal(t, run.Startup, map[string][]int{group: {2, 3, 4, 100, 203}})
	for mutant, want := range []string{"collected 0 [a]", "trial 1 [a]", "started 2 [a]", "configured 3 [a]", "collected 4 [a]"} {
		r.try(engine.Trial{Mutant: mutant, Tests: testA, Steps: 10}, list{passes}, want)
		asked := calls(t, r.tool)[0]
		fixture.Equal(t, max(asked.Steps, asked.trial.Steps), 1_001_200)
	}
	r.try(engine.Trial{Mutant: 4, Tests: testA, Whole: true}, list{passes}, "configured 4 []")
	fixture.Expect(t, fixture.Outcomes(r.try(engine.Trial{Mutant: 5, Probe: true}, list{"code=3"}, "collected 5 [] watched")), `run crash "pytest ended with exit code 3"`)
	r.refuses(engine.Trial{Tests: testA, Timeout: time.Minute}, says(`{"Unknown": ["a"]}`), "pytest has no test a")
	fixture.Expect(t, fixture.Outcomes(r.try(engine.Trial{}, list{"code=5"}, "collected 0 []")), `run crash "pytest found no tests"`)
	// A server that has answered before is started again, and the trial has no result.
	for _, trial := range []engine.Trial{{}, {Follow: true}, {Mutant: 3}, {Mutant: 5, Probe: true}} {
		trial.Tests, trial.Timeout = testA, time.Minute
		r.refuses(trial, "exit 7", "it exited 7")
	}
	r.refuses(engine.Trial{Tests: testA, Timeout: time.Minute}, "echo not JSON", "can't read what the pytest plugin wrote")
	r.try(engine.Trial{Mutant: 3, Tests: testA, Probe: true}, list{passes}, "configured 3 [a] watched")
	r.try(engine.Trial{Mutant: 3}, list{fails}, "configured 3 []")

	r.surveyed(`"OwnEnding": true`)
	r.try(engine.Trial{Mutant: 5}, list{passes}, "started 5 []")
	r.try(engine.Trial{Mutant: 5, Tests: testA}, list{passes}, "collected 5 [a]")
	r.surveyed(`"Hazard": true`)
	run = r.try(engine.Trial{Tests: testA}, list{fails}, "started 0 [a]")
	fixture.Equal(t, strings.Contains(run.Note, "each trial collects them again"), true)
	fixture.Equal(t, calls(t, r.tool)[0].FailFast, true)
}

func TestWhereNoServerStartsEachTrialGetsAProcess(t *testing.T) {
	t.Parallel()
	r := newRig(t, manyMutants)
	r.surveyed("")
	testcheck.Must(t, os.WriteFile(r.tool.Path+".deaf", nil, 0o600))
	run := r.try(engine.Trial{Mutant: 2, Tests: testA}, list{passes, passes}, "trial 0 []", "trial 2 [a]")
	fixture.Equal(t, strings.HasPrefix(run.Note, "pytest could not be kept running"), true)
	testcheck.Must(t, os.Remove(r.tool.Path+".deaf"))
	r.try(engine.Trial{Trace: true, Tests: testA}, list{passes}, "survey trace [a]")
}

func TestAFailureAmongFewFilesCountsOnlyIfTheyPassAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	r.surveyed(`"Collecting": [3]`)
	const renamed, tidy = `{"Unknown": ["b"]}`, "[ ! -e litter ] || code=1; "
	killed := func(test string, replies list, asked ...string) bool {
		_, failure := r.try(engine.Trial{Mutant: 3, Tests: list{test, "b"}}, replies, asked...).FirstFailure()
		return failure != nil
	}
	fixture.Expect(t, []bool{
		killed("a", list{": >litter; " + says("a=failed", renamed), tidy + passes}, "configured 3 [a b]", "configured 0 [a]"),
		killed("a", list{fails}, "configured 3 [a b]"),
		killed("c", list{says("c=failed"), ": >litter; " + fails, tidy + passes}, "configured 3 [c b]", "configured 0 [c]", "configured 3 []"),
		killed("c", list{says("c=failed"), passes}, "configured 3 [c b]", "configured 3 []"),
		killed("d", list{says(unloadable), says(renamed), passes}, "configured 3 [d b]", "configured 0 [d b]", "configured 3 []"),
		killed("a", list{says("a=passed", renamed), fails}, "configured 3 [a b]", "configured 3 []"),
	}, true, true, false, false, false, true)
}

func TestSmallTestsRunWithoutHooksIfTheWholeSuitePassesSo(t *testing.T) {
	t.Parallel()
	trial := engine.Trial{Mutant: 2, Tests: testA}
	took := func(nanoseconds string) list {
		return list{"a=passed", "b=", `{"Ended": {"Status": "passed", "Duration": ` + nanoseconds + `}}`}
	}
	r := newRig(t, manyMutants)
	r.surveyed("", took("40000000")...)
	r.try(trial, list{": >litter", "[ ! -e litter ] || exit"}, "collected 0 [] direct", "collected 2 [a] direct")
	r.try(engine.Trial{Trace: true, Tests: testA}, list{passes}, "collected 0 [a]")

	r = newRig(t, manyMutants)
	r.surveyed("")
	r.try(trial, list{fails, passes}, "collected 0 [] direct", "collected 2 [a]")

	r = newRig(t, manyMutants)
	r.surveyed("", took("41000000")...)
	r.try(trial, list{passes}, "collected 2 [a]")
}

func TestAFileThatRunsWithoutItsSwitchesGetsItsMutantWritten(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.surveyed(`"Plain": ["shop.py"]`)
	run := r.try(engine.Trial{Mutant: 1, Tests: testA}, list{"cat shop.py >&2"}, "[a]")
	fixture.Equal(t, run.Output, "x = 2\n")
	fixture.Equal(t, strings.Contains(run.Note, "shop.py"), true)
	fixture.Expect(t, r.try(engine.Trial{Tests: testA, Follow: true}, list{passes}, "collected 0 [a]").Entered, 200, 201, 202, 203, 204)
}

func TestAFollowedTrialNamesTheFunctionsThatMayHaveRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	r.surveyed("")
	testcheck.Must(t, os.WriteFile(r.marks, []byte{1, 1, 1}, 0o600))
	// 201 runs; 202 has no byte in the file, and 203 none at all.
	const runs = `printf '\0\1' 1<>"$CUPEL_PYTHON_MARKS"`
	run := r.try(engine.Trial{Mutant: 2, Tests: testA, Follow: true}, list{runs}, "collected 2 [a]")
	fixture.Expect(t, run.Entered, 201, 202, 203)
	fixture.Expect(t, []bool{
		run.Followed, r.try(engine.Trial{Mutant: 7, Tests: testA, Follow: true}, list{runs}, "collected 7 [a]").Followed,
		r.try(engine.Trial{Mutant: 2, Tests: testA}, list{runs}, "collected 2 [a]").Followed,
	}, true, false, false)
}

func TestAnEarlierForkGetsTimeToCollect(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	r.surveyed(`"Collecting": [3]`)
	known := r.survey.Load()
	known.startup, known.duration = 2*time.Second, 10*time.Second
	r.try(engine.Trial{Mutant: 2, Tests: testA}, list{passes}, "collected 2 [a]")
	fixture.Equal(t, calls(t, r.tool)[0].trial.Timeout, 60)
	// The whole suite gets time for its other tests too.
	r.try(engine.Trial{Mutant: 3, Tests: testA}, list{says(`{"Unknown": ["a"]}`), passes}, "configured 3 [a]", "configured 3 []")
	asked := calls(t, r.tool)
	fixture.Expect(t, []float64{asked[0].trial.Timeout, asked[1].trial.Timeout}, 66, 106)
}
