package main

import (
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/runners/jest"
	"github.com/cupel/cupel/plugins/runners/mocha"
	"github.com/cupel/cupel/plugins/runners/node"
	"github.com/cupel/cupel/plugins/runners/vitest"
)

func init() {
	plugins = append(plugins, javascript.Language, node.Runner, vitest.Runner, jest.Runner, mocha.Runner)
}
