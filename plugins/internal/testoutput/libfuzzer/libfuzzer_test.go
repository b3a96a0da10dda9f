package libfuzzer

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// program stands in for one with libFuzzer. A reply can read the last argument as
// $input, and keep a failing input with `save`.
const program = `
note "$@"
for input; do case $input in -exact_artifact_path=*) artifact=${input#*=};; esac; done
save() { printf %s "$1" >"$artifact"; }
reply`

const starts = "echo 'INFO: Seed: 1'; "

// newFuzzer explains a line such as "thrown: KeyError".
func newFuzzer(t *testing.T, archive string) (*Fuzzer, *fixture.Tool) {
	suite := fixture.Parse(t, archive).Suite()
	tool := fixture.StandIn(t, &suite, "target", program)
	return &Fuzzer{
		Job:     fuzz.Job{Suite: suite, Target: Target("fuzz/fuzz_parse.py")[0], Timeout: 1500 * time.Millisecond, Memory: 64 << 20},
		Fuzzing: suite.Process("target", "fuzzing"), Replaying: suite.Process("target", "replaying"),
		Explain: func(output string) *fuzz.Failure {
			if _, thrown, found := strings.Cut(output, "thrown: "); found {
				return &fuzz.Failure{Kind: schema.FindingCrash, Type: strings.TrimSpace(thrown), Message: "thrown", Output: thrown}
			}
			return nil
		},
	}, tool
}

func TestFuzzingGetsTheLimitsSeedsAndDictionary(t *testing.T) {
	t.Parallel()
	f, tool := newFuzzer(t, `
-- fuzz/parse.dict --
-- fuzz/corpus/parse/a --
-- fuzz/corpus/other/a --
-- fuzz/seeds/a --
-- fuzz/seeds/parse/a --
-- fuzz/fuzz_parse_seed_corpus/a --
-- fuzz/parse_seeds --
-- fuzz/parse_corpus/a --
-- fuzz/seed_corpus/a --
`)
	workspace := f.Job.Suite.Workspace
	asked := func(limit time.Duration) string {
		tool.Will(fixture.Print(recorded) + "; save slow")
		round, err := f.Fuzz(t.Context(), "kept", limit)
		testcheck.Must(t, err)
		if round.Runs != 17932 || round.Failure != nil || round.Time <= 0 {
			t.Errorf("got %+v", round)
		}
		return strings.NewReplacer(workspace.Dir+"/fuzz/", "", workspace.Scratch+"/", "").Replace(tool.Notes()[0])
	}
	const rest = " -exact_artifact_path=artifact -report_slow_units=2147483647 kept"
	fixture.Equal(t, asked(9600*time.Millisecond),
		"fuzzing -max_total_time=9 -print_final_stats=1 -dict=parse.dict -timeout=2 -rss_limit_mb=64"+rest+" corpus/parse seeds seed_corpus fuzz_parse_seed_corpus parse_corpus")

	// To libFuzzer, zero is no limit or any seed, and a seed has 31 bits.
	f.Job.Target, f.Job.Memory, f.Job.Args = Target("a.py")[0], 1, []string{"-max_len=9"}
	for seed, want := range map[uint64]string{0: "1", math.MaxInt32 - 2: "2147483646", math.MaxInt32 - 1: "1"} {
		f.Job.Seed = &seed
		fixture.Equal(t, asked(time.Millisecond), "fuzzing -max_total_time=1 -print_final_stats=1 -seed="+want+" -max_len=9 -timeout=2 -rss_limit_mb=1"+rest)
	}
}

func TestARoundEndsInAnInputOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	f, tool := newFuzzer(t, "-- a --\n")
	tool.Will(starts + `printf '#70\tNEW    cov: 4\nthrown: KeyError\n'; save bad; exit 77`)
	round, err := f.Fuzz(t.Context(), "kept", time.Second)
	testcheck.Must(t, err)
	round.Time = 0
	fixture.Equal(t, round, fuzz.Round{
		Runs: 70, StartCoverage: 4, Coverage: 4, Input: []byte("bad"), Failure: &fuzz.Failure{Kind: schema.FindingCrash, Type: "KeyError", Message: "thrown", Output: "KeyError"},
	})

	for reply, want := range map[string]string{
		"true":                              "it did not start fuzzing",
		"echo ImportError; exit 1":          "it did not start fuzzing:\nImportError",
		starts + "exit 3":                   "the fuzzer exited 3 without naming an input:\nINFO: Seed: 1",
		starts + `printf '#2\tINITED ft\n'`: "no code is instrumented, so the fuzzer had nothing to guide it",
	} {
		tool.Will(reply)
		if round, err := f.Fuzz(t.Context(), "kept", time.Second); err == nil || err.Error() != want || !strings.HasPrefix(reply, starts) && round.Time != 0 {
			t.Errorf("%s: got %+v, %v", reply, round, err)
		}
	}
	for _, exit := range []string{"0", "3"} {
		tool.Will(starts + `printf '#12\tpulse ft\n'; exit ` + exit)
		if round, err := f.Fuzz(t.Context(), "kept", time.Second); err == nil || round.Runs != 12 {
			t.Errorf("with an error, the round must keep what is known: %+v, %v", round, err)
		}
	}
	fixture.Refused(t, attempt{Result: process.Result{TimedOut: true}}.problem(), "did not stop when its time was over")

	f.Fuzzing.Args[0], f.Replaying.Args[0] = "./absent", "./absent"
	_, err = f.Fuzz(t.Context(), "kept", time.Second)
	fixture.Refused(t, err, "absent")
	_, err = f.Replay(t.Context(), nil)
	fixture.Refused(t, err, "absent")
	_, err = f.Minimize(t.Context(), []byte("ab"), fuzz.Failure{})
	fixture.Refused(t, err, "absent")
}

