package worker

import (
	"errors"
	"os"
)

// A Request is what every helper reads of a trial. A runner embeds it in a type with fields of its own.
type Request struct {
	// ServeAt asks the helper to run no trial yet, but to become a server at that point.
	ServeAt StartPoint `json:"serveAt"`

	// These are as in engine.Trial. Without Tests, all of the group run.
	Mutant   int      `json:"mutant"`
	Tests    []string `json:"tests"`
	Trace    bool     `json:"trace"`
	Follow   bool     `json:"follow"`
	Probe    bool     `json:"probe"`
	FailFast bool     `json:"failFast"`
	// StepLimit is zero for none.
	StepLimit int64 `json:"stepLimit"`
}

// Overwrite is os.WriteFile for a file that each trial writes anew. It cuts the file
// last, since ext4 flushes one that is cut to nothing and then written.
func Overwrite(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}
