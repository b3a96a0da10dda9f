// Package proptest drives proptest, under the cargo runner.
package proptest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/cargotest"
	"github.com/cupel/cupel/plugins/property"
)

// Engine is the property engine "proptest". It needs version 1.7, the first to take a seed.
var Engine = &property.Engine{Name: "proptest", Language: "rust", Use: use, Run: run}

var (
	use = regexp.MustCompile(`\bproptest(::|!)|\btest_strategy::`)

	example    = regexp.MustCompile(`(?m)^proptest: Test case (passed|failed)`)
	falsified  = regexp.MustCompile(`(?s)Test failed: (.*?)\.?\s+minimal failing input: (.*?)\n\s*successes: `)
	gaveUp     = regexp.MustCompile(`Test aborted: .*`)
	unknownKey = "Ignoring unknown env-var PROPTEST_RNG_SEED"
)

func run(ctx context.Context, job property.Job) (*engine.TestRun, []property.Check, error) {
	files := lo.Filter(job.Files, func(file string, _ int) bool {
		text, _ := job.Suite.Workspace.Snapshot.ReadFile(file) // A file that can't be read uses nothing.
		return use.Match(text)
	})
	job.Suite.Environ = append(slices.Clip(job.Suite.Environ), fmt.Sprint("PROPTEST_RNG_SEED=", job.Seed), "PROPTEST_VERBOSE=2")
	outputs := map[string]string{}
	tests, err := cargotest.RunShowing(ctx, job.Suite, engine.Selection{Files: files}, outputs)
	if err != nil {
		return nil, nil, err
	}
	// The variable overrides a test's own number, so only those that have too few get it.
	few := lo.FilterMap(tests.Tests, func(test engine.TestResult, _ int) (string, bool) {
		examples := read(test.ID, outputs[test.ID]).Examples
		return test.ID, test.Status == engine.TestPassed && 0 < examples && examples < job.Examples
	})
	if len(few) > 0 && tests.Failure == nil {
		job.Suite.Environ = append(job.Suite.Environ, fmt.Sprint("PROPTEST_CASES=", job.Examples))
		again, err := cargotest.RunShowing(ctx, job.Suite, engine.Selection{IDs: few}, outputs)
		if err != nil {
			return nil, nil, err
		}
		again.Tests = append(slices.DeleteFunc(tests.Tests, func(test engine.TestResult) bool { return slices.Contains(few, test.ID) }), again.Tests...)
		tests = again
	}
	var checks []property.Check
	for _, test := range tests.Tests {
		if strings.Contains(outputs[test.ID], unknownKey) {
			return nil, nil, errors.New("this version of proptest takes no seed, so a failure could not be repeated: use 1.7 or later")
		}
		if check := read(test.ID, outputs[test.ID]); check.Examples > 0 || check.Error+check.Problem != "" {
			checks = append(checks, check)
		}
	}
	return tests, checks, nil
}

func read(id, output string) property.Check {
	check := property.Check{Test: id, Problem: gaveUp.FindString(output)}
	// What follows the first failure is shrinking.
	for _, outcome := range example.FindAllStringSubmatch(output, -1) {
		if check.Examples++; outcome[1] == "failed" {
			break
		}
	}
	if found := falsified.FindStringSubmatch(output); found != nil {
		check.Error, check.Example = found[1], strings.TrimSpace(found[2])
	}
	return check
}
