package phpunit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/php"
)

// The mutants of testdata/starts.txtar are numbered in the order of the numbers that they change.
const (
	inBootstrap = iota + 1
	earlyConstant
	inEarly
	inProvider
	lateConstant
	inLate
)

// startWorker returns a worker, and its first trace.
func startWorker(t *testing.T, env ...string) (*warmWorker, *engine.TestRun) {
	suite := fixture.Load(t, "testdata/starts.txtar").Suite("phpunit", "tests")
	suite.Environ = append(append(suite.Environ, env...), "TMPDIR="+suite.Workspace.Temp)
	mutator := engine.Mutator{Name: "own", Language: "php"}
	for number := inBootstrap; number <= inLate; number++ {
		mutator.Rules = append(mutator.Rules, engine.Rule{Match: fmt.Sprint(11 * number), Replace: "0"})
	}
	found, err := php.Language.Find(t.Context(), engine.Search{Suite: suite, Files: list{"src/early.php", "src/late.php"}, Mutators: []engine.Mutator{mutator}})
	testcheck.Must(t, err)
	weaving, err := found.Weave(t.Context(), []int{inBootstrap, earlyConstant, inEarly, inProvider, lateConstant, inLate})
	testcheck.Must(t, err)
	fast, err := Runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Mutants: found.Mutants, Weaving: weaving})
	testcheck.Must(t, err)
	started, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	trace, err := started.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	return started.(*warmWorker), trace
}

// kill checks where a mutant's trial starts, and that the test sees the mutant. It returns the worker's note.
func kill(t *testing.T, w *warmWorker, mutant int, from worker.StartPoint) string {
	t.Helper()
	trial := engine.Trial{Mutant: mutant}
	server, err := w.serverFor(t.Context(), trial)
	testcheck.Must(t, err)
	run, err := w.Run(t.Context(), trial)
	testcheck.Must(t, err)
	if failed, _ := run.FirstFailure(); failed == nil || failed.Failure.Kind != engine.Assertion || server.Point() != from {
		t.Errorf("mutant %d started at %d, want %d, and gave %q:\n%s", mutant, server.Point(), from, fixture.Outcomes(run), run.Output)
	}
	return run.Note
}

func TestATrialStartsFromTheLatestForkThatCanRunItsMutant(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	w, trace := startWorker(t)
	fixture.Equal(t, trace.Startup[group][:3], []int{inBootstrap, earlyConstant, inProvider})
	fixture.Equal(t, fmt.Sprint(trace.Tests[0].File, ":", trace.Tests[0].Line), "tests/StartsTest.php:4")
	for mutant, from := range map[int]worker.StartPoint{
		inBootstrap: worker.Started, earlyConstant: worker.Started, inProvider: worker.Started,
		inEarly: worker.Loaded, lateConstant: worker.Loaded, inLate: worker.Loaded,
	} {
		fixture.Equal(t, kill(t, w, mutant, from), "")
	}

	again, err := w.Run(t.Context(), engine.Trial{Trace: true, Tests: list{trace.Tests[0].ID}})
	testcheck.Must(t, err)
	fixture.Equal(t, again.Tests[0].Reached, trace.Tests[0].Reached)
	if changed, err := w.Workspace.Reset(); changed || err != nil {
		t.Errorf("the trials left the files changed: %v", err)
	}
}

func TestAWorkerSaysWhyItStartsEarlier(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	for env, want := range map[string]struct {
		from worker.StartPoint
		note string
	}{
		"LITTER=project":            {worker.Started, "Loading the tests writes a file"},
		"LITTER=temporary":          {worker.Started, "Loading the tests writes a file"},
		"PHP_INI_SCAN_DIR=:no-fork": {worker.NewProcess, "Forks need PHP's pcntl and posix extensions."},
	} {
		t.Run(env, func(t *testing.T) {
			t.Parallel()
			w, _ := startWorker(t, env)
			if note := kill(t, w, inLate, want.from); !strings.Contains(note, want.note) {
				t.Errorf("the note is %q", note)
			}
		})
	}
}
