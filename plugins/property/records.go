package property

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// Environ returns the suite's environment with what an engine's helper reads
// inside the tests: the seed, the least number of examples, and an empty folder
// for its records.
func (j Job) Environ() ([]string, error) {
	return append(j.Suite.Environ,
		"CUPEL_PROPERTY_SEED="+strconv.FormatUint(j.Seed, 10),
		"CUPEL_PROPERTY_EXAMPLES="+strconv.Itoa(j.Examples),
		"CUPEL_PROPERTY_RECORDS="+j.records(),
	), os.MkdirAll(j.records(), 0o700)
}

func (j Job) records() string { return filepath.Join(j.Suite.Workspace.Scratch, "properties") }

// Records reads the JSON values in each file of that folder. It passes over the
// last one of a process that died while writing it.
func Records[Record any](job Job) ([]Record, error) {
	files, err := os.ReadDir(job.records())
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(job.records(), file.Name()))
		for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil; {
			var record Record
			if err = decoder.Decode(&record); err == nil {
				records = append(records, record)
			}
		}
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("can't read which properties ran: %w", err)
		}
	}
	return records, nil
}
