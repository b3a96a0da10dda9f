package program

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// Reread takes in the new text of a test file. It is parsed but not checked, so its expressions have no types.
func (p *Program) Reread(name string, text []byte) (*File, error) {
	at := slices.IndexFunc(p.Packages, func(pkg *Package) bool { return pkg.InSuite && pkg.Folder == path.Dir(name) })
	if at < 0 || p.Excluded[name] {
		return nil, fmt.Errorf("%s is in no package of the suite", name)
	}
	syntax, err := parser.ParseFile(p.positions, path.Base(name), text, parseMode)
	if err != nil {
		return nil, err
	}
	pkg := p.Packages[at]
	file := &File{Path: name, Text: string(text), Syntax: syntax, Package: pkg, Role: Test, Types: types.NewPackage(pkg.ImportPath, pkg.Name), program: p}
	if strings.HasSuffix(syntax.Name.Name, "_test") {
		file.Role = ExternalTest
	}
	file.Cursor, _ = inspector.New([]*ast.File{syntax}).Root().FirstChild()
	for _, declaration := range syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
			file.Types.Scope().Insert(types.NewFunc(function.Pos(), file.Types, function.Name.Name, nil))
		}
	}
	if old := slices.Index(pkg.Files, p.Files[name]); old >= 0 {
		pkg.Files[old] = file
	} else {
		pkg.Files, pkg.TestGoFiles = append(pkg.Files, file), append(pkg.TestGoFiles, path.Base(name))
	}
	p.Files[name] = file
	return file, nil
}

// MayNameConstant reports whether a file has the name of some constant of the project's code.
func (f *File) MayNameConstant() bool {
	linked := f.Package.Linked()
	for at := range f.Cursor.Preorder((*ast.Ident)(nil)) {
		if slices.ContainsFunc(linked, func(pkg *Package) bool {
			_, isConstant := pkg.types.Scope().Lookup(at.Node().(*ast.Ident).Name).(*types.Const)
			return isConstant
		}) {
			return true
		}
	}
	return false
}
