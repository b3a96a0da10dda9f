package engine

import (
	"context"
	"regexp"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/schema"
)

// A Suggester writes a language's tests for `cupel suggest`. The language's Weaving must then have a Drive.
type Suggester struct {
	// Typed says that a value can only be replaced by one of its own type.
	Typed bool
	// Effects matches source that reads the clock, chance or the environment, or that uses
	// files, processes or the network. No test is suggested for a case that runs such code.
	Effects *regexp.Regexp
	// Private matches the name of a function or method that is not for a package's users. Tests rather call others.
	Private *regexp.Regexp
	// Spell gives a value as an expression, for a person to read.
	Spell func(witness.Value) string
	// Append returns a test file's text with more tests, in that file's style, and each of them.
	Append func(suite Suite, file string, text []byte, tests []witness.Test) ([]byte, []witness.Printed, error)
	// Polish returns that text as the project's own formatter and checks would have it. before
	// is the file without the tests. It may write to the suite's workspace, and may be nil.
	Polish func(ctx context.Context, suite Suite, file string, before, after []byte) []byte
}

// A Drive asks for a driver of a Weaving.
type Drive struct {
	// Suite's workspace holds the unchanged project, and is the driver's own.
	Suite  Suite
	Runner *Runner
	// Mutants are those of the Findings, so a mutant's number is its index plus one.
	Mutants []schema.Mutant
	// Folder is, for a language with FolderScope, the one whose tests to start from.
	Folder string
	// Files are the test files whose calls are wanted. None means all.
	Files []string
	// Recording ends when the calls so far must do.
	Recording context.Context
}
