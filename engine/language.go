package engine

import (
	"context"
	"regexp"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A Language finds a file's mutants and prepares a world for them. All paths
// are relative to the project, with forward slashes.
type Language struct {
	Name string
	// Extensions are those of its source files, each with its dot.
	Extensions []string
	// Layout tells worlds about its installed dependencies and caches.
	Layout world.Layout
	// Ecosystem tells proofs and CI files about its manifests, imports and messages.
	Ecosystem Ecosystem
	// IsTestSide reports whether a file, of any type, is by this language's
	// conventions a test, a test helper or a fixture.
	IsTestSide func(path string) bool
	// TestCode finds the tests that stand in a file of the product. It may be nil.
	TestCode func(project Tree, file string) TestCode
	// TestDeclaration matches where a file declares a test, from the start of the line, with
	// the name in a group. A match without one passes over what only looks like a test.
	// It tells which tests were left out of a run, and may be nil.
	TestDeclaration *regexp.Regexp
	// FolderScope says that the files of one folder use each other's names without an
	// import, and that nothing else can use those of a test file.
	FolderScope bool
	// Sources returns the files to mutate when the policy has no `include`:
	// what the project's own settings say, else the language's defaults. A locked
	// block asks for the defaults alone.
	Sources func(project afero.Fs, test Test, ownSettings bool) (func(path string) bool, error)
	// TestCommand returns the command with which a folder says that it is tested, for the
	// "command" runner, where no other runner is detected. It may be nil, or return nothing.
	TestCommand func(project afero.Fs, dir string) []string
	// Mutators is the built-in catalogue.
	Mutators []Mutator
	// LoggingCalls are the default of a mutation block's logging_calls.
	LoggingCalls []string
	// CheckRule rejects a pattern that is not of this language. A pattern for
	// calls to spare has an empty Replace.
	CheckRule func(Rule) error
	Find      func(context.Context, Search) (*Findings, error)
	// Compiles reports whether the suite's workspace builds. The reference path
	// asks when a run fails without naming a test. It may be nil.
	Compiles func(ctx context.Context, suite Suite, changed string) (bool, error)
	// Suggester writes tests that kill survivors. It may be nil.
	Suggester *Suggester
}

// TestCode is what serves only tests in a file that has other code too.
type TestCode struct {
	// Whole says that all of the file does, whatever its name. The other fields are then empty.
	Whole bool
	// Ranges are in order, and do not overlap.
	Ranges []TestRange
	// Places has the offsets at which test code could stand, by names that outlast an edit.
	Places map[string]int
	// Slots has the places at which it does not just go on lines of its own.
	Slots map[string]TestSlot
	// Support is the text of the ranges without the single tests: helpers, constants and imports.
	Support string
}

// A TestRange is some test code, between two byte offsets.
type TestRange struct {
	Start, End int
	// Places say where it belongs in another version of the file, the best first. Without any it can't be moved.
	Places []string
	// StandIn is left where it is taken out and nothing takes its slot.
	StandIn string
}

// A TestSlot is room for one TestRange, such as that of a docstring.
type TestSlot struct {
	// End is the offset up to which the range replaces the text, and Then is written after it.
	End  int
	Then string
}

// A Mutator is one kind of change. Languages give the same kind the same name.
type Mutator struct {
	Name     string
	Language string
	Class    schema.Class
	Doc      string
	// Rules are its patterns. A built-in without any is code in its language.
	Rules []Rule
	// Example shows a built-in that has no Rules.
	Example Rule
}

// A Rule replaces syntax that matches a pattern. $NAME stands for one
// expression, and $$$NAME for any number of arguments or elements.
type Rule struct {
	Match, Replace string
}

// A Search asks for mutants.
type Search struct {
	// Suite's workspace holds the unchanged project.
	Suite Suite
	// Files are sorted, and have the language's extensions.
	Files    []string
	Mutators []Mutator
	// SpareCalls are patterns. Nothing in or of a match is mutated.
	SpareCalls []string
	// LoggingCalls are the calls whose mutants are of the class Logging: globs over names, and patterns of any language.
	LoggingCalls []string
	// OwnSettings is false when a lock overrides the project's own tool settings.
	OwnSettings bool
}

// Findings are the mutants of a Search.
type Findings struct {
	// Mutants need File, Start, End, Replacement, Mutator, Class and Function.
	// One that a comment or setting spares has the Status Ignored and a Reason.
	// The order is the same on every run. A mutant's number is its index plus one.
	// The stage drops duplicates, gives ids and applies `pragma: no mutate`.
	Mutants []schema.Mutant
	// Equivalent has the numbers of those that provably change nothing. The stage drops
	// them once it has given ids, so that a new proof changes no other mutant's id.
	Equivalent []int
	// Comments has the byte ranges of each file's comments.
	Comments map[string][][2]int
	// Notes name what was skipped, such as a region that does not parse.
	Notes []string
	// Exits are the files and regions that were not searched.
	Exits []schema.Exit
	// Weave prepares the fast path for the mutants with these numbers.
	Weave func(ctx context.Context, numbers []int) (*Weaving, error)
}

// A Weaving is a program in which any one of many mutants can be switched on.
type Weaving struct {
	// Files are written into the workspace of each worker.
	Files map[string][]byte
	// Alone has the numbers of the mutants that must take the reference path. The Body
	// around each tells whether tests reach it.
	Alone []int
	// Watches has, by mutant, a mark that shows where it would make a difference.
	// A mutant without one is taken to differ wherever it is reached.
	Watches map[int]Watch
	// Bodies lets results outlive an edit to code that their tests never ran.
	// Without them, every edit makes every result stale.
	Bodies []Body
	// Plan is whatever else the language tells its runners.
	Plan any
	// WeaveTest returns what is to be written for a test file that has been edited or added since. It may add
	// to Alone and to the Plan, so the runner must Prepare again. It is nil where tests run as they are written.
	WeaveTest func(file string, text []byte) ([]byte, error)
	// Wire lets the "command" runner use it. It may be nil.
	Wire func(context.Context, Suite) (*Wiring, error)
	// Drive records the calls that tests make, and gets ready to replay others, for `cupel suggest`. It may be nil.
	Drive func(context.Context, Drive) (*witness.Driver, error)
}

// A Watch compares a mutant's value with the original's during a traced Trial,
// where that has no side effect. Marks are numbers above those of the mutants,
// and are traced just as they are.
type Watch struct {
	// Mark is reached whenever the two differ, or can't be compared.
	Mark int
	// Condition says in the project's own terms when they differ, such as
	// "total == 5000". It may be empty.
	Condition string
}

// A Body is the code of an outermost function, which can only run after Mark has
// been reached. Bodies do not overlap.
type Body struct {
	File       string
	Start, End int
	Mark       int
}

// A MutationTool is an outside program that finds and tests mutants itself.
type MutationTool struct {
	Name     string
	Language string
	// Run tests the mutants of the Search's files, with so many processes. Each
	// mutant comes back with its Status. When the context ends it returns what it has.
	Run func(ctx context.Context, search Search, jobs int) (*Findings, error)
	// Settings returns the files of a folder that say how the tool runs. It may be nil.
	Settings func(project afero.Fs, dir string) []string
	// Score is the tool's own, in percent, or nil when nothing counts.
	Score func([]schema.Mutant) *float64
}
