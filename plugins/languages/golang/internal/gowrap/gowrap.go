// Package gowrap puts a helper between a Go package and the functions that it
// hands to a testing tool. No line of the package moves.
package gowrap

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A Helper is a package of one file, with a function Wrap that returns its argument's type.
type Helper struct {
	// Name is that of its folder and import, so it must be no name of the project's.
	Name   string
	Source []byte
	// Pick returns the expressions to pass through Wrap.
	Pick func(*ast.File) []ast.Expr
}

// Apply rewrites some files of a package in a workspace.
func (h Helper) Apply(workspace *world.Workspace, in *gotool.Package, files []string) error {
	for _, file := range files {
		source, err := workspace.Snapshot.ReadFile(file)
		if err != nil {
			continue // The world's setup made it.
		}
		wrapped := h.Rewrite(source, in.ImportPath+"/"+h.Name)
		if wrapped == nil {
			continue
		}
		if err := workspace.Write(file, wrapped); err != nil {
			return err
		}
		if err := workspace.Write(path.Join(in.Folder, h.Name, h.Name+".go"), h.Source); err != nil {
			return err
		}
	}
	return nil
}

// Rewrite returns nil where there is nothing to wrap, or the compiler has an error to explain.
func (h Helper) Rewrite(source []byte, importPath string) []byte {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	for _, picked := range h.Pick(syntax) {
		insertions = append(insertions, insertion{picked.Pos(), h.Name + ".Wrap("}, insertion{picked.End(), ")"})
	}
	if insertions == nil {
		return nil
	}
	insertions = append(insertions, insertion{syntax.Name.End(), fmt.Sprintf("; import %s %q", h.Name, importPath)})
	slices.SortFunc(insertions, func(a, b insertion) int { return int(b.at - a.at) })
	wrapped := slices.Clone(source)
	for _, next := range insertions {
		wrapped = slices.Insert(wrapped, positions.File(next.at).Offset(next.at), []byte(next.text)...)
	}
	return wrapped
}
