package nodejs_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/jest"
	"github.com/cupel/cupel/plugins/languages/javascript/mocha"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
)

func TestCommandsLoseWhatWatchesMeasuresOrRunsSideBySide(t *testing.T) {
	t.Parallel()
	const (
		hooked   = ` NODE_OPTIONS=--require "node-hook.cjs" --own, and --own for children`
		host     = " node-host.cjs NODE_TEST_CONTEXT=child-v8"
		jestEnd  = " --runInBand --forceExit --coverage=false --watchman=false"
		oneByOne = "node --test --test-concurrency=1 "
	)
	for _, c := range []struct {
		runner                *engine.Runner
		command               string
		all, chosen, warmHost string
	}{
		{node.Runner, "node --test --test-reporter tap -r ./s.js --watch test/", oneByOne + "-r ./s.js test/" + hooked, oneByOne + "-r ./s.js a.js" + hooked, "node --expose-internals -r ./s.js" + host},
		{node.Runner, "borp -C -c 4 --expose-gc --only", "borp --concurrency=1 --expose-gc --only" + hooked, oneByOne + "--expose-gc --test-only a.js" + hooked, "node --expose-internals --expose-gc --test-only" + host},
		{node.Runner, "borp -T -o", "borp --concurrency=1 -T -o" + hooked, oneByOne + "--test-only a.js" + hooked, "node --expose-internals --test-only" + host},
		{mocha.Runner, "mocha --bail", "node --require=mocha-hook.cjs mocha/cli.js --bail", "", "node --expose-internals --require=mocha-hook.cjs mocha/cli.js --bail"},
		{jest.Runner, "node --x node_modules/.bin/jest --coverage -w 2 --ci", "node --x jest/cli.js --ci --runner=jest-runner.cjs --cacheDirectory=jest" + jestEnd, "",
			"node --x --expose-internals jest/cli.js --ci --runner=jest-runner.cjs --cacheDirectory=jest-woven" + jestEnd},
		{vitest.Runner, "vitest watch --ui --coverage --coverage.enabled=true --globals", "node vitest-host.cjs --globals", "", ""},
		{vitest.Runner, "vitest run --changed main src", "node vitest-host.cjs src", "", ""},
		{vitest.Runner, "vitest --changed --globals", "node vitest-host.cjs --globals", "", ""},
		{vitest.Runner, "vitest src --changed", "node vitest-host.cjs src", "", ""},
		{vitest.Runner, "vitest src", "node vitest-host.cjs src", "", ""},
		{vitest.Runner, "vitest", "node vitest-host.cjs", "", ""},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			name := c.runner.Name
			suite := fixture.Parse(t, "-- node_modules/"+name+"/package.json --\n"+`{"name": "`+name+`", "bin": "cli.js"}`).Suite(strings.Fields(c.command)...)
			suite.Environ = append(suite.Environ, "NODE_OPTIONS=--own")
			tool := fixture.StandIn(t, &suite, "node", `note "${0##*/}" "$@" ${NODE_TEST_CONTEXT:+NODE_TEST_CONTEXT=$NODE_TEST_CONTEXT} `+
				`${CUPEL_NODE_OPTIONS:+"NODE_OPTIONS=$NODE_OPTIONS, and $CUPEL_NODE_OPTIONS for children"}; exit 1`)
			fixture.StandIn(t, &suite, "borp", ". '"+tool.Path+"'")
			workspace := suite.Workspace
			helpers := workspace.Scratch + "/node_modules/cupel-" + name
			portable := strings.NewReplacer(helpers+"/", "", helpers+"-woven/", "", workspace.Dir+"/node_modules/", "", workspace.Dir+"/", "", workspace.Cache+"/", "")
			check := func(want string, start func() (*engine.TestRun, error)) {
				if want != "" {
					tool.Will()
					_, err := start()
					testcheck.Must(t, err)
					fixture.Equal(t, portable.Replace(tool.Notes()[0]), want)
				}
			}
			check(c.all, func() (*engine.TestRun, error) { return c.runner.Run(t.Context(), suite, engine.Selection{}) })
			check(c.chosen, func() (*engine.TestRun, error) {
				return c.runner.Run(t.Context(), suite, engine.Selection{Files: []string{"a.js"}})
			})
			check(c.warmHost, func() (*engine.TestRun, error) {
				fast, err := c.runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{}})
				testcheck.Must(t, err)
				worker, err := fast.Start(t.Context(), suite)
				testcheck.Must(t, err)
				defer worker.Close()
				return worker.Run(t.Context(), engine.Trial{Tests: []string{"a.js > x"}})
			})
		})
	}
}
