package rapid

import (
	"cmp"
	"context"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// prepare wraps the suite's properties, and returns the IDs of the tests that may reach one.
func prepare(ctx context.Context, suite engine.Suite) ([]string, error) {
	project, err := gotool.Open(suite)
	if err != nil {
		return nil, err
	}
	if _, err := project.Anchor(); err != nil {
		return nil, err
	}
	var all []*declaration
	for _, target := range project.Targets {
		packages, err := project.List(ctx, target, append([]string{"-find"}, target.Patterns...)...)
		if err != nil {
			return nil, err
		}
		for _, listed := range slices.DeleteFunc(packages, func(listed *gotool.Package) bool { return listed.Folder == "" }) {
			files := listed.TestFiles()
			for _, name := range listed.GoFiles {
				files = append(files, path.Join(listed.Folder, name))
			}
			for _, file := range files {
				source, _ := suite.Workspace.Snapshot.ReadFile(file)
				all = append(all, declarations(listed, file, source)...)
			}
			if err := seeded.Apply(suite.Workspace, listed, files); err != nil {
				return nil, err
			}
		}
	}
	return testsThatReach(all), nil
}

// properties finds the function that is given to each rapid.Check and rapid.MakeCheck.
func properties(file *ast.File) []ast.Expr {
	var names []string
	for _, imported := range file.Imports {
		if imported.Path.Value == importPath {
			prefix := strings.TrimPrefix(cmp.Or(imported.Name, ast.NewIdent("rapid")).Name+".", "..")
			names = append(names, prefix+"Check", prefix+"MakeCheck")
		}
	}
	var found []ast.Expr
	ast.Inspect(file, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 && slices.Contains(names, types.ExprString(call.Fun)) {
			found = append(found, call.Args[len(call.Args)-1])
		}
		return names != nil
	})
	return found
}
