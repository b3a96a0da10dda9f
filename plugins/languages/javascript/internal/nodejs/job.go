package nodejs

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed helpers
var sharedHelpers embed.FS

// A job is what helpers/job.cjs reads.
type job struct {
	Root      string   `json:"root"`
	Prefix    string   `json:"prefix"`
	Files     []string `json:"files"`
	Tests     []string `json:"tests"`
	Skip      []string `json:"skip"`
	Unsafe    []string `json:"unsafe"`
	FailFast  bool     `json:"failFast"`
	Mutating  bool     `json:"mutating"`
	Woven     bool     `json:"woven"`
	Trace     bool     `json:"trace"`
	Reading   bool     `json:"reading"`
	Follow    bool     `json:"follow"`
	Mutant    int      `json:"mutant"`
	StepLimit int64    `json:"stepLimit"`
}

// A desk is a folder with the helpers, their job and their events.
type desk string

// newDesk writes the helpers. Compilers and loaders leave them alone, as they
// are in a node_modules.
func newDesk(scratch, name string, own fs.FS) (desk, error) {
	folder := filepath.Join(scratch, "node_modules", name)
	if _, err := os.Stat(folder); err != nil {
		for _, source := range []fs.FS{sharedHelpers, own} {
			helpers, err := fs.Sub(source, "helpers")
			if err == nil {
				err = os.CopyFS(folder, helpers)
			}
			if err != nil {
				return "", err
			}
		}
	}
	folder, err := filepath.EvalSymlinks(folder)
	return desk(folder), err
}

func (d desk) path(name string) string { return filepath.Join(string(d), name) }

// post sets the next job, and clears away what the last one left.
func (d desk) post(next job) error {
	text, err := json.Marshal(next)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(d.path("job.json"), text, 0o600),
		os.WriteFile(d.path("events.jsonl"), nil, 0o600),
		os.RemoveAll(d.path("failed")),
	)
}
