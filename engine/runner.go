package engine

import (
	"context"
	"time"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/schema"
)

// A Runner drives one test framework.
type Runner struct {
	Name string
	// Language is empty for a runner that serves any.
	Language string
	// Detect reports whether a folder of the project has this runner's tests. The
	// first runner of a language to say so is used. It may be nil.
	Detect func(project afero.Fs, dir string) bool
	// IsTestFile reports whether a file holds tests that this runner can be asked
	// to run, rather than a helper or a fixture.
	IsTestFile func(path string, text []byte) bool
	// Loads returns the project's files that a suite's command and settings tell this
	// runner to load for tests: plugins, preloads, setup files. It is asked about the
	// suites of other runners too, since their commands may start it. It may be nil.
	Loads func(Tree, Test) []string
	// Run runs tests as the user would, in a new process, with no mutant switch.
	// Failing tests are no error; a missing tool is.
	Run func(context.Context, Suite, Selection) (*TestRun, error)
	// Toolchain describes the interpreter or compiler, and the dependencies that
	// are installed outside the project, as names and versions or content hashes.
	Toolchain func(context.Context, Suite) (map[string]string, error)
	// Versions names the interpreter and the framework for a person, as far as they can be found. It may be nil.
	Versions func(context.Context, Suite) map[string]string
	// Advise says what to install or set, after a run without a mutant failed or
	// found no test. It returns "" if it can't tell, and may be nil.
	Advise func(Suite, *TestRun) string
	// Prepare does once what all workers of the fast path share, such as a
	// build. It is nil for a runner without one, and returns
	// errors.ErrUnsupported for a weaving that the runner has no use for.
	Prepare func(context.Context, Preparation) (*FastPath, error)
}

// A Tree is the files of a project in one state, such as a snapshot.
type Tree interface {
	// Files returns their sorted paths, without installed dependencies.
	Files() []string
	ReadFile(path string) ([]byte, error)
}

// A Selection picks tests. The zero value picks all, but for the unsafe ones
// where the Suite is Mutating.
type Selection struct {
	// Files are test files, relative to the project.
	Files []string
	// IDs narrow the run to these tests. An ID that matches nothing is an error.
	IDs []string
	// FailFast allows the run to stop at the first failure. Without it, one
	// test's crash must not hide the tests after it.
	FailFast bool
}

// A TestRun is what one run of tests gave.
type TestRun struct {
	// Tests are in the order in which they ran. A worker with a mutant on may
	// leave out those that passed.
	Tests []TestResult
	// Ran counts the tests that started.
	Ran int
	// Failure is one that belongs to no test: of the build, an import, the
	// process, or the time limit.
	Failure *Failure
	// Output is the end of what was printed.
	Output string

	// Startup has, for a traced Trial, the mutants reached outside any test, by
	// group: at import, in collection, or in a fixture that tests share.
	Startup map[string][]int
	// Read has, for the first Trial, the project's files that each group read as
	// data. A source file counts unless it was only loaded or shown in a traceback.
	Read map[string][]string
	// Readers has, by group, the only tests that can see what it Read, where the worker knows them.
	Readers map[string][]string
	// Note tells the user why a worker is slower than it could be.
	Note string
	// Contained says that the worker checked that these tests left no state
	// behind for others to see. Whatever it can't look into counts as left behind.
	Contained bool
	// Entered has the marks of the Bodies that ran, in child processes and at
	// start-up too. Followed says that Trial.Follow was met, and that none is missing.
	Entered  []int
	Followed bool
}

// A TestResult is the outcome of one test.
type TestResult struct {
	// ID is unique in the suite and the same in every workspace.
	ID string
	// Name is what a person reads.
	Name string
	// Parent is the ID of the test that this one is a subtest of, if any.
	Parent string
	// File is relative to the project. Line and EndLine span the test's
	// declaration, where known.
	File          string
	Line, EndLine int
	// Group names the tests that share a process, and so may share state: a Go
	// package, a JavaScript test file, or all of a pytest run.
	Group    string
	Status   TestStatus
	Failure  *Failure
	Duration time.Duration

	// Reached has, for a traced Trial, the mutants whose code the test ran, in
	// child processes too, and Steps counts its loop steps.
	Reached []int
	Steps   int64
	// Assigns names the shared variables and fields that the first Trial saw the test leave with another value.
	Assigns []string
}

// A TestStatus is how a test ended.
type TestStatus string

// The ways in which a test ends. Skipped covers todo and expected failures.
const (
	TestPassed  TestStatus = "passed"
	TestFailed  TestStatus = "failed"
	TestSkipped TestStatus = "skipped"
)

