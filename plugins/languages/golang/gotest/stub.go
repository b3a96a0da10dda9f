package gotest

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// maxStubs bounds the builds that one run may try.
const maxStubs = 20

// runAroundMissing is run, but a test that uses a name which does not exist fails
// alone, and the rest of the selected files still run. The run keeps its failure.
func runAroundMissing(ctx context.Context, suite engine.Suite, selection engine.Selection) (_ *engine.TestRun, err error) {
	first, err := run(ctx, suite, selection)
	if err != nil || suite.Mutating || selection.FailFast || len(selection.Files) == 0 || first.Failure == nil || first.Failure.Kind != engine.Missing {
		return first, err
	}
	originals, stubbed := map[string][]byte{}, map[engine.Frame]*engine.Failure{}
	defer func() {
		for file, text := range originals {
			err = errors.Join(err, suite.Workspace.Write(file, text))
		}
	}()
	latest := first
	for tries := 0; latest.Failure != nil; tries++ {
		failure := latest.Failure
		if tries == maxStubs || len(failure.Stack) == 0 || !strings.HasSuffix(failure.Stack[0].File, "_test.go") {
			return first, nil
		}
		file := failure.Stack[0].File
		text, err := afero.ReadFile(suite.Workspace.Fs(), file)
		if err != nil {
			return nil, err
		}
		edited, testLine := stubOut(text, failure)
		if edited == nil {
			return first, nil
		}
		if originals[file] == nil {
			originals[file] = text
		}
		if testLine > 0 {
			stubbed[engine.Frame{File: file, Line: testLine}] = failure
		}
		if err := suite.Workspace.Write(file, edited); err != nil {
			return nil, err
		}
		latest, err = run(ctx, suite, selection)
		if err != nil {
			return first, context.Cause(ctx)
		}
	}
	for i, test := range latest.Tests {
		if failure := stubbed[engine.Frame{File: test.File, Line: test.Line}]; failure != nil {
			latest.Tests[i].Status, latest.Tests[i].Failure = engine.TestFailed, failure
		}
	}
	latest.Failure = first.Failure
	return latest, nil
}

// stubOut empties the test that has a missing name and gives its line, or blanks
// an import that only such a test used. Every line keeps its number. It returns
// nil for any other failure.
func stubOut(text []byte, failure *engine.Failure) (edited []byte, testLine int) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, 0
	}
	at := func(position token.Pos) token.Position { return positions.PositionFor(position, false) }
	holds := func(node ast.Node) bool {
		return at(node.Pos()).Line <= failure.Stack[0].Line && failure.Stack[0].Line <= at(node.End()).Line
	}
	for _, imported := range syntax.Imports {
		if holds(imported) && strings.HasSuffix(failure.Message, "and not used") {
			return slices.Concat(text[:at(imported.Pos()).Offset], []byte("_ "), text[at(imported.Path.Pos()).Offset:]), 0
		}
	}
	for _, declaration := range syntax.Decls {
		if test, ok := declaration.(*ast.FuncDecl); ok && failure.Kind == engine.Missing && gotool.IsTest(test) && holds(test) {
			start, end := at(test.Body.Pos()).Offset, at(test.Body.End()).Offset
			// Without the comment, an example would not run at all.
			empty := "{ /* Output: */" + strings.Repeat("\n", bytes.Count(text[start:end], []byte("\n"))) + "}"
			return slices.Concat(text[:start], []byte(empty), text[end:]), at(test.Pos()).Line
		}
	}
	return nil, 0
}
