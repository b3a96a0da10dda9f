package nodejs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// Wire returns the Wire of a weaving's files.
func Wire(files map[string][]byte) func(context.Context, engine.Suite) (*engine.Wiring, error) {
	return func(_ context.Context, suite engine.Suite) (*engine.Wiring, error) {
		// Compilers and loaders leave a node_modules alone.
		folder := filepath.Join(suite.Workspace.Scratch, "node_modules", "cupel-wired")
		events := filepath.Join(folder, "events.jsonl")
		wiring := &engine.Wiring{Files: map[string][]byte{}, Switches: true}
		runtime, _ := json.Marshal(filepath.Join(folder, "wired.cjs"))
		for name, text := range files {
			// Only its own build can say whether a mutant of TypeScript has the right types.
			if strings.Contains(path.Ext(name), "ts") {
				text, wiring.Switches = withoutTypeCheck(text), false
			}
			wiring.Files[name] = withFooter(name, text, fmt.Appendf(nil, footer, runtime))
		}
		wiring.Select = func(mutant int) error {
			text, err := json.Marshal(request{Request: worker.Request{Mutant: mutant, Trace: mutant == 0}, Woven: true})
			return errors.Join(err, os.WriteFile(filepath.Join(folder, "request.json"), text, 0o600), os.WriteFile(events, nil, 0o600))
		}
		wiring.Reached = func() (marks []int, err error) {
			log, err := os.ReadFile(events)
			for line := range bytes.Lines(log) {
				var next event
				err = errors.Join(err, json.Unmarshal(line, &next))
				marks = append(marks, next.Hits...)
			}
			return marks, err
		}
		helpers, _ := fs.Sub(sharedHelpers, "helpers")
		return wiring, os.CopyFS(folder, helpers)
	}
}
