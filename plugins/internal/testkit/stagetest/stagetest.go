// Package stagetest gives the tests of reports the real stages. It is apart from
// reporttest, which the stages' own tests import.
package stagetest

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/prove"
)

// All are the built-in stages.
var All = []*engine.Stage{mutation.Stage, prove.Stage, fuzz.Stage(), property.Stage()}

// With returns some plugins after All, for a reporttest.Case.
func With(more ...engine.Plugin) (plugins []engine.Plugin) {
	for _, stage := range All {
		plugins = append(plugins, stage)
	}
	return append(plugins, more...)
}