func TestAReplaySaysHowAnInputFails(t *testing.T) {
	t.Parallel()
	f, tool := newFuzzer(t, "-- a --\n")
	const running = starts + `echo "thrown: while loading"; echo "Running: $input"; `
	for reply, want := range map[string]*fuzz.Failure{
		"true":                 nil,
		`cat "$input"; exit 3`: {Kind: schema.FindingCrash, Message: "the process ended with exit code 3", Output: "bad"},
		"echo '==9== ERROR: libFuzzer: fuzz target exited'; echo 'SUMMARY: libFuzzer: x'; exit 77": {Kind: schema.FindingCrash, Message: "fuzz target exited"},
		"echo thrown: stack; exit 70": {Kind: schema.FindingTimeout, Type: "stack", Output: "stack"},
		"echo full; exit 71":          {Kind: schema.FindingMemory, Output: "full"},
	} {
		tool.Will(running + reply)
		got, err := f.Replay(t.Context(), []byte("bad"))
		testcheck.Must(t, err)
		fixture.Equal(t, got, want)
	}
	fixture.Equal(t, f.failure(attempt{Result: process.Result{TimedOut: true}}).Kind, schema.FindingTimeout)
	_, err := f.Replay(t.Context(), nil)
	fixture.Refused(t, err, "it did not start fuzzing")
}

func TestMinimizingKeepsToTheSameBug(t *testing.T) {
	t.Parallel()
	f, tool := newFuzzer(t, "-- a --\n")
	const shortestFirst = `for file in $(ls -Sr "$input"); do read -r text <"$input/$file"
		case $text in *a*c*) bug=Same;; b) bug=Other;; *) continue;; esac; save "$text"; echo thrown: $bug; exit 77; done`
	minimized := func(input string, replies ...string) string {
		tool.Will(replies...)
		got, err := f.Minimize(t.Context(), []byte(input), fuzz.Failure{Kind: schema.FindingCrash, Type: "Same"})
		testcheck.Must(t, err)
		fixture.Equal(t, len(tool.Notes()), len(replies))
		return string(got)
	}
	fixture.Equal(t, minimized("xabcx", slices.Repeat([]string{shortestFirst}, 4)...), "ac")
	if asked := tool.Notes()[0]; !strings.HasPrefix(asked, "replaying -runs=0 -prefer_small=1 ") {
		t.Errorf("it was asked for %s", asked)
	}
	left, _ := filepath.Glob(filepath.Join(f.Job.Suite.Workspace.Scratch, "*"))
	fixture.Expect(t, left)
	fixture.Equal(t, minimized("a"), "a")
	fixture.Equal(t, minimized("abc", "save none; echo thrown: Same; exit 77"), "abc")
	fixture.Equal(t, minimized("abc", "save a; echo thrown: Same"), "abc")
}

func TestCutsAreShorterAndFitOnTheDisk(t *testing.T) {
	t.Parallel()
	fixture.Expect(t, cuts([]byte("abc")), "a", "ab", "ac", "b", "bc", "c")
	distinct := make([]byte, grid*grid)
	for i := range distinct {
		distinct[i] = byte(i)
	}
	if half := string(distinct[len(distinct)/2:]); !slices.Contains(cuts(distinct), half) || !slices.Contains(cuts(distinct), half[:grid]) {
		t.Error("a stretch of the grid is missing")
	}
	singles := slices.DeleteFunc(cuts(distinct), func(cut string) bool { return len(cut) != len(distinct)-1 })
	fixture.Equal(t, len(singles), len(distinct))

	// Equal bytes give one cut for each length.
	for size, pieces := range map[int]int{1 << 10: grid, candidateBytes / 64: 8, candidateBytes/4 + 2: 2} {
		fixture.Equal(t, len(cuts(make([]byte, size))), pieces-1)
	}
}

func TestATargetRunsInItsNearestProject(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- setup.py --\n-- api/setup.py --\n-- api/lib/setup.py --\n").Suite()
	for _, c := range [][3]string{{".", "api/lib/fuzz/a.py", "api/lib"}, {"web", "fuzz/a.py", "web"}, {"api/lib/sub", "api/lib/sub/fuzz/a.py", "api/lib/sub"}} {
		suite.Dir = c[0]
		fixture.Equal(t, Home(fuzz.Job{Suite: suite, Target: Target(c[1])[0]}, "absent", "setup.py"), c[2])
	}
	fixture.Equal(t, Target("fuzz/fuzz_a.py"), []fuzz.Target{{ID: "fuzz/fuzz_a.py", Name: "fuzz/fuzz_a.py", File: "fuzz/fuzz_a.py", SeedFolder: "fuzz/corpus/fuzz_a"}})
}
