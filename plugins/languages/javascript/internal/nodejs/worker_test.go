package nodejs_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
)

// traced returns a worker of node:test, and its first trial. The project's lib.js tells whether a mutant is on.
func traced(t *testing.T, script, files string) (engine.Worker, *engine.TestRun) {
	testcheck.Slow(t)
	t.Parallel()
	return startTraced(t, node.Runner, scripted(t, script, files+"\n-- lib.js --\n"))
}

func startTraced(t *testing.T, runner *engine.Runner, suite engine.Suite) (engine.Worker, *engine.TestRun) {
	suite.Mutating = true
	weaving := &engine.Weaving{Files: map[string][]byte{"lib.js": []byte("exports.on = (number) => __cupel(number)")}}
	fast, err := runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: weaving})
	testcheck.Must(t, err)
	worker, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, worker.Close()) })
	run, err := worker.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	return worker, run
}

// expectTrial runs the test "a.js > x" with a mutant on, and returns the worker's note.
func expectTrial(t *testing.T, worker engine.Worker, mutant int, wantKilled bool) string {
	t.Helper()
	run, err := worker.Run(t.Context(), engine.Trial{Mutant: mutant, Tests: []string{"a.js > x"}})
	testcheck.Must(t, err)
	if _, failure := run.FirstFailure(); (failure != nil) != wantKilled {
		t.Errorf("mutant %d gives %q", mutant, fixture.Outcomes(run))
	}
	return run.Note
}

const testFile = "-- a.js --\nconst test = require('node:test'), assert = require('node:assert'), { on } = require('./lib.js');\n"

func TestAMutantThatAPreloadRunsIsOnFromTheStart(t *testing.T) {
	worker, _ := traced(t, "node --import ./preload.mjs --test a.js", testFile+`test('x', () => { on(1); on(2); assert.ok(!globalThis.preloaded); });
-- preload.mjs --
import lib from './lib.js';
globalThis.preloaded = lib.on(1);`)
	for _, mutant := range []int{2, 1, 2} {
		fixture.Equal(t, expectTrial(t, worker, mutant, mutant == 1), "")
	}
}

func TestAFileThatFailsInAUsedServerGetsNewProcesses(t *testing.T) {
	// A server does not put back the marks of package perf_hooks.
	worker, _ := traced(t, "node --test a.js", testFile+`test('x', () => { on(1); assert.ok(!on(2) && !performance.getEntriesByName('a').length); performance.mark('a'); });`)
	for _, mutant := range []int{1, 1, 2} {
		if note := expectTrial(t, worker, mutant, mutant == 2); !strings.Contains(note, "such as those of a.js, do not pass in a process that was used before") {
			t.Errorf("the note is %q", note)
		}
	}
}

func TestAServerOutlivesWhatItCanUndoAndNamesWhatItCannot(t *testing.T) {
	for code, want := range map[string]string{
		"assert.equal((await import('./entry.js')).default.n, 1)": "",
		`const http = require('node:http'), server = http.createServer((_, out) => out.end()).listen(0, '127.0.0.1').unref();
		await require('node:events').once(server, 'listening');
		server.on('connection', (socket) => socket.unref());
		for (const _ of [1, 2]) await new Promise((end) => http.get({ host: '127.0.0.1', port: server.address().port }, (got) => got.resume().on('close', end)))`: "",
		"await import('node:process')": "",
		"new (require('node:worker_threads').Worker)('setInterval(() => {}, 99)', { eval: true }).unref()": "",
		"require('node:net').createServer().listen(0, '127.0.0.1').unref()":                                "",
		"Object.freeze(Math)": "Many trials need a new process of node, which is slower, because the tests freeze a global or a built-in.",
	} {
		t.Run(code[:19], func(t *testing.T) {
			worker, _ := traced(t, "node --test a.js", testFile+`test('x', async () => { `+code+`; assert.ok(!on(1)); });
-- entry.js --
module.exports = require('./inner.js');
-- inner.js --
exports.n = 1;`)
			note := ""
			for range 4 {
				note = expectTrial(t, worker, 1, true)
			}
			fixture.Equal(t, note, want)
		})
	}
}

func TestWithoutAServerTrialsGetNewProcesses(t *testing.T) {
	worker, _ := traced(t, "node -r ./refuse.js --test a.js", testFile+`test('x', () => assert.ok(!on(1)));
-- refuse.js --
if (process.env.CUPEL_CHANNEL) process.exit(1);`)
	if note := expectTrial(t, worker, 1, true); !strings.Contains(note, "could not be kept running") {
		t.Errorf("the note is %q", note)
	}
}

func TestAServerIsNotBelievedUnlessTheMutantsCodeRan(t *testing.T) {
	worker, _ := traced(t, "node --test a.js", testFile+`const inServer = Object.keys(require.cache).some((name) => name.endsWith('node-server.cjs'));
test('x', () => assert.ok(inServer || !on(1)));`)
	fixture.Equal(t, expectTrial(t, worker, 1, true), "")
}

func TestATraceCoversTheBuildAndEveryStepOfTheScript(t *testing.T) {
	_, run := traced(t, "node build.js && node --test a.js && node --test a.js", testFile+`on(1); test('x', () => void on(2));
-- build.js --
require('./lib.js').on(3);`)
	fixture.Expect(t, fixture.Outcomes(run), "a.js > x passed", "[2] a.js > x passed")
	fixture.Equal(t, run.Startup, map[string][]int{"a.js": {1, 3}, "[2] a.js": {1, 3}})
}
