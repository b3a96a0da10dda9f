package main

import (
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/runners/phpunit"
)

func init() {
	plugins = append(plugins, php.Language, phpunit.Runner)
}
