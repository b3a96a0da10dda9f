package cargotest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

var (
	// expectation is libtest's or rustdoc's own complaint.
	expectation = regexp.MustCompile(`(?m)^(?:note: (?:test did not panic as expected|panic did not contain expected string)|Test executable succeeded, but|` +
		`Test compiled successfully, but|Some expected error codes).*`)
	returnedError = regexp.MustCompile(`(?m)^Error: .*`)
	// mishap matches the panics that no test writes on purpose.
	mishap = regexp.MustCompile(`^(attempt to |index out of bounds|range (start|end) index|slice index|(start |end )?byte index|not (yet )?implemented|` +
		`already (mutably )?borrowed|RefCell already|internal error: entered unreachable)`)
	check = regexp.MustCompile("^(assertion |called `(Result|Option)::unwrap)")

	compilerError = regexp.MustCompile(`(?m)^error(?:\[(E\d+)\])?: (.*)`)
	// missingCodes are those for a name, a field, a parameter or a module that does not exist or can't be seen.
	missingCodes = strings.Fields("E0026 E0050 E0061 E0107 E0405 E0407 E0412 E0422 E0423 E0425 E0432 E0433 E0531 E0532 E0559 E0560 E0576 E0583 E0599 E0603 E0609 E0616 E0624")
)

// failureOf reads what a failed test printed. dir is its working folder.
func failureOf(project *cargo.Project, dir, output string, isDoc bool) *engine.Failure {
	if said := expectation.FindString(output); said != "" {
		return &engine.Failure{Kind: engine.Assertion, Message: strings.TrimPrefix(said, "note: ")}
	}
	if said := compilerError.FindStringSubmatch(output); said != nil && isDoc && strings.Contains(output, "Couldn't compile the test") {
		return buildFailure([]cargo.Diagnostic{{Code: said[1], Message: said[2]}})
	}
	panicked := project.LastPanic(dir, output)
	if panicked == nil {
		if said := returnedError.FindString(output); said != "" {
			return &engine.Failure{Kind: engine.Assertion, Message: said}
		}
		return &engine.Failure{Kind: engine.Crash, Message: cmp.Or(process.Tail(strings.TrimSpace(output), 5), "the test failed")}
	}
	// The place of a documentation test's own panic is no true one.
	if isDoc {
		panicked.Place = nil
	}
	failure := &engine.Failure{Kind: engine.Crash, Message: panicked.Message, Stack: panicked.Stack()}
	// In a test, unwrap is as much a check as assert is.
	if len(failure.Stack) > 0 && servesTests(project, failure.Stack[0]) && !mishap.MatchString(failure.Message) ||
		len(failure.Stack) == 0 && isDoc && check.MatchString(failure.Message) {
		failure.Kind = engine.Assertion
	}
	return failure
}

// servesTests goes by the file's name and text. A helper that it takes for the product only loses a proof.
func servesTests(project *cargo.Project, at engine.Frame) bool {
	if project.Mutating {
		// No verdict on a mutant depends on it.
		return true
	}
	text, _ := project.Workspace.Snapshot.ReadFile(at.File)
	return strings.Contains("/"+at.File, "/tests/") || strings.HasSuffix("/"+at.File, "/tests.rs") || rustsyntax.OutlineOf(text).ServesTests(at.Line)
}

func isMissing(said cargo.Diagnostic) bool {
	return slices.Contains(missingCodes, said.Code) || strings.HasPrefix(said.Message, "cannot find ")
}

// buildFailure gives the first missing name, or else the first error.
func buildFailure(errors []cargo.Diagnostic) *engine.Failure {
	failure, first := &engine.Failure{Kind: engine.Build}, errors[0]
	if at := slices.IndexFunc(errors, isMissing); at >= 0 {
		failure.Kind, first = engine.Missing, errors[at]
	}
	if failure.Message = first.Message; len(first.Spans) > 0 {
		failure.Stack = []engine.Frame{{File: first.Spans[0].File, Line: first.Spans[0].Line}}
	}
	return failure
}
