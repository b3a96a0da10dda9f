// Package program runs a team's own program on a run's results, for the exec
// verdict and the exec report.
package program

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

const maxOutput = 64 << 20

// Fields are those that say how to run the program.
var Fields = []schema.Field{
	{Name: "command", Doc: "The program and its arguments. It runs in the project's folder, with no shell.", Type: schema.Strings, Required: true, Check: isCommand},
	{Name: "timeout", Doc: "How long it may take.", Type: cty.String, Default: cty.StringVal("5m"), Check: schema.IsDuration},
}

func isCommand(value cty.Value) error {
	if value.LengthInt() == 0 {
		return errors.New(`it needs a program, as in ["./tools/check"]`)
	}
	return nil
}

// Run gives the block's program result.json on its standard input, and returns its
// standard output. A program that fails is an error.
func Run(ctx context.Context, call *engine.Call, results *engine.Results) ([]byte, error) {
	var config struct {
		Command []string        `json:"command"`
		Timeout schema.Duration `json:"timeout"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	input, err := json.Marshal(results.Result)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "cupel-exec-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeInputs(dir, call, results); err != nil {
		return nil, err
	}

	var output limitedBuffer
	result, err := process.Run(ctx, process.Spec{
		Args: config.Command, Dir: call.Root, Timeout: config.Timeout.Duration,
		Env:   append(os.Environ(), "CUPEL_INPUTS="+dir, "CUPEL_BLOCK="+call.Block.Address),
		Stdin: bytes.NewReader(input), Stdout: &output,
	})
	switch name := config.Command[0]; {
	case err != nil:
		return nil, err
	case output.overflowed:
		return nil, fmt.Errorf("%s printed more than %d MiB", name, maxOutput>>20)
	case result.TimedOut:
		return nil, fmt.Errorf("%s did not end within %s", name, config.Timeout)
	case result.ExitCode != 0:
		return nil, fmt.Errorf("%s exited with %d: %s", name, result.ExitCode, strings.TrimSpace(result.Output))
	}
	return output.data, nil
}

// writeInputs lays out what a program may want beside result.json. The output
// folder won't do: until the run ends, it holds the files of the run before.
func writeInputs(dir string, call *engine.Call, results *engine.Results) error {
	inputs := map[string]any{}
	if results.Mutants != nil {
		inputs["mutation.json"] = results.Mutants
	}
	if call.Previous != nil {
		inputs["previous.json"] = call.Previous
	}
	for name, value := range inputs {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return err
		}
	}
	if results.Summary == "" {
		return nil
	}
	return os.WriteFile(filepath.Join(dir, "summary.md"), []byte(results.Summary), 0o600)
}

type limitedBuffer struct {
	data       []byte
	overflowed bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.data)+len(data) > maxOutput; !b.overflowed {
		b.data = append(b.data, data...)
	}
	return len(data), nil
}
