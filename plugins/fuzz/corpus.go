package fuzz

import (
	"crypto/rand"
	"os"
	"path"
	"path/filepath"

	"github.com/cupel/cupel/engine"
)

// A corpus is what the cache keeps of one target: the inputs that reached new
// code, and the last finding until it is fixed.
type corpus struct {
	dir, inputs, finding string
	// temporary is set with --no-cache.
	temporary bool
}

func newCorpus(call *engine.Call, one target) corpus {
	name := digest(one.engine.Name, one.ID)
	if call.NoCache {
		name = "temporary-" + rand.Text()
	}
	dir := filepath.Join(call.Store.Dir, stageType, name)
	return corpus{dir, filepath.Join(dir, "corpus", path.Base(one.ID)), filepath.Join(dir, "finding"), call.NoCache}
}

func (c corpus) open() error { return os.MkdirAll(c.inputs, 0o755) }

func (c corpus) close() error {
	if c.temporary {
		return os.RemoveAll(c.dir)
	}
	return nil
}

func (c corpus) size() int {
	files, _ := os.ReadDir(c.inputs)
	return len(files)
}

func (c corpus) remember(input []byte) error { return os.WriteFile(c.finding, input, 0o644) }

func (c corpus) known() ([]byte, bool) {
	input, err := os.ReadFile(c.finding)
	return input, err == nil
}

// fixed moves the known finding among the inputs, where it guards the fix.
func (c corpus) fixed(input []byte) error {
	err := os.Rename(c.finding, filepath.Join(c.inputs, digest(string(input))))
	if os.IsNotExist(err) {
		return nil // Another run of this target was quicker.
	}
	return err
}
