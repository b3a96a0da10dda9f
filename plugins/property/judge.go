package property

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// judge joins what the runner saw with what the library did. The test decides, as
// it may expect its property to fail.
func judge(library string, run *engine.TestRun, checks []Check) schema.Property {
	var result schema.Property
	byTest, failedBelow := map[string][]Check{}, map[string]bool{}
	tests, known := slices.Clone(run.Tests), map[string]bool{}
	for _, test := range tests {
		known[test.ID] = true
		failedBelow[test.Parent] = failedBelow[test.Parent] || test.Status == engine.TestFailed
	}
	for _, check := range checks {
		byTest[check.Test] = append(byTest[check.Test], check)
		if !known[check.Test] {
			known[check.Test] = true
			tests = append(tests, engine.TestResult{ID: check.Test, Name: check.Test, Status: engine.TestPassed})
		}
	}

	for _, test := range tests {
		var examples int
		var culprit Check
		for _, check := range byTest[test.ID] {
			examples += check.Examples
			if check.Error != "" || check.Problem != "" {
				culprit = check
			}
		}
		failed := test.Status == engine.TestFailed && (!failedBelow[test.ID] || culprit.Error != "")
		failure := cmp.Or(test.Failure, &engine.Failure{})
		switch {
		case failed && byTest[test.ID] == nil:
			result.Incomplete = append(result.Incomplete, fmt.Sprintf("%s failed outside any property:\n%s", test.Name, failure.Message))
			continue
		case failed && (culprit.Problem != "" || failure.Kind == engine.Clock):
			result.Incomplete = append(result.Incomplete, fmt.Sprintf("%s could not be checked:\n%s", test.Name, cmp.Or(culprit.Problem, failure.Message)))
			continue
		case failed:
			result.Failures = append(result.Failures, schema.PropertyFailure{
				Test: test.Name, File: test.File, Line: test.Line,
				Example: culprit.Example, Error: strings.TrimSpace(cmp.Or(culprit.Error, failure.Message)),
			})
		case examples == 0 || test.Status == engine.TestSkipped:
			continue
		}
		result.Examples += examples
		result.Tests = append(result.Tests, schema.PropertyTest{Name: test.Name, Engine: library, File: test.File, Line: test.Line, Examples: examples})
	}
	if run.Failure != nil {
		reason := fmt.Sprintf("the tests did not run to their end: %s\n%s", run.Failure.Message, process.Tail(run.Output, 20))
		result.Incomplete = append(result.Incomplete, strings.TrimSpace(reason))
	}
	return result
}
