// Package mocha runs Mocha's tests.
package mocha

import (
	"embed"

	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

//go:embed helpers
var helpers embed.FS

// Runner is the runner "mocha".
var Runner = (&nodejs.Framework{
	Name:       "mocha",
	Package:    "mocha",
	Oldest:     "8.2.0",
	Helpers:    helpers,
	OneProcess: true,
	Command: func(launch nodejs.Launch) (args, env []string) {
		return append(launch.Node("--require="+launch.Helper("mocha-hook.cjs"), launch.Executable), launch.Args...), nil
	},
}).Runner()
