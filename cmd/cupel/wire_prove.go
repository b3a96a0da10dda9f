package main

import (
	"github.com/cupel/cupel/plugins/prove"
	"github.com/cupel/cupel/plugins/runners/command"
)

func init() {
	plugins = append(plugins, prove.Stage, command.Runner)
	commands = append(commands, newArmCommand, newProveCommand)
}
