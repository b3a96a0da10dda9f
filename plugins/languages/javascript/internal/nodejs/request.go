package nodejs

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/cupel/cupel/plugins/internal/worker"
)

// A request is what helpers/request.cjs reads, which describes the fields.
type request struct {
	worker.Request
	Root     string   `json:"root"`
	Prefix   string   `json:"prefix"`
	Files    []string `json:"files"`
	Skip     []string `json:"skip"`
	Unsafe   []string `json:"unsafe"`
	Mutating bool     `json:"mutating"`
	Woven    bool     `json:"woven"`
	Reading  bool     `json:"reading"`
}

// post writes the next request, and clears away what the last one left.
func (l *launcher) post(step int, asked request) error {
	asked.Root, asked.Prefix, asked.Mutating, asked.Woven = l.root, prefix(step), l.suite.Mutating, l.woven
	if l.suite.Mutating {
		asked.Unsafe = l.suite.Unsafe
	}
	text, err := json.Marshal(asked)
	return errors.Join(err, worker.Overwrite(l.file("request.json"), text), worker.Overwrite(l.file("events.jsonl"), nil), os.RemoveAll(l.file("failed")))
}
