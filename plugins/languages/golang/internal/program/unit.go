package program

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// A Unit is the least of a file that can be checked alone: a function, one
// specification of a type, variables or constants, or a group of constants
// that depend on their order.
type Unit struct {
	File *File
	inspector.Cursor
}

// UnitOf returns the unit that has a node.
func (f *File) UnitOf(at inspector.Cursor) Unit {
	below := at
	for at.Parent() != f.Cursor {
		below, at = at, at.Parent()
	}
	if group, ok := at.Node().(*ast.GenDecl); ok && !isSequence(group) {
		return Unit{f, below}
	}
	return Unit{f, at}
}

// isSequence reports whether a group has iota, or a constant that repeats the one before.
func isSequence(group *ast.GenDecl) bool {
	return group.Tok == token.CONST && slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
		for n := range ast.Preorder(spec) {
			if name, ok := n.(*ast.Ident); ok && name.Name == "iota" {
				return true
			}
		}
		return len(spec.(*ast.ValueSpec).Values) == 0
	})
}

// keyword returns the one that declares the unit.
func (u Unit) keyword() token.Token {
	for group := range u.Enclosing((*ast.GenDecl)(nil)) {
		return group.Node().(*ast.GenDecl).Tok
	}
	return token.FUNC
}

// IsSound reports whether the unit has no error as it is.
func (u Unit) IsSound() bool {
	start, end := u.File.Span(u.Node())
	return !slices.ContainsFunc(u.File.Errors, func(failure Error) bool { return start <= failure.Offset && failure.Offset <= end })
}

// declaredNames returns the names that a unit's syntax declares.
func declaredNames(n ast.Node) []*ast.Ident {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{n.Name}
	case *ast.TypeSpec:
		return []*ast.Ident{n.Name}
	case *ast.ValueSpec:
		return n.Names
	}
	var names []*ast.Ident
	for _, spec := range n.(*ast.GenDecl).Specs {
		names = append(names, declaredNames(spec)...)
	}
	return names
}
