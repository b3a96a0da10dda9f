package gofuzz

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const project = `
-- go.mod --
module m
-- a/testdata/fuzz/FuzzA/own --
own seed
-- a/a_test.go --
package a
func FuzzA(f *testing.F) {
	f.Skip(other)
	faker.Fuzz(&value)
	f.Fuzz(func(t *testing.T) { f := faker; f.Fuzz(&value) })
}
func helper(f *Faker) { f.Fuzz(&value); plain(f) }
func wrong(other, f *testing.F) { f.Fuzz(); _ = func(f int) {}; f.Fuzz(named) }
`

// A rig is the target FuzzA, with stand-ins for the go command and the test binary.
type rig struct {
	job              fuzz.Job
	compiler, binary *fixture.Tool
}

func newRig(t *testing.T, command ...string) *rig {
	suite := fixture.Parse(t, project).Suite(command...)
	suite.Environ = append(suite.Environ, "GODEBUG=", "GOWORK=/elsewhere/go.work")
	r := &rig{compiler: fixture.Go(t, &suite), binary: fixture.StandIn(t, &suite, "binary", `shift 2; note "$@"; reply`)}
	r.job = fuzz.Job{Suite: suite, Timeout: time.Hour, Target: find(suite.Test, "a/a_test.go", []byte("package a\nfunc FuzzA(f *testing.F) {}"))[0]}
	return r
}

func (r *rig) build(t *testing.T) fuzz.Fuzzer {
	r.compiler.Will(`while [ "$1" != -o ]; do shift; done; mkdir -p "${2%/*}"; ln -sf '` + r.binary.Path + `' "$2"`)
	fuzzer, err := Engine.Build(t.Context(), r.job)
	testcheck.Must(t, err)
	return fuzzer
}

// seeds returns the names of the target's seeds in the workspace.
func (r *rig) seeds() []string {
	entries, _ := os.ReadDir(filepath.Join(r.job.Suite.Path(), r.job.Target.SeedFolder))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

var (
	fuzzed = fixture.Print(
		"fuzz: elapsed: 0s, gathering baseline coverage: 0/3 completed",
		"2026-01-02 15:04:05.9 DEBUG finished processing input corpus, entries: 3, initial coverage bits: 4",
		"2026-01-02 15:04:05.9 DEBUG new interesting input, id: a, parent: b, gen: 1, new bits: 5, total bits: 9, size: 1",
		"fuzz: elapsed: 3s, execs: 12 (4/sec), new interesting: 1 (total: 4)") + "\n"
	fails  = fixture.Print("--- FAIL: FuzzA (0.25s)", "    a_test.go:5: bad") + "; exit 1"
	writes = "printf found >testdata/fuzz/FuzzA/836e; echo '    Failing input written to testdata/fuzz/FuzzA/836e'; "
)

const (
	hangs    = `printf stuck >"$CUPEL_FUZZ_RECORD"`
	replays  = "echo '=== RUN   FuzzA/cupel-replay'; "
	fuzzing  = "-test.run=^$ -test.fuzz=^FuzzA$ -test.parallel=1 -test.fuzzcachedir=/kept -test.fuzztime="
	replayed = "-test.v -test.run=^FuzzA$/^cupel-replay$ -test.timeout=40s"
)

func TestATargetIsWatchedAndBuiltWithTheSuitesFlags(t *testing.T) {
	t.Parallel()
	r := newRig(t, "go", "test", "-tags=db", "-args", "-db")
	r.job.Args = []string{"-parallel=2", "-own"}
	r.binary.Will(fuzzed + `note "${PWD##*/} $GODEBUG $CUPEL_FUZZ_TIMEOUT $GOWORK"`)
	round, err := r.build(t).Fuzz(t.Context(), "/kept/FuzzA", time.Minute)
	testcheck.Must(t, err)
	if round.Runs != 12 || round.StartCoverage != 4 || round.Coverage != 9 || round.Time <= 0 || round.Failure != nil {
		t.Errorf("got %+v", round)
	}
	fixture.Expect(t, r.binary.Notes(), "-db "+fuzzing+"1m0s -test.fuzzminimizetime=20x -test.parallel=2 -own", "a fuzzdebug=1 10s off")
	fixture.Expect(t, r.compiler.Notes(), "test -tags=db -c -vet=off -trimpath=false -fuzz=. -o "+r.job.Suite.Workspace.Cache+"/fuzz/a/fuzz.test.exe .")
	source, _ := os.ReadFile(filepath.Join(r.job.Suite.Path(), "a/a_test.go"))
	if text := string(source); strings.Count(text, "Wrap(") != 2 || !strings.Contains(text, "Wrap(func(t") || !strings.Contains(text, "Wrap(named)") {
		t.Errorf("the source became\n%s", text)
	}
}

func TestATargetThatDoesNotBuildSaysWhy(t *testing.T) {
	t.Parallel()
	r := newRig(t, "make", "test")
	r.compiler.Will("echo undefined: x; false")
	_, err := Engine.Build(t.Context(), r.job)
	fixture.Refused(t, err, "it does not build:\nundefined: x")
	for script, want := range map[string]string{"true": "go list found no package", "echo bad go.mod; false": "bad go.mod"} {
		fixture.StandIn(t, &r.job.Suite, "go", script)
		_, err = Engine.Build(t.Context(), r.job)
		fixture.Refused(t, err, want)
	}
	r.job.Suite = fixture.Parse(t, "-- a/a_test.go --\n").Suite()
	_, err = Engine.Build(t.Context(), r.job)
	fixture.Refused(t, err, "no go.mod")
}

func TestARoundEndsInAnInputOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	fuzzer := r.build(t)
	type list = []string
	const seedFails, began = "echo 'failure while testing seed corpus entry: FuzzA/", "echo 'fuzz: elapsed: 0s, gathering baseline coverage: 1/3 completed'"
	for _, c := range []struct {
		why     string
		replies list
		// second is what the binary is asked after the fuzzing.
		second, input, problem string
		runs                   int64
	}{
		{why: "a new input fails", replies: list{fuzzed + `printf 77 >"$CUPEL_FUZZ_RECORD.runs"; ` + writes + fails}, input: "found", runs: 77},
		{why: "a seed's file fails", replies: list{seedFails + "own'; " + fails}, input: "own seed\n"},
		{why: "a seed of f.Add fails", replies: list{seedFails + "seed#0'; " + fails, `[ "$CUPEL_FUZZ_RECORD_ALWAYS" ] && ` + hangs},
			second: "-test.run=^FuzzA$/^seed#0$ -test.timeout=10s", input: "stuck"},
		{why: "nothing fails", replies: list{fuzzed + `: >"$CUPEL_FUZZ_RECORD"`}, runs: 12},
		{why: "a seed is lost", replies: list{seedFails + "seed#0'; " + fails, ":"}, second: "-test.run=^FuzzA$/^seed#0$ -test.timeout=10s", problem: "an input failed, and is lost"},
		{why: "the last input hangs", replies: list{hangs, replays + fails}, second: replayed, input: "stuck"},
		{why: "it was only slow", replies: list{fuzzed + hangs, replays}, second: replayed, runs: 12},
		{why: "it can't be replayed", replies: list{fuzzed + hangs, ":"}, second: replayed, problem: "the target did not run the input", runs: 12},
		{why: "the time ends as a failure", replies: list{fuzzed + fixture.Print("--- FAIL: FuzzA (1s)", "    context deadline exceeded") + "; exit 1"}, runs: 12},
		{why: "the time ends within the corpus", replies: list{began + "; echo PASS", fuzzed}, second: fuzzing + "4x -test.fuzzminimizetime=20x", runs: 12},
		{why: "and then nothing runs", replies: list{began + "; echo PASS", ":"}, second: fuzzing + "4x -test.fuzzminimizetime=20x", problem: "it ran no input"},
		{why: "it dies", replies: list{fuzzed + "exit 2"}, problem: "without naming an input", runs: 12},
		{why: "its input is lost", replies: list{fuzzed + "echo '    Failing input written to testdata/fuzz/FuzzA/gone'"}, problem: "is lost", runs: 12},
		{why: "the target skips", replies: list{"echo skipped"}, problem: "it ran no input\nskipped"},
		{why: "its setup fails", replies: list{began + "; " + fails}, problem: "without naming an input:\n    a_test.go:5: bad"},
	} {
		t.Run(c.why, func(t *testing.T) {
			r.binary.Will(c.replies...)
			round, err := fuzzer.Fuzz(t.Context(), "/kept/FuzzA", time.Second)
			if c.problem != "" {
				fixture.Refused(t, err, c.problem)
			} else {
				testcheck.Must(t, err)
			}
			input := ""
			if round.Failure != nil {
				input = string(round.Input)
				fixture.Equal(t, round.Failure.Message, "bad")
			}
			fixture.Expect(t, list{input, strings.Join(r.binary.Notes()[1:], "")}, c.input, c.second)
			fixture.Equal(t, round.Runs, c.runs)
			fixture.Expect(t, r.seeds(), "own")
		})
	}
}

