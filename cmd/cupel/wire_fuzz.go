package main

import (
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/tools/atheris"
	"github.com/cupel/cupel/plugins/tools/fastcheck"
	"github.com/cupel/cupel/plugins/tools/gofuzz"
	"github.com/cupel/cupel/plugins/tools/hypothesis"
	"github.com/cupel/cupel/plugins/tools/jazzer"
	"github.com/cupel/cupel/plugins/tools/rapid"
)

var fuzzers = []*fuzz.Engine{gofuzz.Engine, atheris.Engine, jazzer.Engine}

func init() {
	plugins = append(plugins, fuzz.Stage(fuzzers...), property.Stage(hypothesis.Engine, rapid.Engine, fastcheck.Engine))
	commands = append(commands, newReplayCommand)
}
