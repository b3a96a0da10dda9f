package fuzz

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// conclude completes a result that has its targets and their findings. It does
// the same for a run and for merged parts.
func conclude(call *engine.Call, result schema.Fuzz) (engine.Outcome, error) {
	outcome := engine.Outcome{Result: &result, Files: map[string][]byte{}}
	result.Targets = append([]schema.FuzzTarget{}, result.Targets...)
	slices.SortFunc(result.Targets, func(a, b schema.FuzzTarget) int { return strings.Compare(a.Name, b.Name) })
	for _, one := range result.Targets {
		result.Runs += one.Runs
		result.NewCoverage += one.NewCoverage
		result.Seconds += one.Seconds
		if one.Problem != "" {
			result.Incomplete = append(result.Incomplete, one.Name+": "+one.Problem)
		}
		if one.Unconfirmed != nil {
			save(call, one.Unconfirmed, outcome.Files)
		}
	}
	result.Findings = withoutDuplicates(result.Findings)
	for i := range result.Findings {
		save(call, &result.Findings[i], outcome.Files)
	}
	result.Complete = len(result.Incomplete) == 0
	result.Passed = result.Complete && len(result.Findings) == 0

	switch {
	case len(result.Findings) > 0:
		outcome.Failure = english.Plural(len(result.Findings), "finding", "") + ": " + headline(result.Findings[0])
	case !result.Complete:
		reason, _, _ := strings.Cut(result.Incomplete[0], "\n")
		return outcome, errors.New(strings.TrimSuffix(reason, ":"))
	}
	return outcome, nil
}
