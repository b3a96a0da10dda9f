package gotest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// logs is a reply that writes lines of the log. "TestA=passed" is a whole test that leaves no state.
func logs(lines ...string) string {
	reply := "logs"
	for _, line := range lines {
		if test, status, whole := strings.Cut(line, "="); whole {
			line = fmt.Sprintf("begin %s' 'end %[1]s %s 1 clean", test, status)
		}
		reply += " '" + line + "'"
	}
	return reply + "\n"
}

// worker starts one for the packages a and b.
func (r *rig) worker(t *testing.T) engine.Worker {
	return start(t, r.prepare(t, "", r.builds(r.suite)), r.suite)
}

// try runs a trial with some replies, and checks what the binaries were asked.
func (r *rig) try(t *testing.T, w engine.Worker, trial engine.Trial, replies []string, asked ...string) *engine.TestRun {
	t.Helper()
	r.binary.Will(replies...)
	run, err := w.Run(t.Context(), trial)
	testcheck.Must(t, err)
	fixture.Equal(t, r.binary.Notes(), asked)
	return run
}

func reaches(run *engine.TestRun) []string {
	var lines []string
	for _, test := range run.Tests {
		lines = append(lines, fmt.Sprintf("%s %s %v %d steps %s", test.ID, test.Status, test.Reached, test.Steps, test.Duration))
	}
	return lines
}

const (
	firstTrace = "trace, probe, stack 2097152,"
	onlyTestA  = "-test.run=^TestA$"
)

var testA = []string{"a:TestA"}

func TestATrialsOrdersFollowFromTheTrace(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	w := r.worker(t)
	type list = []string
	passes, fails := logs("TestA=passed"), logs("TestA=failed")+"echo printed; exit 1"
	r.try(t, w, engine.Trial{Tests: testA, Probe: true}, list{passes}, "a: "+onlyTestA)

	traced := r.try(t, w, engine.Trial{Trace: true}, list{
		logs("hit 2", "steps 10", "begin TestA", "hit 1", "hit 0", "hit 1", "hit 4", "hit 6", "steps 3", "end TestA passed 7 clean", "begin TestB", "end TestB passed 1 dirty"),
		": >litter; " + logs() + "exit 2", "[ ! -e litter ] && " + logs("hit 5", "TestC=passed"),
	}, "a: "+firstTrace, "b: "+firstTrace, "b: trace, probe,")
	fixture.Expect(t, reaches(traced), "a:TestA passed [1 2 3 100] 3 steps 7ns", "a:TestB passed [] 0 steps 1ns", "b:TestC passed [] 0 steps 1ns")
	fixture.Equal(t, traced.Startup, map[string][]int{"a": {4}, "b": {101}})
	fixture.Expect(t, traced.Entered, 100, 101)
	fixture.Equal(t, traced.Ran, 3)
	// A trace of some tests changes nothing that is known.
	r.try(t, w, engine.Trial{Trace: true, Tests: testA}, list{fails}, "a: trace, "+onlyTestA)

	const stack = "stack 33554432,"
	run := r.try(t, w, engine.Trial{Mutant: 1, Tests: testA, Steps: 3, Follow: true, FailFast: true}, list{logs("hit 5", "TestA=passed")},
		`a: site 0 2 "x", steps 100650 10000650, `+stack+" follow 4, "+onlyTestA+" -test.failfast")
	if !run.Followed || !slices.Equal(run.Entered, []int{101}) || run.Contained {
		t.Errorf("got %+v", run)
	}
	r.try(t, w, engine.Trial{Tests: list{"b:TestC"}, Whole: true, Probe: true}, list{logs("TestC=passed")}, "b:")
	r.try(t, w, engine.Trial{FailFast: true}, list{fails}, "a: "+stack+" -test.failfast")
	run = r.try(t, w, engine.Trial{}, list{"echo printed; exit 3", logs("TestC=passed") + "echo fine"}, "a: "+stack, "b:")
	fixture.Expect(t, append(fixture.Outcomes(run), run.Output), "b:TestC passed", `run crash "the process died"`, "printed\n")

	for reply, want := range map[string]bool{
		passes: true, fails: false, logs("begin TestA", "end TestA passed 1 dirty"): false, passes + ": >'" + r.suite.Workspace.Temp + "/left'": false,
	} {
		_, _ = r.suite.Workspace.Reset()
		run = r.try(t, w, engine.Trial{Tests: testA, Probe: true}, list{reply}, "a: "+stack+" probe, "+onlyTestA)
		fixture.Equal(t, run.Contained, want)
	}
	_, _ = r.suite.Workspace.Reset()
	run = r.try(t, w, engine.Trial{Tests: list{"a:TestB"}, Probe: true}, list{logs("TestB=passed")}, "a: "+stack+" -test.run=^TestB$")
	fixture.Equal(t, run.Contained, false)
}

