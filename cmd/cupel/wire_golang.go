package main

import (
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/runners/gotest"
)

func init() { plugins = append(plugins, golang.Language, gotest.Runner) }
