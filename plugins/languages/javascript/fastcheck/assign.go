package fastcheck

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
	"github.com/cupel/cupel/plugins/property"
)

// A hookEvent is what the hook says of one property.
type hookEvent struct {
	property.Check
	// Stack is where it was checked, and Name is that of the test that started last, if known.
	Stack, Name string
}

// connectorSeed is what a connector adds to a test's name. cupel's seed took its place.
var connectorSeed = regexp.MustCompile(` \(with seed=-?\d+\)`)

// assign finds each property's test by its place or its failure, since tests may run side by side.
func assign(events []hookEvent, tests []engine.TestResult, files []string, workspace *world.Workspace) []property.Check {
	var checks []property.Check
	taken := map[string]int{}
	for _, one := range events {
		// The outermost frame in a test file is the test's own.
		place := stack.Last(slices.DeleteFunc(stack.Frames(workspace, stack.Node, one.Stack), func(frame engine.Frame) bool {
			return !slices.Contains(files, frame.File)
		}))
		// A connector such as @fast-check/vitest checks it from its own code.
		one.Test = cmp.Or(connectorSeed.ReplaceAllString(one.Name, ""), "a property")
		if place.File != "" {
			one.Test = fmt.Sprintf("%s:%d", place.File, place.Line)
		}
		// The rows of a table share a line, and run in order.
		if found := candidates(one.Check, place, tests); len(found) > 0 {
			one.Test = slices.MinFunc(found, func(a, b engine.TestResult) int { return taken[a.ID] - taken[b.ID] }).ID
		}
		taken[one.Test]++
		checks = append(checks, one.Check)
	}
	return checks
}

func candidates(check property.Check, place engine.Frame, tests []engine.TestResult) []engine.TestResult {
	parents := map[string]bool{}
	for _, test := range tests {
		parents[test.Parent] = true
	}
	var above, quoting []engine.TestResult
	for _, test := range tests {
		if test.Status == engine.TestSkipped || place.File != "" && test.File != place.File {
			continue
		}
		if check.Example != "" && test.Failure != nil && !parents[test.ID] && strings.Contains(test.Failure.Message, "Counterexample: "+check.Example) {
			quoting = append(quoting, test)
		}
		if test.Line == 0 || test.Line > place.Line || test.EndLine != 0 && test.EndLine < place.Line {
			continue
		}
		if len(above) > 0 && test.Line > above[0].Line {
			above = nil
		}
		if len(above) == 0 || test.Line == above[0].Line {
			above = append(above, test)
		}
	}
	both := slices.DeleteFunc(slices.Clone(quoting), func(test engine.TestResult) bool { return len(above) == 0 || test.Line != above[0].Line })
	switch {
	case len(both) > 0:
		return both
	case len(quoting) > 0:
		return quoting
	}
	return above
}
