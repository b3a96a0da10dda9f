// Package golang finds the mutants of Go code, and weaves them into one program.
package golang

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/suggest"
)

// Language is Go.
var Language = &engine.Language{
	Name:            name,
	Extensions:      []string{".go"},
	Ecosystem:       ecosystem,
	FolderScope:     true,
	IsTestSide:      isTestSide,
	TestDeclaration: testDeclaration,
	Sources:         sources,
	Mutators:        catalogue,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Compiles:        compiles,
	Suggester:       suggest.Suggester,
}

const name = "go"

// helperFolders hold, by convention, what only tests use.
var helperFolders = []string{"testdata", "testutil", "testutils", "testhelper", "testhelpers"}

func isTestSide(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	// Outside internal, a package "testing" may be one that ships.
	helps := strings.Contains("/"+file, "/internal/testing/") ||
		slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(helperFolders, folder) })
	return strings.HasSuffix(file, "_test.go") || path.Ext(file) == ".golden" || helps && !slices.Contains(folders, "vendor")
}

// Code in such a folder that takes a test's handle serves another tier of tests. Without one, it may be the product.
var (
	tierFolder = regexp.MustCompile(`(^|/)(acceptance|e2e|integration|tests?)/`)
	testHandle = regexp.MustCompile(`\btesting\.TB?\b`)
)

func servesTests(project afero.Fs, file string) bool {
	if !tierFolder.MatchString(file) {
		return false
	}
	text, _ := afero.ReadFile(project, file) // Finding its mutants tells what is wrong with a file.
	return testHandle.Match(text)
}

// sources are the files under the suite's folder that ./... can match, but for its examples and what serves tests.
func sources(project afero.Fs, test engine.Test, ownSettings bool) (func(string) bool, error) {
	prefix := strings.TrimPrefix(path.Clean(test.Dir)+"/", "./")
	return func(file string) bool {
		below, ok := strings.CutPrefix(file, prefix)
		top, _, _ := strings.Cut(below, "/")
		// Under a lock, a word in a file must not take it out of the run.
		return ok && top != "example" && top != "examples" && !gotool.IsHidden(below) && !isTestSide(file) && (!ownSettings || !servesTests(project, file))
	}, nil
}

// compiles builds the suite's packages and their tests, and runs nothing.
func compiles(ctx context.Context, suite engine.Suite, _ string) (bool, error) {
	project, err := openProject(suite)
	if err != nil {
		return false, err
	}
	if _, err := project.Anchor(); err != nil {
		return false, err
	}
	for _, target := range project.Targets {
		spec := project.Go(target, "test", append([]string{"-vet=off", "-c", "-o", os.DevNull}, target.Patterns...)...)
		// The suite's limit may be one for a mutant's tests alone.
		spec.Timeout = 0
		if built, err := process.Run(ctx, spec); err != nil || built.ExitCode != 0 {
			return false, err
		}
	}
	return true, nil
}

// openProject reads the code as plain `go test` would where the command is another,
// such as `make test`. Whether that command will do is for the runner to say.
func openProject(suite engine.Suite) (*gotool.Project, error) {
	if _, err := gotool.ParseCommand(suite.Command); err != nil {
		suite.Command = nil
	}
	return gotool.Open(suite)
}
