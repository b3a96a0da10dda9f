package nodejs_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/javascript/jest"
	"github.com/cupel/cupel/plugins/languages/javascript/mocha"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	for runner, command := range map[*engine.Runner]string{
		node.Runner:   "node --test test/node.test.js",
		mocha.Runner:  "mocha test/mocha.test.js",
		jest.Runner:   "jest test/jest.test.js",
		vitest.Runner: "vitest run test/vitest.test.mjs",
	} {
		t.Run(runner.Name, func(t *testing.T) {
			testcheck.Slow(t)
			subject := conformance.Subject{Language: javascript.Language, Runner: runner, Fixture: "testdata/hazards.txtar", Command: strings.Fields(command)}
			if runner != node.Runner {
				subject.Env = map[string]string{"PATH": pathWith(t, runner.Name)}
			}
			conformance.Check(t, subject)
		})
	}
}
