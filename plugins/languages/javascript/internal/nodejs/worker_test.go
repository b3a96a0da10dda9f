package nodejs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const reached = `{"event":"reached"}`

var (
	passes   = says("+a", "a > x=passed", "-0")
	survives = says("+a", reached, "a > x=passed", "-0")
	kills    = says("+a", reached, "a > x=failed", "-1")
)

// traced returns a worker after its first trial, in which mutant 9 ran before any file.
func traced(t *testing.T, framework *Framework, suite engine.Suite, tool *fixture.Tool) engine.Worker {
	fast, err := framework.prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{}})
	testcheck.Must(t, err)
	w, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, w.Close()) })
	tool.Will(says(hits(100, 9), "+a", "a > x=passed", "-0"))
	_, err = w.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	return w
}

// A step is a trial of the test "a > x", with the framework's replies and the jobs that it must get.
type step struct {
	why           string
	trial         engine.Trial
	replies, jobs []string
	killed        bool
}

func play(t *testing.T, w engine.Worker, tool *fixture.Tool, steps ...step) {
	for _, s := range steps {
		t.Run(s.why, func(t *testing.T) {
			tool.Will(s.replies...)
			s.trial.Tests = []string{"a > x"}
			run, err := w.Run(t.Context(), s.trial)
			testcheck.Must(t, err)
			fixture.Equal(t, jobs(t, tool), s.jobs)
			_, failure := run.FirstFailure()
			fixture.Equal(t, failure != nil, s.killed)
			fixture.Equal(t, run.Followed, s.trial.Follow)
		})
	}
}

const (
	warmJob   = "warm mutant=1 files=[a] tests=[a > x]"
	coldJob   = "cold mutant=1 files=[a] tests=[a > x]"
	rehearsal = "warm files=[a] failFast"
)

func TestAHostIsBelievedOnlyWhereANewProcessWouldAgree(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha", "")
	type list = []string
	one, tidy := engine.Trial{Mutant: 1}, "[ ! -e litter ] && "
	w := traced(t, toy(), suite, tool)
	play(t, w, tool,
		step{"the first trial is followed by a rehearsal", one, list{": >litter; " + kills, tidy + passes}, list{"host", warmJob, rehearsal}, true},
		step{"the next is not", one, list{survives}, list{warmJob}, false},
		step{"a whole file needs no filter", engine.Trial{Mutant: 1, Whole: true, Follow: true}, list{says(reached, "-0")}, list{"warm mutant=1 files=[a] follow"}, false},
		step{"nor do renamed tests matter in it", engine.Trial{Mutant: 1, Whole: true}, list{passes, says("a > renamed=passed")},
			list{"warm mutant=1 files=[a]", "cold mutant=1 files=[a]"}, false},
		step{"a pass without the mutant's code", one, list{passes, kills}, list{warmJob, coldJob}, true},
		step{"a failure without it", one, list{": >litter; " + says("a > x=failed"), tidy + survives}, list{warmJob, coldJob}, false},
		step{"a pass with no mutant", engine.Trial{}, list{passes}, list{"warm files=[a] tests=[a > x]"}, false},
		step{"a failure with no mutant", engine.Trial{}, list{says("a > x=failed"), passes}, list{"warm files=[a] tests=[a > x]", "cold files=[a] tests=[a > x]"}, false},
		step{"a mutant of the global setup", engine.Trial{Mutant: 9}, list{kills}, list{"cold mutant=9 files=[a] tests=[a > x]"}, true},
		step{"a host that dies with no verdict", one, list{says("+a", reached, "a > x=") + "; exit", survives}, list{warmJob, coldJob}, false},
		step{"one that dies after its verdict", one, list{says("+a", reached, "a > x=failed") + "; exit"}, list{"host", warmJob}, true},
		step{"one that can't forget", one, list{survives + "; answer=dirty"}, list{"host", warmJob}, false},
		step{"is replaced", one, list{survives}, list{"host", warmJob}, false},
	)

	for _, trial := range []engine.Trial{{Mutant: 1}, {Whole: true}, {Mutant: 1, Whole: true}} {
		tool.Will(says("+a", "-0"), says("+a", "-0"))
		trial.Tests = []string{"a > x"}
		_, err := w.Run(t.Context(), trial)
		fixture.Refused(t, err, "no test matches")
	}

	interrupted := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(interrupted)
	tool.Will("sleep 600")
	if _, err := w.Run(ctx, engine.Trial{Mutant: 1, Tests: []string{"a > x"}}); !errors.Is(err, interrupted) {
		t.Errorf("an interrupted trial gave %v", err)
	}
}

