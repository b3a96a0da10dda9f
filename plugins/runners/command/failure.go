package command

import (
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

// Many writers put every failure in <failure>, so the words must tell the kind.
var (
	timeLimit = regexp.MustCompile(`testTimeoutFailure|TestTimedOutException|Exceeded timeout of|[Tt]est timed out|Timeout (of \d+ms exceeded|\(?>)|\) timed out after`)
	assertion = regexp.MustCompile(`(?m)Assertion(Failed)?Error|Expectation(Failed|NotMet)|ComparisonFailure|Minitest::Assertion|^assert |^Failed: |\bexpect\(|^assertion .*failed`)
	exception = regexp.MustCompile(`(?m)^[\w.:\\$]*(Error|Exception|Exit)\b|^(panic|[\w.]*[A-Z]\w*): |panicked at|cause: `)
	// The line of a long body that says what went wrong.
	keyLine   = regexp.MustCompile(`(?m)^(panic: |E  +\S|\s*cause: |assertion .*failed).*`)
	stackLine = regexp.MustCompile(`(?m)^(\s+at |goroutine \d+ |stack backtrace:)`)
)

func (p problem) failure(project sources) *engine.Failure {
	message := strings.TrimSpace(p.Message)
	// These say nothing, and leave it to the body.
	if message == "" || message == "Failed" || message == "collection failure" {
		text := p.Body
		if line := keyLine.FindString(text); line != "" {
			text = line
		}
		message = strings.TrimSpace(message + "\n" + strings.TrimSpace(stackLine.Split(text, 2)[0]))
	}
	return &engine.Failure{
		Kind:    p.kind(project.languages, message),
		Message: project.portable(message),
		Stack:   project.frames(strings.Replace(p.Body, p.Message, "", 1)),
	}
}

func (p problem) kind(languages []*engine.Language, message string) engine.FailureKind {
	firstLine, _, _ := strings.Cut(message, "\n")
	head := p.Type + "\n" + firstLine + "\n" + keyLine.FindString(p.Body)
	_, isMissing := missing.Name(languages, p.Type+"\n"+message)
	switch {
	case timeLimit.MatchString(head):
		return engine.Clock
	case isMissing:
		return engine.Missing
	case assertion.MatchString(head):
		return engine.Assertion
	case exception.MatchString(head), strings.HasSuffix(strings.ToLower(p.XMLName.Local), "error"):
		return engine.Crash
	}
	return engine.Assertion
}
