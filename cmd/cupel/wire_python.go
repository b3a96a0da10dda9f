package main

import (
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/runners/pytest"
	"github.com/cupel/cupel/plugins/tools/mutmut"
)

func init() { plugins = append(plugins, python.Language, pytest.Runner, mutmut.Tool) }
