package main

import (
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/runners/pytest"
)

func init() { plugins = append(plugins, python.Language, pytest.Runner) }
