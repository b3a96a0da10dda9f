package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// After an edit, a cached run must equal a cold one.
// Each project's edit is to a function that only a mutant calls, and makes that mutant fail.
func TestCacheCases(t *testing.T) {
	eachCase(t, "cache", func(t *testing.T, path string) {
		c := unpackCase(t, path)
		before := c.result(c.run())
		for _, file := range c.archive.Files {
			must(t, os.WriteFile(filepath.Join(c.project, file.Name), bytes.Replace(file.Data, []byte("n * 1"), []byte("n * 2"), 1), 0o644))
		}
		cached := c.run()
		if after := c.result(cached); after.Cached == 0 || after.Killed <= before.Killed {
			t.Errorf("%d results came from the cache, and the kills went from %d to %d", after.Cached, before.Killed, after.Killed)
		}
		c.fields["args"] = "--no-cache"
		if diff := cmp.Diff(statuses(c.run()), statuses(cached)); diff != "" {
			t.Errorf("-cold +cached:\n%s", diff)
		}
	})
}

func statuses(results *engine.Results) map[string]schema.MutantStatus {
	byID := map[string]schema.MutantStatus{}
	for _, mutant := range results.Mutants.List {
		byID[mutant.ID] = mutant.Status
	}
	return byID
}
