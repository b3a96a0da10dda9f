package main

import (
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/mutation"
)

// plugins are in the order of detection.
var plugins = []engine.Plugin{mutation.Stage}

var commands = []func(*app) *cobra.Command{newRunCommand, newReportCommand, newCleanCommand}
