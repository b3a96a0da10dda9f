package phpunit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

// A problem is a failure as the helper tells it.
type problem struct {
	// Type is "assertion", "error", "fatal" or "endless".
	Type           string
	Class, Message string
	// Trace has lines of "file:line".
	Trace string
}

var (
	frameLine = regexp.MustCompile(`(?m)^(.+):(\d+)\r?$`)
	uncaught  = regexp.MustCompile(`(?s)^Uncaught .* in (.+:\d+)$`)
	// A test asked for a signature, a member or a file that the code does not have.
	wrongCall = regexp.MustCompile(`Too few arguments to function|Unknown named parameter|Method \S+ does not exist`)
	wrongType = regexp.MustCompile(`[Aa]rgument #?\d+ .*must be .*, called in (.+) on line \d+`)
	absent    = regexp.MustCompile(`undeclared static property|Failed opening required|[Ff]ailed to open stream: No such|` +
		`(Call to|Cannot access) (private|protected)|Trying to configure method|Class or interface .* does not exist`)
	// PHPUnit 10 and later print what a test file throws as it loads.
	crashReport = regexp.MustCompile(`An error occurred inside PHPUnit\.\s+Message: +(.*)\s+Location: (.*)`)
)

func (l *launcher) failure(p problem) *engine.Failure {
	message, _, _ := strings.Cut(p.Message, "\nStack trace:")
	if thrown := uncaught.FindStringSubmatch(message); thrown != nil && p.Type == "fatal" {
		p.Trace = thrown[1]
	}
	failure := &engine.Failure{Kind: engine.Crash, Message: strings.TrimSpace(message), Stack: stack.Frames(l.Workspace, frameLine, p.Trace)}
	if p.Class != "" && p.Type != "fatal" {
		failure.Message = p.Class + ": " + failure.Message
	}
	inCode := len(failure.Stack) > 0 && !phpproject.IsTestSide(failure.Stack[0].File)
	_, lacksName := phpproject.MissingName(message)
	origin, _, _ := strings.Cut(p.Trace, "\n")
	switch caller := wrongType.FindStringSubmatch(message); {
	case p.Type == "endless":
		failure.Kind = engine.Endless
	case wrongCall.MatchString(message), !inCode && (lacksName || absent.MatchString(message)), caller != nil && l.isTest(caller[1]):
		failure.Kind = engine.Missing
	case p.Type == "assertion":
		failure.Kind = engine.Assertion
	case (p.Class == "ParseError" || p.Class == "CompileError" || strings.HasPrefix(message, "Uncaught ParseError")) && l.isSource(origin):
		failure.Kind = engine.Build
	}
	failure.Message = strings.ReplaceAll(failure.Message, l.root+string(filepath.Separator), "")
	return failure
}

// isSource tells a frame in the project from one in code that it generates or evaluates.
func (l *launcher) isSource(frame string) bool {
	return len(stack.Frames(l.Workspace, frameLine, frame)) > 0
}

func (l *launcher) isTest(name string) bool {
	file, inside := l.relative(name)
	return inside && phpproject.IsTestSide(file)
}

func (l *launcher) relative(name string) (string, bool) {
	file, inside := strings.CutPrefix(name, l.root+string(filepath.Separator))
	return filepath.ToSlash(file), inside
}

func (l *launcher) absolute(file string) string {
	return filepath.Join(l.root, filepath.FromSlash(file))
}

// conclude completes a log with how its process ended. PHPUnit's exit code has
// the last word, since the project decides whether a warning fails a run.
func (l *launcher) conclude(log *eventLog) {
	result := log.result
	log.Output = result.Output
	_, failure := log.FirstFailure()
	switch crash := crashReport.FindStringSubmatch(result.Output); {
	case result.TimedOut:
		log.fail(&engine.Failure{Kind: engine.Clock, Message: "it passed its time limit"})
	case result.ExitCode == 0 && l.Mutating && log.running != nil:
		// Code that calls exit(0) ends a run that any CI service takes for a pass.
	case log.running != nil:
		log.fail(&engine.Failure{Kind: engine.Crash, Message: fmt.Sprintf("PHP ended with code %d during the test", result.ExitCode)})
	case result.ExitCode == 0 || failure != nil:
	case crash != nil:
		p := problem{Type: "fatal", Message: crash[1], Trace: crash[2]}
		if strings.HasPrefix(p.Message, "syntax error") || strings.HasPrefix(p.Message, "Unclosed") {
			p.Class = "ParseError"
		}
		log.Failure = l.failure(p)
	default:
		kind := engine.Crash
		if log.done != nil {
			kind = engine.Assertion
		}
		reason := cmp.Or(strings.ReplaceAll(log.warning, l.root+string(filepath.Separator), ""), process.Tail(result.Output, 3))
		log.Failure = &engine.Failure{Kind: kind, Message: fmt.Sprintf("PHPUnit ended with code %d: %s", result.ExitCode, reason)}
	}
}
