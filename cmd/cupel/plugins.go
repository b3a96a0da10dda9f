package main

import (
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
)

// plugins are in the order of detection.
var plugins = []engine.Plugin{}

var commands = []func(*app) *cobra.Command{newRunCommand, newReportCommand, newCleanCommand}
