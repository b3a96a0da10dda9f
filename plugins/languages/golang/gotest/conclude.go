package gotest

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// An outcome is what the events of one test binary amount to.
type outcome struct {
	tests   []engine.TestResult
	failure *engine.Failure
	// finished is set after a crash. It has the tests that need not run again.
	finished []string
}

func (p *packageLog) conclude(at failureReader, timedOut bool) outcome {
	var (
		result  outcome
		culprit *testLog
		crash   *engine.Failure
	)
	unfinished := slices.ContainsFunc(p.tests, func(test *testLog) bool { return !test.hasEnded() })
	if p.failed && !timedOut && (p.crash.Len() > 0 || unfinished) {
		crash = at.crash(p.crash.String())
		culprit = p.culprit(at.group, crash)
		if culprit != nil && p.crash.Len() == 0 {
			crash.Message = strings.TrimSpace("the process exited during this test\n" + lastLine(culprit.output.String()))
		}
	}
	// Which parallel subtests had started or ended by then is chance, so their test fails as a whole.
	whole := culprit != nil && crash.Kind != engine.Clock && !p.reportedPanic() && p.hasParallelSubtests(topLevel(culprit.name))
	if whole {
		culprit = p.latest[topLevel(culprit.name)]
	}
	for _, test := range p.tests {
		if whole && strings.HasPrefix(test.name, culprit.name+"/") {
			continue
		}
		described := at.group.describe(test.name)
		described.Duration = test.duration
		if test.parent != "" {
			described.Parent = at.group.id(test.parent)
		}
		holdsCulprit := culprit != nil && strings.HasPrefix(culprit.name, test.name+"/")
		switch {
		case test == culprit || holdsCulprit:
			described.Status, described.Failure = engine.TestFailed, crash
		case test.action == "pass":
			described.Status = engine.TestPassed
		case test.action == "skip":
			described.Status = engine.TestSkipped
		case test.action == "fail":
			described.Status, described.Failure = engine.TestFailed, p.assertion(at, test)
		default:
			continue
		}
		result.tests = append(result.tests, described)
		if culprit != nil && !holdsCulprit && crash.Kind != engine.Clock && !slices.Contains(result.finished, test.parent) {
			result.finished = append(result.finished, test.name)
		}
	}
	switch {
	case culprit != nil || !p.failed || p.unbuilt:
	case crash != nil:
		result.failure = crash
	case !slices.ContainsFunc(result.tests, hasFailed):
		result.failure = &engine.Failure{Kind: engine.Crash, Message: strings.TrimSpace(at.group.ImportPath + " failed outside any test\n" + lastLine(p.loose.String()))}
	}
	return result
}

// reportedPanic reports whether the testing package named the test that panicked.
func (p *packageLog) reportedPanic() bool {
	first, _, _ := strings.Cut(p.crash.String(), "\n\n")
	return len(p.failing) > 0 && strings.Contains(first, " [recovered")
}

func (p *packageLog) hasParallelSubtests(name string) bool {
	return p.latest[name] != nil && slices.ContainsFunc(p.tests, func(test *testLog) bool { return test.parallel && strings.HasPrefix(test.name, name+"/") })
}

// culprit returns the test that took the process down, if any did.
func (p *packageLog) culprit(g *group, crash *engine.Failure) *testLog {
	text := p.crash.String()
	if p.reportedPanic() {
		// The testing package reports a panic's test and then each of its parents.
		i := len(p.failing) - 1
		for i > 0 && p.failing[i-1].parent == p.failing[i].name && !strings.Contains(text, "created by testing.(*T).Run in goroutine 1\n") {
			i--
		}
		return p.failing[i]
	}
	var running *testLog
	for _, test := range slices.Backward(p.tests) {
		if test.hasEnded() || test.action == "pause" {
			continue
		}
		declared := g.declared[topLevel(test.name)]
		if slices.ContainsFunc(crash.Stack, func(frame engine.Frame) bool {
			return frame.File == declared.File && declared.Line <= frame.Line && frame.Line <= declared.EndLine
		}) {
			return test
		}
		if running == nil {
			running = test
		}
	}
	if running == nil && len(p.failing) > 0 && strings.Contains(text, "\ntesting.runExample") {
		return p.failing[len(p.failing)-1]
	}
	return running
}

// assertion returns a test's failure: its first failed subtest's, unless it printed something itself.
func (p *packageLog) assertion(at failureReader, test *testLog) *engine.Failure {
	if text := test.output.String(); text != "" {
		return at.assertion(text)
	}
	for _, other := range p.tests {
		if other.parent == test.name && other.action == "fail" {
			return p.assertion(at, other)
		}
	}
	return &engine.Failure{Kind: engine.Assertion}
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n")+1:]
}
