package nodejs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
)

// A thrown is an error as helpers/report.cjs describes it.
type thrown struct {
	Name, Code, Message, Stack string
	// Caught is the stack of what an assertion caught instead of what it expected.
	Caught string
}

var (
	colors    = regexp.MustCompile("\x1b\\[[0-9;]*m")
	stackLine = regexp.MustCompile(`(?m)^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?\r?$`)
	firstCall = regexp.MustCompile(`(?m)^\s+at .*`)

	timedOut   = regexp.MustCompile(`^(Exceeded timeout of|(Test|Hook) timed out in|Timeout of \d+ms exceeded)`)
	asserted   = regexp.MustCompile("^(expect[(.]|expected |Expected |Snapshot `|plan expected|promise (resolved|rejected)|snapshot )")
	aboutError = regexp.MustCompile(`(?i)throw|reject|error is expected`)
	noModule   = regexp.MustCompile(`Cannot find (module|package)|does not provide an export named|Named export '.*' not found|Failed to (load url|resolve import)`)
	typeError  = regexp.MustCompile(`\berror TS\d+|\bTS\d{4,5}: `)
	// These are TypeScript's codes for an unknown name, module, member or parameter.
	typeMissing = regexp.MustCompile(`\bTS(2304|2305|2307|2339|2353|2551|2552|2554|2614|2724)\b`)
	unparsed    = regexp.MustCompile(`Transform failed with|Jest encountered an unexpected token|Failed to parse source|^Parse failure|\[PARSE_ERROR\]`)
	compilers   = regexp.MustCompile(`node:(internal/(modules|vm)|vm)|node_modules.(@babel|@swc|jest-runtime|typescript|vite)`)
)

// failure tells what kind of failure an error is.
func (l *launcher) failure(e *thrown, inTest bool) *engine.Failure {
	if e == nil {
		e = &thrown{}
	}
	text := colors.ReplaceAllString(e.Message, "")
	failure := &engine.Failure{Kind: engine.Crash, Message: text, Stack: l.frames(e.Stack)}
	if e.Name != "" && e.Name != "Error" {
		failure.Message = e.Name + ": " + text
	}
	failure.Message = strings.TrimSpace(strings.ReplaceAll(failure.Message, l.root+string(filepath.Separator), ""))

	isAssertion := e.Code == "ERR_ASSERTION" || strings.Contains(e.Name, "Assert") || asserted.MatchString(text) && l.raisedByTest(failure.Stack)
	switch {
	case e.Name == "TestTimeout" || timedOut.MatchString(text):
		failure.Kind = engine.Clock
	case !isAssertion && (e.Name == "TSError" || e.Name == "TypeCheckError" || !inTest && typeError.MatchString(text)):
		failure.Kind = l.compilerKind(text)
	// To a mutant, a name that is gone is one more way to crash.
	case !l.suite.Mutating && l.isMissing(e, text, failure.Stack, isAssertion):
		failure.Kind = engine.Missing
	case isAssertion:
		failure.Kind = engine.Assertion
	case !inTest && (unparsed.MatchString(text) || e.Name == "SyntaxError" && !noModule.MatchString(text) && isCompilers(e.Stack)):
		failure.Kind = engine.Build
	}
	return failure
}

func isCompilers(stack string) bool {
	first := firstCall.FindString(stack)
	return first == "" || compilers.MatchString(first)
}

func (l *launcher) compilerKind(message string) engine.FailureKind {
	if !l.suite.Mutating && typeMissing.MatchString(message) {
		return engine.Missing
	}
	return engine.Build
}

// isMissing reports whether the test asked for what does not exist. The same
// words from the code under test are a bug of its own.
func (l *launcher) isMissing(e *thrown, text string, frames []engine.Frame, isAssertion bool) bool {
	if e.Caught != "" {
		text, frames = e.Caught, l.frames(e.Caught)
	} else if isAssertion && !aboutError.MatchString(text) {
		return false
	}
	_, named := MissingName(text)
	return noModule.MatchString(text) || named && l.raisedByTest(frames)
}

func (l *launcher) raisedByTest(frames []engine.Frame) bool {
	if len(frames) == 0 || IsTestSide(frames[0].File) {
		return true
	}
	// No verdict on a mutant depends on it.
	if l.suite.Mutating {
		return false
	}
	text, _ := os.ReadFile(filepath.Join(l.root, frames[0].File)) // A file that is gone has no tests.
	return isInSourceTest(frames[0].File, text, frames[0].Line)
}

// frames returns the lines of a stack trace that are the project's own, built files included.
func (l *launcher) frames(trace string) []engine.Frame {
	return stack.FramesIn(stackLine, stack.AtOrigins(trace), func(path string) (string, bool) {
		file, err := filepath.Rel(l.root, path)
		file = filepath.ToSlash(file)
		return file, err == nil && filepath.IsLocal(file) && !slices.Contains(strings.Split(file, "/"), "node_modules")
	})
}