func TestAFileThatFailsItsRehearsalStaysCold(t *testing.T) {
	t.Parallel()
	for why, reply := range map[string]string{"it fails": says("+a", "a > x=failed", "-1"), "it has no tests": says("+a", "-0"), "it dies": "exit"} {
		suite, tool := scripted(t, "mocha", "")
		w := traced(t, toy(), suite, tool)
		play(t, w, tool,
			step{why, engine.Trial{Mutant: 1}, []string{kills, reply, survives}, []string{"host", warmJob, rehearsal, coldJob}, false},
			step{why + " and is not tried again", engine.Trial{Mutant: 1}, []string{kills}, []string{coldJob}, true})
		expectNote(t, w, tool, "such as those of a, do not pass in a process that was used before")
	}
}

func expectNote(t *testing.T, w engine.Worker, tool *fixture.Tool, want string) {
	tool.Will(kills)
	run, err := w.Run(t.Context(), engine.Trial{Mutant: 1, Tests: []string{"a > x"}})
	testcheck.Must(t, err)
	if !strings.Contains(run.Note, want) {
		t.Errorf("the note is %q", run.Note)
	}
}

func TestWithoutAHostTrialsRunCold(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "NO_HOST=1 mocha", "")
	w := traced(t, toy(), suite, tool)
	play(t, w, tool, step{"it does not start", engine.Trial{Mutant: 1}, []string{kills}, []string{coldJob}, true})
	expectNote(t, w, tool, "could not be kept running")
}

func TestFilesThatShareAProcessAreRehearsedTogether(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha", "")
	framework := toy()
	framework.OneProcess = true
	play(t, traced(t, framework, suite, tool), tool,
		step{"one test", engine.Trial{Mutant: 1}, []string{kills, passes}, []string{"host", warmJob, "warm failFast"}, true},
		step{"all", engine.Trial{Mutant: 1, Whole: true}, []string{kills}, []string{"warm mutant=1"}, true})
}

func TestATraceCoversEveryStepOfTheScript(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha a && mocha b", "")
	s, err := toy().open(suite, true)
	testcheck.Must(t, err)
	w := &worker{session: s, baseline: &baseline{}}
	tool.Will(
		`note "$TS_NODE_TRANSPILE_ONLY"; `+says(hits(100, 9), "+a", hits(0, 1), "a > x=passed", "-0", "+b", "b > y=passed", "-0"),
		says(hits(20, 8), "+a", "[2] a > x=passed", `{"event":"entered","hits":[30]}`, "-0"))
	run, err := w.Run(t.Context(), engine.Trial{Trace: true, Follow: true})
	testcheck.Must(t, err)
	fixture.Expect(t, jobs(t, tool), "cold trace follow", "true", "cold prefix=[2]  trace follow")
	fixture.Equal(t, run.Startup, map[string][]int{"a": {1, 9}, "b": {9}, "[2] a": {8}})
	if !run.Followed || !slices.Equal(run.Entered, []int{30}) || w.baseline.groups != 3 {
		t.Errorf("got %+v and %+v", run, w.baseline)
	}

	// Only the first trace is the baseline.
	tool.Will(passes, passes)
	_, err = w.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	fixture.Equal(t, w.baseline.early, map[int]bool{8: true, 9: true})
	fixture.Equal(t, w.baseline.stepLimit(engine.Trial{Mutant: 1, Steps: 80}), spareSteps+stepFactor*200)
	fixture.Equal(t, w.baseline.stepLimit(engine.Trial{Steps: 80}), 0)
}

func TestATrialsLimitAllowsForLoading(t *testing.T) {
	t.Parallel()
	tests := []engine.TestResult{{Group: "a", Duration: time.Second}, {Group: "a", Duration: time.Second}, {Group: "b", Duration: 2 * time.Second}}
	for _, c := range []struct{ wall, warm, cold time.Duration }{{8, 7, 15}, {104, 151, 211}, {3, 1, 1}} {
		var b baseline
		b.learn(&engine.TestRun{Tests: tests}, c.wall*time.Second)
		trial := engine.Trial{Timeout: time.Second}
		fixture.Expect(t, []time.Duration{b.timeLimit(trial, false), b.timeLimit(trial, true)}, c.warm*time.Second, c.cold*time.Second)
	}
}

func TestATrialThatHangsIsATimeout(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha", "")
	s, err := toy().open(suite, true)
	testcheck.Must(t, err)
	w := &worker{session: s, baseline: &baseline{}, life: t.Context(), hosts: map[int]*host{}}
	tool.Will("sleep 600", "sleep 600")
	heard, err := w.warm(t.Context(), 0, job{}, time.Millisecond)
	testcheck.Must(t, err)
	fixture.Equal(t, heard.Failure.Kind, engine.Clock)
	run, err := w.Run(t.Context(), engine.Trial{Mutant: 1, Timeout: time.Millisecond})
	testcheck.Must(t, err)
	fixture.Equal(t, run.Failure.Kind, engine.Clock)
}