func TestAnInputIsReplayedAndMinimizedWithoutStaying(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	fuzzer := r.build(t)
	r.binary.Will("echo '    a_test.go:1: before'; " + replays + "cat testdata/fuzz/FuzzA/cupel-replay; exit 1")
	failure, err := fuzzer.Replay(t.Context(), []byte("given"))
	testcheck.Must(t, err)
	fixture.Equal(t, failure.Output, "given")

	corpus := filepath.Join(r.job.Suite.Workspace.Scratch, "minimize")
	minimizes := "[ -s '" + corpus + "/FuzzA/cupel-replay' ] && echo 'fuzz: minimizing 110-byte failing input file'; "
	for reply, want := range map[string]string{minimizes + writes: "found", minimizes: "", "echo '    Failing input written to testdata/fuzz/FuzzA/own'": ""} {
		r.binary.Will(reply)
		got, err := fuzzer.Minimize(t.Context(), []byte("given"), *failure)
		testcheck.Must(t, err)
		fixture.Equal(t, string(got), want)
		fixture.Expect(t, r.binary.Notes(), strings.Replace(fuzzing, "/kept", corpus, 1)+"20s -test.fuzzminimizetime=10s")
		fixture.Expect(t, r.seeds(), "own")
		left, _ := filepath.Glob(filepath.Join(corpus, "*"))
		fixture.Expect(t, left)
	}
}

func TestAnInterruptionIsNoResult(t *testing.T) {
	t.Parallel()
	fuzzer := newRig(t).build(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, fuzzErr := fuzzer.Fuzz(ctx, "/kept/FuzzA", time.Second)
	_, replayErr := fuzzer.Replay(ctx, nil)
	_, minimizeErr := fuzzer.Minimize(ctx, nil, fuzz.Failure{})
	for _, err := range []error{fuzzErr, replayErr, minimizeErr} {
		fixture.Refused(t, err, context.Canceled.Error())
	}
}
