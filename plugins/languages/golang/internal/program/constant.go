package program

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A Constant is a whole constant expression, outside any constant's declaration,
// and what a change makes of it.
type Constant struct {
	File *File
	At   inspector.Cursor
	// Becomes is zero where that is not known, as in the length of an array.
	Becomes types.TypeAndValue
}

// InConstantDeclaration reports whether a node is part of one.
func InConstantDeclaration(at inspector.Cursor) bool {
	for group := range at.Enclosing((*ast.GenDecl)(nil)) {
		return group.Node().(*ast.GenDecl).Tok == token.CONST
	}
	return false
}

// WholeConstant returns the largest constant expression that has a node.
func (f *File) WholeConstant(at inspector.Cursor) (whole inspector.Cursor, ok bool) {
	for above := range at.Enclosing() {
		if _, isExpression := above.Node().(ast.Expr); !isExpression {
			break
		}
		if f.TypeOf(above.Node()).Value != nil {
			whole, ok = above, true
		}
	}
	return whole, ok
}

// SameConstant reports whether two expressions are the same constant.
func SameConstant(a, b types.TypeAndValue) bool {
	return a.Value != nil && b.Value != nil && SameType(a.Type, b.Type) && constant.Compare(a.Value, token.EQL, b.Value)
}

// changedConstants compares the unit's constant expressions with the variant's.
func (v *Variant) changedConstants() []Constant {
	var changed []Constant
	file := v.unit.File
	v.unit.Inspect(nil, func(at inspector.Cursor) bool {
		if group, ok := at.Node().(*ast.GenDecl); ok && group.Tok == token.CONST {
			return false
		}
		before := file.TypeOf(at.Node())
		if before.Value == nil {
			return true
		}
		if after := v.TypeOf(at.Node()); !SameConstant(before, after) {
			changed = append(changed, Constant{file, at, after})
		}
		return false
	})
	return changed
}

// tryConstant gives the package's constants their new values for a while, and
// checks each declaration that uses one.
func (c Change) tryConstant(edited Unit) *Effect {
	saved := map[*types.Const]types.Const{}
	defer func() {
		for object, original := range saved {
			*object = original
		}
	}()
	users, ok := c.propagate(edited, saved)
	if !ok || len(saved) == 0 {
		return nil
	}
	effect := &Effect{}
	for _, user := range users {
		if length, sizes := user.arrayLength(saved); sizes {
			if !c.File.checkPackage(c.Edit) {
				return nil
			}
			return &Effect{Constants: []Constant{{File: user.File, At: length}}}
		}
		variant := user.Check(nil)
		if len(variant.Errors) > 0 {
			return nil
		}
		effect.Constants = append(effect.Constants, variant.changedConstants()...)
	}
	return effect
}

// propagate evaluates constants until none changes, and returns the other
// declarations that use those which did.
func (c Change) propagate(edited Unit, saved map[*types.Const]types.Const) (users []Unit, ok bool) {
	for queue := []Unit{edited}; len(queue) > 0; queue = queue[1:] {
		unit, edits := queue[0], []Edit(nil)
		if unit == edited {
			edits = []Edit{c.Edit}
		}
		variant := unit.Check(nil, edits...)
		if len(variant.Errors) > 0 || unit == edited && c.losesImport(variant) {
			return nil, false
		}
		for i, name := range declaredNames(unit.Node()) {
			object, _ := unit.File.Package.Info.Defs[name].(*types.Const)
			now, _ := variant.info.Defs[variant.names()[i]].(*types.Const)
			if object == nil || now == nil || SameConstant(asExpression(object), asExpression(now)) {
				continue
			}
			if _, known := saved[object]; !known {
				saved[object] = *object
			}
			*object = *types.NewConst(object.Pos(), object.Pkg(), object.Name(), now.Type(), now.Val())
			for _, user := range c.File.program.usersOf(object) {
				switch isConstant := user.keyword() == token.CONST; {
				case isConstant && !slices.Contains(queue[1:], user):
					queue = append(queue, user)
				case !isConstant && !slices.Contains(users, user):
					users = append(users, user)
				}
			}
		}
	}
	return users, true
}

func asExpression(object *types.Const) types.TypeAndValue {
	return types.TypeAndValue{Type: object.Type(), Value: object.Val()}
}

// arrayLength finds a changed constant that sizes an array where other declarations see it.
func (u Unit) arrayLength(changed map[*types.Const]types.Const) (inspector.Cursor, bool) {
	for at := range u.Preorder((*ast.Ident)(nil)) {
		object, _ := u.File.Package.Info.Uses[at.Node().(*ast.Ident)].(*types.Const)
		if _, ok := changed[object]; !ok {
			continue
		}
		if whole, _ := u.File.WholeConstant(at); whole.Valid() && u.File.ShapesArray(whole) && !inBody(whole) {
			return whole, true
		}
	}
	return inspector.Cursor{}, false
}

// ShapesArray reports whether a whole constant expression is an array's length,
// or an index in a literal. There the language needs a constant.
func (f *File) ShapesArray(whole inspector.Cursor) bool {
	if whole.ParentEdgeKind() == edge.KeyValueExpr_Key {
		literal := f.TypeOf(whole.Parent().Parent().Node()).Type
		if pointer, ok := literal.Underlying().(*types.Pointer); ok {
			literal = pointer.Elem()
		}
		_, isMap := literal.Underlying().(*types.Map)
		return !isMap
	}
	return whole.ParentEdgeKind() == edge.ArrayType_Len
}

func inBody(at inspector.Cursor) bool {
	for range at.Enclosing((*ast.BlockStmt)(nil)) {
		return true
	}
	return false
}

func (p *Program) usersOf(object types.Object) []Unit {
	if p.users == nil {
		p.users = map[types.Object][]Unit{}
		for _, pkg := range p.Packages {
			for _, file := range pkg.Files {
				p.indexConstants(file)
			}
		}
	}
	return p.users[object]
}

func (p *Program) indexConstants(file *File) {
	for at := range file.Cursor.Preorder((*ast.Ident)(nil)) {
		if object, ok := file.Package.Info.Uses[at.Node().(*ast.Ident)].(*types.Const); ok && object.Pkg() != nil {
			known := p.users[object]
			if unit := file.UnitOf(at); unit.IsSound() && (len(known) == 0 || known[len(known)-1] != unit) {
				p.users[object] = append(known, unit)
			}
		}
	}
}
