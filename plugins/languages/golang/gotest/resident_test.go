package gotest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// exits leaves the output open in a child, so that the worker's own signal can't overtake the exit.
const exits = "sleep 600 & exit "

func TestABinaryStaysForAsLongAsItAnswers(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	r.plan.Resident = map[string]bool{"a": true}
	w := r.worker(t)
	type list = []string
	trial, passes := engine.Trial{Tests: testA, FailFast: true}, logs("TestA=passed")
	const request, failed = `"" "^TestA$" true`, `a:TestA failed assertion "no"`
	fails := logs("TestA=failed") + fixture.Print("--- FAIL: TestA (0s)", "    x.go:1: no")
	fixture.Expect(t, fixture.Outcomes(r.try(t, w, trial, list{fails + "; code=1"}, "a: resident", request)), failed)
	fixture.Expect(t, fixture.Outcomes(r.try(t, w, trial, list{passes}, request)), "a:TestA passed")
	r.try(t, w, engine.Trial{Tests: testA, Fresh: true}, list{passes}, "a: "+onlyTestA)
	r.try(t, w, engine.Trial{Tests: testA, Trace: true}, list{passes}, "a: trace, "+onlyTestA)
	// A signal may be the worker's own, so a new process has to tell.
	r.try(t, w, trial, list{"kill -9 $$", passes}, request, "a: "+onlyTestA+" -test.failfast")
	// One whose state has changed gives its verdict by its exit.
	fixture.Expect(t, fixture.Outcomes(r.try(t, w, trial, list{fails + "; " + exits + "1"}, "a: resident", request)), failed)
	r.try(t, w, trial, list{passes}, "a: resident", request)

	r.binary.Will("sleep 600", "sleep 600")
	for _, fresh := range []bool{false, true} {
		run, err := w.Run(t.Context(), engine.Trial{Tests: testA, Fresh: fresh, Timeout: time.Millisecond})
		testcheck.Must(t, err)
		fixture.Equal(t, run.Failure.Kind, engine.Clock)
	}
}

func TestSomeFlagsNeedAProcessForEachTrial(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{"-race": "", "-cpu=2 -short -skip=Slow -args -db": " -test.skip=Slow -test.cpu=2 -test.short -db", "-exec=env": ""} {
		r := newRig(t, twoModules, strings.Fields("go test ./a "+flags)...)
		r.plan.Resident = map[string]bool{"a": true}
		r.try(t, r.worker(t), engine.Trial{Tests: testA}, []string{logs("TestA=passed")}, "a: "+onlyTestA+want)
	}
}

func TestABinaryThatNeverStaysIsNoLongerAskedTo(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	r.plan.Resident = map[string]bool{"a": true}
	w, passes := r.worker(t), logs("TestA=passed")
	// The one trial that it stays for earns it four more starts.
	const starts = trialStarts + 4
	r.binary.Will(append([]string{passes}, slices.Repeat([]string{passes + exits + "0"}, starts+1)...)...)
	for i := range starts + 2 {
		run, err := w.Run(t.Context(), engine.Trial{Tests: testA})
		testcheck.Must(t, err)
		fixture.Equal(t, run.Note != "", i == starts+1)
	}
	notes := r.binary.Notes()
	fixture.Equal(t, strings.Count(strings.Join(notes, "\n"), "resident"), starts)
	fixture.Equal(t, notes[len(notes)-1], "a: "+onlyTestA)
}

func TestOnlySoManyBinariesWait(t *testing.T) {
	t.Parallel()
	archive, resident := "-- go.mod --\nmodule m\n", map[string]bool{}
	for i := range maxResidents + 1 {
		archive += fmt.Sprintf("-- p%d/a_test.go --\npackage a\nfunc TestA(t *testing.T) {}\n", i)
		resident[fmt.Sprint("p", i)] = true
	}
	r := newRig(t, archive)
	r.plan.Resident = resident
	w := r.worker(t)
	try := func(folder int, starts bool) {
		asked := []string{fmt.Sprintf("p%d: resident", folder), `"" "^TestA$" false`}
		if !starts {
			asked = asked[1:]
		}
		r.try(t, w, engine.Trial{Tests: []string{fmt.Sprintf("p%d:TestA", folder)}}, []string{logs("TestA=passed")}, asked...)
	}
	for folder := range maxResidents {
		try(folder, true)
	}
	try(0, false)
	try(maxResidents, true)
	try(0, true)
	try(1, true)
	try(maxResidents, false)
}

func TestStateThatCannotBeHashedIsNotProbed(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a", "./b")
	r.plan.Unwatched = map[string]bool{"a": true}
	const unprobed = "trace, stack 2097152,"
	r.try(t, r.worker(t), engine.Trial{Trace: true}, []string{logs(), logs()}, "a: "+unprobed, "b: "+firstTrace)
	r = newRig(t, twoModules, "go", "test", "./a", "./b")
	r.try(t, start(t, r.prepare(t, "-race", r.builds(r.suite)), r.suite), engine.Trial{Trace: true}, []string{logs(), logs()}, "a: "+unprobed, "b: "+unprobed)
}
