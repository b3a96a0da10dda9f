package phpweave

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/cupel/cupel/engine"
)

// Runtime has what woven code calls, in the folder helper.
//
//go:embed helper/*.php
var Runtime embed.FS

// wire is the Weaving's Wire. A process that no helper has claimed reports each probe as it fires.
func (p *Program) wire(_ context.Context, suite engine.Suite) (*engine.Wiring, error) {
	folder, err := os.MkdirTemp(suite.Workspace.Scratch, "php")
	if err != nil {
		return nil, err
	}
	events := filepath.Join(folder, "helper", "events.jsonl")
	return &engine.Wiring{
		Files:  p.Traced(filepath.Join(folder, "helper", "runtime.php")),
		Select: func(int) error { return os.WriteFile(events, nil, 0o600) },
		Reached: func() ([]int, error) {
			var probes []int
			log, err := os.ReadFile(events)
			for line := range bytes.Lines(log) {
				var event struct{ Probes []int }
				err = errors.Join(err, json.Unmarshal(line, &event))
				probes = append(probes, event.Probes...)
			}
			return p.Reached(p.WithDeclared(probes)), err
		},
	}, os.CopyFS(folder, Runtime)
}
