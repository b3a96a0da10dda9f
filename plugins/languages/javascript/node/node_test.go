package node

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

func TestTheCommandLosesWhatWatchesMeasuresOrRunsSideBySide(t *testing.T) {
	t.Parallel()
	const oneByOne = "node --test --test-concurrency=1 "
	for given, want := range map[string][3]string{
		"node --test --test-reporter tap -r ./s.js --watch test/": {oneByOne + "-r ./s.js test/", oneByOne + "-r ./s.js a.js", "node --expose-internals -r ./s.js node-server.cjs"},
		"borp -C -c 4 --expose-gc --only": {
			"borp --concurrency=1 --expose-gc --only", oneByOne + "--expose-gc --test-only a.js", "node --expose-internals --expose-gc --test-only node-server.cjs",
		},
		"borp -T -o": {"borp --concurrency=1 -T -o", oneByOne + "--test-only a.js", "node --expose-internals --test-only node-server.cjs"},
	} {
		words := strings.Fields(given)
		for i, launch := range []nodejs.Launch{{}, {Files: []string{"a.js"}}, {Serves: true}} {
			launch.Program, launch.Args = words[0], words[1:]
			args, _ := command(launch)
			testcheck.Equal(t, strings.Join(args, " "), want[i])
		}
	}
}

func TestTheHookIsPreloadedFirst(t *testing.T) {
	t.Parallel()
	env := hook(nodejs.Launch{Step: nodejs.Step{Env: []string{"NODE_OPTIONS=--own"}}})
	testcheck.Equal(t, env, []string{"CUPEL_NODE_OPTIONS=--own", `NODE_OPTIONS=--require "node-hook.cjs" --own`})
}