// A Failure says how something failed.
type Failure struct {
	Kind    FailureKind
	Message string
	// Stack has the frames inside the project, innermost first, without those
	// of installed dependencies.
	Stack []Frame
}

// A Frame is a line of a file, relative to the project.
type Frame struct {
	File string
	Line int
}

// A FailureKind tells failures apart.
type FailureKind string

// The kinds of failure.
const (
	// Assertion is a check by the test that did not hold.
	Assertion FailureKind = "assertion"
	// Crash is an uncaught exception, a panic, or a process that died.
	Crash FailureKind = "crash"
	// Missing is a name, module or parameter that does not exist.
	Missing FailureKind = "missing"
	// Build is any other failure to compile or parse.
	Build FailureKind = "build"
	// Endless is a loop that passed its count of steps.
	Endless FailureKind = "endless"
	// Clock is the end of the time limit.
	Clock FailureKind = "clock"
)

// FirstFailure returns the first test that failed, if any, and its failure or
// else the run's own. The failure is nil when the run passed.
func (r *TestRun) FirstFailure() (*TestResult, *Failure) {
	for i := range r.Tests {
		if test := &r.Tests[i]; test.Status == TestFailed {
			if test.Failure == nil {
				return test, &Failure{Kind: Assertion}
			}
			return test, test.Failure
		}
	}
	return nil, r.Failure
}

// A Preparation is what a runner gets to set up its fast path.
type Preparation struct {
	// Suite's workspace has the Weaving's files. It becomes the first worker's.
	Suite Suite
	// Mutants are those of the Findings, so a mutant's number is its index plus one.
	Mutants []schema.Mutant
	Weaving *Weaving
}

// A FastPath starts workers.
type FastPath struct {
	// Start starts a worker in a workspace of its own, which has the Weaving's
	// files. The worker lives until Close or the end of the context.
	Start func(context.Context, Suite) (Worker, error)
	// Groups, if it names all of the suite's, lets the first trace be shared among workers: see Trial.Group.
	Groups []string
	// Opaque says that the runner can't see what the tests do with the source. Each mutant
	// that they miss is then checked as it is written, and no result is kept for a later run.
	Opaque bool
	// TracesOnly says that workers can switch no mutant on. Those that can make a difference are written.
	TracesOnly bool
	// IgnoresSource says that workers run only what Prepare has built. A mutant can then be written
	// into the source for a trial of the tests that read it as text.
	IgnoresSource bool
	// Alone has the numbers of further mutants that must take the reference path.
	Alone []int
	// NotViable has the compiler's message for each mutant that the suite's own
	// build would reject.
	NotViable map[int]string
}

// A Worker runs trials, one at a time. No trial sees the memory of an earlier
// one. Between trials the stage puts the workspace's files back, so a worker
// keeps its own files in the workspace's Scratch folder.
type Worker interface {
	// Run survives whatever the mutant does. An error means that it can't tell,
	// and the stage then takes the reference path for this mutant.
	Run(context.Context, Trial) (*TestRun, error)
	Close() error
}

// A SlowStarter is a Worker whose first trial would have to wait for a process.
type SlowStarter interface {
	Worker
	// StartAhead gets ready for the trials of its Suite's OnlyFile. Some worker of its FastPath has traced before, and one may be doing so again.
	StartAhead(context.Context)
}

// A Trial is one run of some tests, in the suite's own order, with at most one
// mutant on. The first trial of a run is traced and has no mutant and no filter.
type Trial struct {
	// Mutant is the number of the mutant to switch on, or zero.
	Mutant int
	// Tests are the IDs to run, all of one group. Empty means the whole suite.
	Tests []string
	// Group, with no Tests, narrows the whole suite to one of FastPath.Groups.
	Group string
	// Whole says that Tests are all of their group, so no filter is needed.
	Whole bool
	// Trace asks for Reached, Steps and Startup. It comes only without a mutant.
	Trace bool
	// Follow asks for Entered, with a mutant on or not. A worker may leave out what
	// the first trial gave as Startup.
	Follow   bool
	FailFast bool
	// Fresh says that the mutant is reached at start-up, and must be on from the
	// start of a new process.
	Fresh bool
	// Probe asks the worker to work out Contained if the tests pass, where it can.
	Probe bool
	// Steps is what these tests counted without a mutant. A worker ends a trial as
	// Endless only far beyond that.
	Steps int64
	// Timeout is the backstop. It does not cover the worker's own start.
	Timeout time.Duration
}
