package nodejs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/jest"
	"github.com/cupel/cupel/plugins/languages/javascript/mocha"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
)

// Mutant 1 makes the test wait for ever, and any other fails it with the ID of its process.
const showsItsProcess = `const { on } = require('../lib.js');
it('x', () => {
  if (on(1)) return new Promise(() => {});
  if (on(2) | on(3)) throw new Error('in ' + process.pid);
});`

func TestTheOldestAndNewestVersionsTakeSeveralTrialsInOneProcess(t *testing.T) {
	t.Parallel()
	for runner, flags := range map[*engine.Runner]string{mocha.Runner: "--timeout 600000", jest.Runner: "--testTimeout 600000", vitest.Runner: "--globals"} {
		for _, set := range []string{"oldest", "newest"} {
			t.Run(runner.Name+"/"+set, func(t *testing.T) {
				testcheck.Slow(t)
				t.Parallel()
				suite := scripted(t, runner.Name+" "+flags, "-- lib.js --\n-- test/a.test.js --\n"+showsItsProcess)
				suite.Environ = append(suite.Environ, "PATH="+pathWith(t, set))
				worker, run := startTraced(t, runner, suite)
				fixture.Expect(t, fixture.Outcomes(run), "test/a.test.js > x passed")
				failure := func(mutant int) *engine.Failure {
					run, err := worker.Run(t.Context(), engine.Trial{Mutant: mutant, Tests: []string{"test/a.test.js > x"}, FailFast: true, Timeout: 30 * time.Second})
					testcheck.Must(t, err)
					fixture.Equal(t, run.Note, "")
					_, failure := run.FirstFailure()
					return failure
				}
				first := failure(2)
				if first == nil || !strings.HasPrefix(first.Message, "in ") {
					t.Fatalf("the mutant gives %+v", first)
				}
				fixture.Equal(t, failure(3).Message, first.Message)
				if runner != vitest.Runner {
					if stalled := failure(1); stalled.Kind != engine.Clock || !strings.Contains(stalled.Message, "600000") {
						t.Errorf("the test that waits gives %+v", stalled)
					}
				}
			})
		}
	}
}
