// Package property is the stage that asks whether the project's properties hold
// for new random inputs. It draws the seed and judges the run. An Engine makes one
// library obey the seed, and tells what that library did.
package property

import (
	"context"
	"regexp"

	"github.com/cupel/cupel/engine"
)

// An Engine drives one property-testing library.
type Engine struct {
	Name string
	// Language is that of the runners that it works with.
	Language string
	// Use matches the source of a file that uses the library.
	Use *regexp.Regexp
	// Run runs the suite's property tests, and as few others as it can.
	Run func(context.Context, Job) (*engine.TestRun, []Check, error)
}

// A Job is one suite to run.
type Job struct {
	Suite  engine.Suite
	Runner *engine.Runner
	// Files are all the source files of the language in the suite's folder.
	Files []string
	// Seed takes the place of any that the project sets.
	Seed uint64
	// Examples is the least number for each property, or zero.
	Examples int
}

// A Check is one property, tried on its examples.
type Check struct {
	// Test is the ID of the test that it ran in. Where that is unknown, it is any
	// other name for the property.
	Test     string
	Examples int
	// Example and Error are set when the property did not hold.
	Example, Error string
	// Problem is set when the library gave up on it, as for want of valid examples.
	Problem string
}
