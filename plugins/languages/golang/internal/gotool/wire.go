package gotool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// SwitchOn returns the lines of a request that turn a mutant on.
func (p *Plan) SwitchOn(mutant int) (lines []byte) {
	for _, on := range p.Switches[mutant] {
		lines = fmt.Appendf(lines, "site %d %d %q\n", on.Site, on.Variant, on.Value)
	}
	return lines
}

// Wire is the Weaving's.
func (p *Plan) Wire(ctx context.Context, suite engine.Suite) (*engine.Wiring, error) {
	folder := filepath.Join(suite.Workspace.Scratch, "go")
	request, events := filepath.Join(folder, "request"), filepath.Join(folder, "events")
	flags, err := process.Output(ctx, suite.Tool("go", "env", "GOFLAGS"))
	return &engine.Wiring{
		Files: p.Settings(folder), Switches: true,
		// Go's cache of results can't see the switch, and vet objects to woven code.
		Env: []string{"GOFLAGS=" + strings.TrimSpace(string(flags)) + " -count=1 -vet=off"},
		Select: func(mutant int) error {
			lines := p.SwitchOn(mutant)
			if mutant == 0 {
				lines = []byte("trace\n")
			}
			return errors.Join(os.WriteFile(request, lines, 0o600), os.WriteFile(events, nil, 0o600))
		},
		Reached: func() (marks []int, err error) {
			log, err := os.ReadFile(events)
			for line := range bytes.Lines(log) {
				var pid, site int
				if _, err := fmt.Sscanf(string(line), "%d hit %d", &pid, &site); err == nil && site < len(p.Sites) {
					marks = append(marks, p.Sites[site]...)
				}
			}
			return marks, err
		},
	}, errors.Join(err, os.MkdirAll(folder, 0o700))
}
