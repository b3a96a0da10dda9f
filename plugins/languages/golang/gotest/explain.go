package gotest

import (
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

var (
	failLine = regexp.MustCompile(`(?m)--- FAIL: ([^/\s]+) \(.*\n((?:[ \t].*\n)*)`)
	// wrongOutput is what follows that line for an example, without an indent.
	wrongOutput = regexp.MustCompile(`(?s)^(got:\n.*?)\n(--- FAIL: |FAIL\n|$)`)
)

// conclude says how each test ended. The exit code decides whether any failed,
// as it does for go test.
func (l *eventLog) conclude(at failureReader, ended process.Result) *engine.TestRun {
	result := &engine.TestRun{Ran: len(l.tests), Output: ended.Output}
	failures := map[string]*engine.Failure{}
	if ended.TimedOut || ended.ExitCode != 0 || l.endless {
		result.Failure = l.explain(at, ended, failures)
	}
	for _, test := range l.tests {
		described := at.group.describe(test.name)
		described.Duration, described.Status, described.Failure = test.duration, test.status, failures[test.name]
		switch {
		case described.Failure != nil:
			described.Status = engine.TestFailed
		case test.status == engine.TestFailed:
			described.Status = engine.TestPassed
		case test.status == "":
			continue
		}
		result.Tests = append(result.Tests, described)
	}
	return result
}

// explain fills in the failures of tests, and returns one that belongs to none.
func (l *eventLog) explain(at failureReader, ended process.Result, failures map[string]*engine.Failure) *engine.Failure {
	for _, test := range l.tests {
		if test.status == engine.TestFailed {
			failures[test.name] = &engine.Failure{Kind: engine.Assertion}
		}
	}
	last := ""
	for _, match := range failLine.FindAllStringSubmatch(ended.Output, -1) {
		if l.byName[match[1]] != nil {
			_, after, _ := strings.Cut(ended.Output, match[0])
			if example := wrongOutput.FindStringSubmatch(after); example != nil {
				match[2] = example[1]
			}
			last, failures[match[1]] = match[1], at.assertion(match[2])
		}
	}
	var end *engine.Failure
	switch crashed := crashLine.MatchString(ended.Output) && ended.ExitCode != 1; {
	case l.endless:
		end = &engine.Failure{Kind: engine.Endless, Message: "a loop did not end"}
	case ended.TimedOut:
		end = &engine.Failure{Kind: engine.Clock, Message: "the tests passed their time limit"}
	case crashed && last != "" && (strings.Contains(ended.Output, " [recovered") || strings.HasPrefix(last, "Example")):
		failures[last] = at.crash(ended.Output)
		return nil
	case crashed || len(failures) == 0:
		end = at.crash(ended.Output)
	}
	// Of tests that overlap any may be the cause, so none is named.
	if end == nil || len(l.running) != 1 {
		return end
	}
	failures[l.running[0].name] = end
	return nil
}
