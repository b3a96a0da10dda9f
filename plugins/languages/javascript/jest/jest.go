// Package jest runs Jest's tests.
package jest

import (
	"embed"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

//go:embed helpers
var helpers embed.FS

// Runner is the runner "jest".
var Runner = (&nodejs.Framework{Name: "jest", Package: "jest", Oldest: "27.0.0", Helpers: helpers, Command: command}).Runner()

func command(launch nodejs.Launch) (args, env []string) {
	own := nodejs.Without(launch.Args,
		[]string{
			"--coverage", "--collectCoverage", "--collect-coverage", "--watch", "--watchAll", "-u", "--updateSnapshot",
			"-o", "--onlyChanged", "-i", "--runInBand", "--detectOpenHandles", "--forceExit",
		},
		[]string{"-w", "--maxWorkers", "--max-workers", "--changedSince", "--runner", "--cacheDirectory"})
	// What woven code let pass without a type check must not be found by a plain run.
	cache := "jest"
	if launch.Woven {
		cache = "jest-woven"
	}
	// The helper waits for what tests leave open, where Jest would under the project's own flags.
	given, _ := json.Marshal(launch.Args)
	env = []string{"CUPEL_JEST_ARGS=" + string(given)}
	if launch.Serves {
		own = append(own, "--reporters="+launch.Helper("jest-reporter.cjs"))
	}
	return slices.Concat(launch.Node(launch.Executable), own, []string{
		"--runner=" + launch.Helper("jest-runner.cjs"),
		"--cacheDirectory=" + filepath.Join(launch.Suite.Workspace.Cache, cache),
		"--runInBand", "--forceExit", "--coverage=false", "--watchman=false",
	}), env
}
