package program

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A Change is an edit of a whole expression, or of whole statements.
type Change struct {
	File *File
	// At is the expression or statement, or else the block that has the statements.
	At inspector.Cursor
	Edit
}

// An Effect is what a change that compiles does to the program.
type Effect struct {
	// Variant is the unit of the change. It is nil for a package's constant.
	*Variant
	// Constants are the constant expressions that get other values, if the change
	// lies in a constant's declaration.
	Constants []Constant
}

// Try returns the effect of a change, or nil if it would not compile or if it
// leaves a declared constant as it is.
func (c Change) Try() *Effect {
	unit := c.File.UnitOf(c.At)
	if unit.keyword() == token.CONST {
		return c.tryConstant(unit)
	}
	variant := unit.Check(nil, c.withoutNeighbours(unit)...)
	if len(variant.Errors) > 0 || c.losesImport(variant) || c.retypesVariable(variant) {
		return nil
	}
	if !InConstantDeclaration(c.At) {
		return &Effect{Variant: variant}
	}
	if constants := variant.changedConstants(); len(constants) > 0 {
		return &Effect{variant, constants}
	}
	return nil
}

// longLiteral is the number of elements from which a literal is checked in part.
const longLiteral = 12

// withoutNeighbours adds edits that leave out the other elements of long
// literals, so that a mutant of a large table costs as little as any.
func (c Change) withoutNeighbours(unit Unit) []Edit {
	edits := []Edit{c.Edit}
	if InConstantDeclaration(c.At) {
		return edits
	}
	for at := range c.At.Enclosing() {
		if at.ParentEdgeKind() == edge.KeyValueExpr_Key {
			break
		}
		literal, ok := at.Parent().Node().(*ast.CompositeLit)
		if !ok || at.ParentEdgeKind() != edge.CompositeLit_Elts || len(literal.Elts) < longLiteral || !unit.canShorten(literal) {
			continue
		}
		start, end := c.File.Span(at.Node())
		edits = slices.Concat([]Edit{{c.File.Offset(literal.Lbrace) + 1, start, ""}}, edits, []Edit{{end, c.File.Offset(literal.Rbrace), ""}})
	}
	return edits
}

// canShorten reports whether the rest of the unit compiles whichever elements a literal has.
func (u Unit) canShorten(literal *ast.CompositeLit) bool {
	switch u.File.TypeOf(literal).Type.Underlying().(type) {
	case *types.Slice, *types.Map:
	case *types.Array:
		array, _ := literal.Type.(*ast.ArrayType)
		if array != nil {
			if _, counted := array.Len.(*ast.Ellipsis); counted {
				spec, _ := u.Node().(*ast.ValueSpec)
				return spec != nil && spec.Type == nil && spec.Values[0] == literal
			}
		}
	default:
		return false
	}
	if value, ok := u.Node().(*ast.ValueSpec); ok && slices.Contains(value.Values, ast.Expr(literal)) {
		return true
	}
	for n := range ast.Preorder(literal) {
		name, _ := n.(*ast.Ident)
		if variable, ok := u.File.Package.Info.Uses[name].(*types.Var); ok && variable.Kind() == types.LocalVar {
			return false
		}
	}
	return true
}

// retypesVariable reports whether a package's variable gets another type, which
// its users have not been checked with.
func (c Change) retypesVariable(v *Variant) bool {
	if v.unit.keyword() != token.VAR || len(v.edits) > 1 {
		return false
	}
	before := declaredNames(v.unit.Node())
	for i, name := range v.names() {
		if !SameType(c.File.Package.Info.Defs[before[i]].Type(), v.info.Defs[name].Type()) {
			return true
		}
	}
	return false
}

// losesImport reports whether the change takes the last use of an import away.
func (c Change) losesImport(v *Variant) bool {
	file := c.File
	lost := file.countImports(file.Package.Info, c.At.Node(), file.Syntax.FileStart, c.Start, c.End)
	if len(lost) == 0 {
		return false
	}
	if file.importUses == nil {
		file.importUses = file.countImports(file.Package.Info, file.Syntax, file.Syntax.FileStart, 0, len(file.Text))
	}
	from, to := v.span(c.Start, c.End)
	kept := file.countImports(v.info, v.syntax, v.syntax.FileStart, from, to)
	for name, count := range lost {
		if count == file.importUses[name] && kept[name] == 0 {
			return true
		}
	}
	return false
}

// countImports counts the uses of imports between two offsets: by name, or by
// path for those with a dot.
func (f *File) countImports(info *types.Info, within ast.Node, base token.Pos, start, end int) map[string]int {
	uses := map[string]int{}
	var selected *ast.Ident
	ast.Inspect(within, func(n ast.Node) bool {
		if n == nil || int(n.End()-base) <= start || int(n.Pos()-base) >= end {
			return false
		}
		switch n := n.(type) {
		case *ast.SelectorExpr:
			selected = n.Sel
		case *ast.Ident:
			object := info.Uses[n]
			if _, ok := object.(*types.PkgName); ok {
				uses[n.Name]++
			} else if object != nil && n != selected && object.Pkg() != nil && object.Pkg() != f.Types && object.Pkg().Scope().Lookup(n.Name) == object {
				uses["."+object.Pkg().Path()]++
			}
		}
		return true
	})
	return uses
}