func TestATrialThatCannotTellIsAnError(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	w := r.worker(t)
	for _, c := range []struct {
		trial       engine.Trial
		reply, want string
	}{
		{engine.Trial{Tests: []string{"gone:TestA"}}, "", "no test of gone"},
		{engine.Trial{Tests: []string{"a:TestC"}}, "", "no test of a"},
		{engine.Trial{Tests: []string{"a:TestA", "TestB"}}, "", "no test of a"},
		{engine.Trial{Tests: testA}, logs("TestB=passed"), "did not run all"},
		{engine.Trial{Tests: testA, Whole: true}, logs(), "did not run all"},
		{engine.Trial{Tests: []string{"a:TestA", "a:TestB"}}, logs("TestA=passed"), "did not run all"},
		{engine.Trial{Tests: testA}, ":", "did not find the folder"},
		{engine.Trial{Trace: true}, ":", "did not find the folder"},
	} {
		r.binary.Will(c.reply)
		_, err := w.Run(t.Context(), c.trial)
		fixture.Refused(t, err, c.want)
	}
}

func TestATraceSeparatesOverlapsAndGoesOnAfterACrash(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	w := r.worker(t)
	dies := logs("begin TestC") + "exit 3"
	run := r.try(t, w, engine.Trial{Trace: true}, []string{
		": >litter; " + logs("begin TestA", "hit 2", "steps 1", "begin TestB", "hit 0", "hit 1", "hit 4", "steps 20", "end TestA passed 50", "steps 2", "end TestB passed 60"),
		"[ ! -e litter ] && " + logs("begin TestA", "hit 0", "hit 3", "steps 4", "end TestA passed 5"), logs("TestB=failed") + "exit 1",
		dies, dies, logs(),
	}, "a: "+firstTrace, "a: trace, "+onlyTestA, "a: trace, -test.run=^TestB$", "b: "+firstTrace, "b: trace, probe,", "b: trace, probe, -test.skip=^TestC$")
	fixture.Expect(t, reaches(run), "a:TestA passed [1 2 3 4 5 100] 5 steps 5ns", "a:TestB passed [1 2 3 100] 22 steps 60ns", "b:TestC failed [] 0 steps 0s")
	fixture.Expect(t, run.Entered, 100)

	run = r.try(t, w, engine.Trial{Trace: true, Tests: []string{"a:TestA", "a:TestB"}}, []string{
		logs("begin TestA", "begin TestB", "hit 0", "end TestA passed 1", "end TestB passed 1"), logs("begin TestA", "hit 0", "end TestA passed 1"), logs("TestB=passed"),
	}, "a: trace, "+onlyTestA+"|^TestB$", "a: trace, "+onlyTestA, "a: trace, -test.run=^TestB$")
	fixture.Expect(t, reaches(run), "a:TestA passed [1] 0 steps 1ns", "a:TestB passed [] 0 steps 1ns")

	// What neither does alone is put down to both.
	both := engine.Trial{Trace: true, Tests: []string{"a:TestA", "a:TestB"}}
	overlap := logs("begin TestA", "begin TestB", "hit 0", "hit 2", "hit 3", "hit 5", "end TestA passed 1", "end TestB passed 1")
	run = r.try(t, w, both, []string{overlap, logs("begin TestA", "hit 0", "hit 2", "end TestA passed 1"), logs("TestB=passed")},
		"a: trace, "+onlyTestA+"|^TestB$", "a: trace, "+onlyTestA, "a: trace, -test.run=^TestB$")
	fixture.Expect(t, reaches(run), "a:TestA passed [1 4 5 101] 0 steps 1ns", "a:TestB passed [5 101] 0 steps 1ns")
	run = r.try(t, w, both, []string{overlap, logs(), logs("TestB=passed")}, "a: trace, "+onlyTestA+"|^TestB$", "a: trace, "+onlyTestA, "a: trace, -test.run=^TestB$")
	fixture.Equal(t, reaches(run)[0], "a:TestA passed [1 4 5 101] 0 steps 1ns")
	r.try(t, w, both, []string{overlap + "exit 3"}, "a: trace, "+onlyTestA+"|^TestB$")
	r.binary.Will(overlap, ":")
	_, err := w.Run(t.Context(), both)
	fixture.Refused(t, err, "did not find the folder")

	r.try(t, w, engine.Trial{Trace: true, Tests: []string{"b:TestC"}, FailFast: true}, []string{dies}, "b: trace, -test.run=^TestC$ -test.failfast")
}

func TestAFilterTooLongForACommandLineRunsAllTests(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "-run=Test", "./a")
	r.try(t, r.worker(t), engine.Trial{Tests: slices.Repeat(testA, longestFilter/4)}, []string{logs("TestA=passed")}, "a: -test.run=Test")
}
