// Package seeded is copied into the workspace, where it stands between rapid and
// a property. Flags on the command line are not enough: a project's TestMain may
// set them again. It must compile under any `go` line.
package seeded

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strconv"
	"sync"

	"pgregory.net/rapid"
)

var (
	// A test may change both before its property runs.
	folder, _ = os.Getwd()
	seed      = os.Getenv("CUPEL_PROPERTY_SEED")
	least, _  = strconv.Atoi(os.Getenv("CUPEL_PROPERTY_EXAMPLES"))
	records   = os.Getenv("CUPEL_PROPERTY_RECORDS")

	mutex sync.Mutex
)

// Wrap sets rapid's flags just before it reads them, and counts the property's examples.
func Wrap(property func(*rapid.T)) func(*rapid.T) {
	setFlags()
	counts := map[string]*count{}
	return func(t *rapid.T) {
		mutex.Lock()
		if counts[t.Name()] == nil {
			counts[t.Name()] = newCount(t.Name())
		}
		examples := counts[t.Name()]
		mutex.Unlock()
		property(t)
		examples.add(1)
	}
}

// setFlags writes only what differs, as parallel tests are reading them.
func setFlags() {
	mutex.Lock()
	defer mutex.Unlock()
	if flag.Lookup("rapid.seed").Value.String() != seed {
		_ = flag.Set("rapid.seed", seed)
	}
	if own, _ := strconv.Atoi(flag.Lookup("rapid.checks").Value.String()); own < least {
		_ = flag.Set("rapid.checks", strconv.Itoa(least))
	}
}

// A count is kept in a file of its own, so that it outlives a process that dies.
type count struct {
	Folder, Test string
	Examples     int
	file         *os.File
}

func newCount(test string) *count {
	file, err := os.CreateTemp(records, "")
	if err != nil {
		panic(fmt.Sprint("cupel: ", err))
	}
	c := &count{Folder: folder, Test: test, file: file}
	c.add(0)
	return c
}

func (c *count) add(examples int) {
	c.Examples += examples
	record, _ := json.Marshal(c)
	_, _ = c.file.WriteAt(record, 0)
}
