package schema

import (
	"maps"
	"slices"
)

// Timing says where the time of a mutation run went, in seconds.
type Timing struct {
	// Setup is the time before and after jobs had mutants to share: finding, building and tracing. Of several parts, it is the longest.
	Setup float64 `json:"setup"`
	// Longest is the most that one mutant took.
	Longest float64 `json:"longest"`
	// Files has the time that jobs spent on each file's mutants. A result from the cache counts what it once took.
	Files map[string]float64 `json:"files"`
}

// Work is the time that jobs spent on all mutants.
func (t *Timing) Work() (seconds float64) {
	for _, file := range slices.Sorted(maps.Keys(t.Files)) {
		seconds += t.Files[file]
	}
	return seconds
}

// Estimate is how long so many jobs would take for some seconds of work.
func (t *Timing) Estimate(work float64, jobs int) float64 {
	return t.Setup + max(work/float64(jobs), min(work, t.Longest))
}
