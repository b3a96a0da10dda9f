package cargotest

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// buildAround builds the tests. Unless it is for a mutant, those that use a name which does not exist are left out
// of their files until restore is called, and fail: one test of new code must not keep another from its proof.
func buildAround(ctx context.Context, project *cargo.Project, targets []string) (build *cargo.Build, unbuilt []engine.TestResult, restore func() error, err error) {
	workspace, edited := project.Workspace, map[string][]byte{}
	restore = func() (err error) {
		for file := range edited {
			text, readErr := workspace.Snapshot.ReadFile(file)
			err = errors.Join(err, readErr, workspace.Write(file, text))
		}
		return err
	}
	first, err := project.BuildTests(ctx, targets...)
	for build = first; err == nil && len(build.Errors) > 0; build, err = project.BuildTests(ctx, targets...) {
		known := len(unbuilt)
		for _, said := range build.Errors {
			file, test, found := testAt(project, said)
			if !found || !isMissing(said) {
				continue
			}
			name := file.Module + test.Name
			result := engine.TestResult{
				ID: said.Target.File + ":" + name, Name: name, Group: said.Target.File, File: file.Path, Line: file.Line(test.Start), EndLine: file.Line(test.End - 1),
				Status: engine.TestFailed, Failure: buildFailure([]cargo.Diagnostic{said}),
			}
			if edited[file.Path] == nil {
				edited[file.Path], _ = workspace.Snapshot.ReadFile(file.Path) // testAt has read it.
			}
			rustsyntax.Blank(edited[file.Path][test.Start:test.End])
			unbuilt = lo.UniqBy(append(unbuilt, result), func(test engine.TestResult) string { return test.ID })
		}
		if len(unbuilt) == known {
			return first, nil, restore, nil
		}
		for file, text := range edited {
			if err := workspace.Write(file, text); err != nil {
				return nil, nil, restore, err
			}
		}
	}
	return build, unbuilt, restore, err
}

// testAt returns the test that an error lies in, if its file is as the snapshot has it.
func testAt(project *cargo.Project, said cargo.Diagnostic) (file rustsyntax.File, test rustsyntax.Test, found bool) {
	if project.Mutating || said.Target == nil || len(said.Spans) == 0 {
		return file, test, false
	}
	span, crate := said.Spans[0], rustsyntax.Crate(project.Workspace.Snapshot.ReadFile, said.Target.File)
	at := slices.IndexFunc(crate, func(file rustsyntax.File) bool { return file.Path == span.File })
	entry, _ := project.Workspace.Snapshot.Entry(span.File)
	if info, err := project.Workspace.Fs().Stat(span.File); at < 0 || err != nil || info.Size() != entry.Size {
		return file, test, false
	}
	test, found = lo.Find(crate[at].Tests, func(test rustsyntax.Test) bool { return test.Start <= span.Start && span.Start < test.End })
	return crate[at], test, found
}
