// Package program loads a Go project with its types, and answers what a change
// to it would do: whether it compiles, and which constants take other values.
package program

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A Program has the packages of a project, tests included. It is not safe for
// concurrent use.
type Program struct {
	// Packages come after those that they import.
	Packages []*Package
	// Files are the project's own, by path.
	Files map[string]*File
	// Excluded has the files that build constraints leave out.
	Excluded map[string]bool

	positions *token.FileSet
	sizes     types.Sizes
	// users has the declarations that use each constant. It is filled on demand.
	users map[types.Object][]Unit
}

// A Package is one that is checked from source: the project's own, or one from
// outside that imports such a package.
type Package struct {
	*gotool.Package
	// InSuite says that the suite runs its tests.
	InSuite bool
	// Files has its tests too, and Info covers them all.
	Files []*File
	Info  *types.Info

	types *types.Package
	// cgo declares what the names of "C" stand for.
	cgo *ast.File
	// sources are the packages that it may import from source, by import path.
	sources map[string]*Package
	outside *outside
}

// A File is a parsed and checked file.
type File struct {
	// Path is relative to the project, or empty for a file from outside.
	Path    string
	Text    string
	Syntax  *ast.File
	Cursor  inspector.Cursor
	Package *Package
	// Types is the file's package, which an external test has to itself.
	Types *types.Package
	Role  Role
	// Embedded says that the file is also data, for a go:embed that must get it as it is.
	Embedded bool
	// Errors are those of the file as it is.
	Errors []Error

	program *Program
	// importUses counts the uses of each import. It is filled on demand.
	importUses map[string]int
}

// A Role tells a package's files apart.
type Role int

// The roles.
const (
	Code Role = iota
	Test
	ExternalTest
)

// An Error is a complaint of the parser or the type checker.
type Error struct {
	Offset  int
	Message string
}

// Span returns the byte offsets of a node.
func (f *File) Span(n ast.Node) (start, end int) {
	return f.Offset(n.Pos()), f.Offset(n.End())
}

// Offset returns the byte offset of a position.
func (f *File) Offset(position token.Pos) int { return int(position - f.Syntax.FileStart) }

// Line returns the line of an offset, as the compiler counts.
func (f *File) Line(offset int) int {
	return f.program.positions.Position(f.Syntax.FileStart + token.Pos(offset)).Line
}

// TypeOf returns the type and value of a node, which are zero unless it is an expression.
func (f *File) TypeOf(n ast.Node) types.TypeAndValue {
	expression, _ := n.(ast.Expr)
	return f.Package.Info.Types[expression]
}

// Lookup returns what a name means at a position.
func (f *File) Lookup(name string, position token.Pos) types.Object {
	_, object := f.Package.Info.Scopes[f.Syntax].Innermost(position).LookupParent(name, position)
	return object
}

// Linked returns the packages from source that the package's test binary has.
func (p *Package) Linked() []*Package {
	linked, seen := []*Package{p}, map[*Package]bool{p: true}
	add := func(from *Package, paths []string) {
		for _, path := range paths {
			if next := from.sources[path]; next != nil && !seen[next] {
				linked, seen[next] = append(linked, next), true
			}
		}
	}
	add(p, p.TestImports)
	add(p, p.XTestImports)
	for i := 0; i < len(linked); i++ {
		add(linked[i], linked[i].Imports)
	}
	return linked
}

// IsOutside reports whether an import path of the package leads out of the project.
func (p *Package) IsOutside(path string) bool {
	return p.sources[path] == nil || p.sources[path].Folder == ""
}
