package main

import (
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/runners/phpunit"
	"github.com/cupel/cupel/plugins/tools/infection"
)

func init() {
	plugins = append(plugins, php.Language, phpunit.Runner, infection.Tool)
	commands = append(commands, newMutatorsCommand)
}
