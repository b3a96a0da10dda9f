// Package exec is the report that hands the results to a team's own program.
package exec

import (
	"context"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/program"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/reportfile"
	"github.com/cupel/cupel/schema"
)

// Report is `report "exec" "NAME"`.
var Report = &engine.Report{
	Kind: schema.Kind{
		Name: "exec",
		Doc:  "Runs a program that reads result.json on standard input.",
		Fields: slices.Concat(program.Fields, []schema.Field{
			reportfile.Field("A file in the output folder for what it prints. Without one, that goes to the log.", ""),
			{Name: "secrets", Doc: "Environment variables that the program needs and that tests must not see.", Type: schema.Strings},
		}),
	},
	Sends: true,
	Secrets: func(block *schema.Block) []string {
		var config config
		// The policy's check has given every field its type.
		_ = block.Decode(&config)
		return config.Secrets
	},
	Write: write,
}

type config struct {
	Command []string `json:"command"`
	Path    string   `json:"path"`
	Secrets []string `json:"secrets"`
}

func write(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	var config config
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	if call.DryRun {
		_, err := fmt.Fprintln(call.Stdout, console.Line(fmt.Sprintf("%s would run %q with result.json on standard input", call.Block.Address, config.Command)))
		return nil, err
	}
	output, err := program.Run(ctx, call, results)
	switch {
	case err != nil:
		return nil, err
	case config.Path != "":
		return map[string][]byte{config.Path: output}, nil
	case len(output) > 0:
		_, err = fmt.Fprint(call.Stdout, console.Indent("", string(output)))
	}
	return nil, err
}
