// Package node runs the tests of Node's own node:test.
package node

import (
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

//go:embed helpers
var helpers embed.FS

// Runner is the runner "node".
var Runner = (&nodejs.Framework{
	Name:    "node",
	Default: nodejs.Step{Program: "node", Args: []string{"--test"}},
	Helpers: helpers,
	Command: command,
}).Runner()

func command(launch nodejs.Launch) (args, env []string) {
	program, flags, files := launch.Program, []string(nil), []string(nil)
	if program == "borp" {
		if !launch.Serves && len(launch.Files) == 0 {
			return append([]string{program, "--concurrency=1"}, withoutBorpExtras(launch.Args)...), hook(launch)
		}
		program, flags = "node", borpFlags(launch.Args)
	} else {
		flags, files = nodejs.SplitNodeArgs(launch.Args)
		flags = withoutNodeExtras(flags)
	}

	if launch.Serves {
		return slices.Concat([]string{program, "--expose-internals"}, flags, []string{launch.Helper("node-server.cjs")}),
			[]string{"NODE_TEST_CONTEXT=child-v8"}
	}
	if len(launch.Files) > 0 {
		files = launch.Files
	}
	// One file at a time, so that what a child process reaches is known to be that file's.
	return slices.Concat([]string{program, "--test", "--test-concurrency=1"}, flags, files), hook(launch)
}

// hook preloads the helper before any preload of the project's, however the
// test files' processes are started.
func hook(launch nodejs.Launch) []string {
	own := process.Getenv(slices.Concat(launch.Suite.Environ, launch.Env), "NODE_OPTIONS")
	return []string{"CUPEL_NODE_OPTIONS=" + own, "NODE_OPTIONS=--require " + strconv.QuoteToGraphic(launch.Helper("node-hook.cjs")) + " " + own}
}

func withoutNodeExtras(flags []string) []string {
	return nodejs.Without(flags,
		[]string{"--test", "--watch", "--experimental-test-coverage", "--test-update-snapshots", "--test-randomize", "--test-random-seed"},
		[]string{
			"--test-reporter", "--test-reporter-destination", "--test-concurrency", "--test-isolation", "--experimental-test-isolation",
			"--test-rerun-failures", "--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions",
			"--test-coverage-include", "--test-coverage-exclude",
		})
}

func withoutBorpExtras(args []string) []string {
	return nodejs.Without(args,
		[]string{"-C", "--coverage", "--check-coverage", "-w", "--watch"},
		[]string{"-c", "--concurrency", "-r", "--reporter", "-X", "--coverage-exclude", "--lines", "--branches", "--functions", "--statements"})
}

// borpFlags returns the flags that borp would give to Node.
func borpFlags(args []string) []string {
	var flags []string
	for _, arg := range args {
		if arg == "--expose-gc" {
			flags = append(flags, arg)
		} else if strings.TrimLeft(arg, "-") == "only" || arg == "-o" {
			flags = append(flags, "--test-only")
		}
	}
	return flags
}
