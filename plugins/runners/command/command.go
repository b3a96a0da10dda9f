// Package command runs any test command. It reads the exit code, and the JUnit
// XML that the command writes if the test block says where.
package command

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

// Runner is the runner named "command".
var Runner = &engine.Runner{
	Name:       "command",
	IsTestFile: isTestFile,
	Loads:      loaded,
	Run:        run,
	Toolchain:  toolchain,
	Prepare:    prepare,
}

// filesArgument, as a whole argument, stands for the selected test files.
const filesArgument = "{files}"

var errNoCommand = errors.New(`the "command" runner needs a command in its test block, such as command = ["make", "test"]`)

var testName = regexp.MustCompile(`(^|/)tests?[_.-][^/]*$|([_.-](test|spec)s?|(Test|Spec)s?|IT)\.\w+$|\.(t|bats)$|(^|/)tests/[^/]+\.rs$`)
var dataFolder = regexp.MustCompile(`(^|/)(testdata|_*fixtures?_*|_*snapshots_*|resources)/`)

// isTestFile goes by the naming habits that most languages share.
func isTestFile(path string, _ []byte) bool {
	return testName.MatchString(path) && !dataFolder.MatchString(path)
}

func run(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	args, err := arguments(suite, selection.Files)
	if err != nil {
		return nil, err
	}
	if err := removeReports(suite); err != nil {
		return nil, err
	}
	result, err := process.Run(ctx, suite.Process(args...))
	if err != nil {
		return nil, err
	}
	if result.TimedOut {
		return &engine.TestRun{Output: result.Output, Failure: &engine.Failure{Kind: engine.Clock, Message: "the command hit its time limit"}}, nil
	}
	// Without a report, the command counts as one test that has no name.
	testRun := &engine.TestRun{Ran: 1}
	if suite.JUnit != "" {
		if testRun, err = readReports(suite); err != nil {
			if result.ExitCode == 0 {
				return nil, err
			}
			// A command that dies leaves no report, or half of one.
			testRun = &engine.TestRun{}
		}
	}
	testRun.Output = result.Output
	if spared := spareUnsafe(suite, testRun); !spared && testRun.Complaint() == "" && result.ExitCode != 0 {
		testRun.Failure = &engine.Failure{Kind: engine.Crash, Message: fmt.Sprintf("the command exited with %d", result.ExitCode)}
	}
	if _, ok := missing.Name(suite.Languages, result.Output); ok && suite.JUnit != "" && testRun.Failure != nil {
		testRun.Failure.Kind = engine.Missing
	}
	return testRun, narrow(testRun, selection.IDs)
}

// spareUnsafe counts the failures of unsafe tests as skips, and reports whether there were any. A command can't be told to leave them out.
func spareUnsafe(suite engine.Suite, testRun *engine.TestRun) (spared bool) {
	for i, test := range testRun.Tests {
		if suite.Mutating && test.Status == engine.TestFailed && suite.IsUnsafe(test.ID, test.Name, test.File) {
			testRun.Tests[i].Status, testRun.Tests[i].Failure, spared = engine.TestSkipped, nil, true
		}
	}
	return spared
}

func arguments(suite engine.Suite, files []string) ([]string, error) {
	var args []string
	for _, arg := range suite.Command {
		if arg != filesArgument {
			args = append(args, arg)
			continue
		}
		for _, file := range files {
			relative, err := filepath.Rel(filepath.FromSlash(suite.Dir), filepath.FromSlash(file))
			if err != nil {
				return nil, err
			}
			if relative[0] == '-' {
				relative = "./" + relative
			}
			args = append(args, relative)
		}
	}
	if len(args) == 0 {
		return nil, errNoCommand
	}
	return args, nil
}

// narrow drops the results that were not asked for: a command can't be told
// which tests to run.
func narrow(testRun *engine.TestRun, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	testRun.Tests = slices.DeleteFunc(testRun.Tests, func(test engine.TestResult) bool { return !slices.Contains(ids, test.ID) })
	for _, id := range ids {
		if testRun.Failure == nil && !slices.ContainsFunc(testRun.Tests, func(test engine.TestResult) bool { return test.ID == id }) {
			return fmt.Errorf("the command ran no test %q", id)
		}
	}
	return nil
}

// toolchain knows only the program that the command starts.
func toolchain(_ context.Context, suite engine.Suite) (map[string]string, error) {
	if len(suite.Command) == 0 {
		return nil, errNoCommand
	}
	program, err := process.LookPath(suite.Command[0], suite.Path(), suite.Environ)
	if err != nil {
		return nil, err
	}
	if _, inProject := suite.Workspace.Relative(program); inProject {
		return map[string]string{}, nil
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	return map[string]string{filepath.Base(program): fmt.Sprintf("%.8x", sha256.Sum256(content))}, nil
}
