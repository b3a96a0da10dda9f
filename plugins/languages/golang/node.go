package golang

import (
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// A node is a piece of syntax that also knows its type. Its Node may be nil.
type node struct {
	*pattern.Node
	tree *tree
	file *program.File
}

func (n node) with(other *pattern.Node) node { return node{other, n.tree, n.file} }
func (n node) parent() node                  { return n.with(n.Parent) }
func (n node) child(field string) node       { return n.with(n.Child(field)) }

// children returns those that are held in one field.
func (n node) children(field string) []node {
	var found []node
	for _, child := range n.Named() {
		if child.Field == field {
			found = append(found, n.with(child))
		}
	}
	return found
}

// cursor is that of the node or, for a token or a run of statements, of its parent.
func (n node) cursor() inspector.Cursor {
	if at, ok := n.tree.cursors[n.Node]; ok {
		return at
	}
	return n.tree.cursors[n.Parent]
}

func (n node) text(of ast.Node) string {
	start, end := n.file.Span(of)
	return n.file.Text[start:end]
}

func (n node) typed() types.TypeAndValue {
	if n.Node == nil {
		return types.TypeAndValue{}
	}
	return n.file.TypeOf(n.cursor().Node())
}

// underlying is nil for a node without a type.
func (n node) underlying() types.Type {
	if t := n.typed().Type; t != nil {
		return t.Underlying()
	}
	return nil
}

func (n node) has(property types.BasicInfo) bool {
	basic, ok := n.underlying().(*types.Basic)
	return ok && basic.Info()&property != 0
}

func (n node) isConstant() bool { return n.typed().Value != nil }

// equals reports whether the node is a constant that is written so, such as 0 or false.
func (n node) equals(exact string) bool {
	value := n.typed().Value
	if value != nil && value.Kind() == constant.Float {
		value = constant.ToInt(value)
	}
	return value != nil && value.ExactString() == exact
}

func (n node) isError() bool {
	return n.typed().Type == types.Universe.Lookup("error").Type()
}

// callee returns the name of the function that a call names, as in "len" or "strconv.ParseFloat".
func (n node) callee() string {
	if !n.Is("CallExpr") {
		return ""
	}
	switch callee := typeutil.Callee(n.file.Package.Info, n.cursor().Node().(*ast.CallExpr)).(type) {
	case *types.Builtin:
		return callee.Name()
	case *types.Func:
		return callee.FullName()
	}
	return ""
}

// isNilable reports whether nil is a value of a type.
func isNilable(t types.Type) bool {
	if _, isParameter := t.(*types.TypeParam); t == nil || isParameter {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return true
	}
	return false
}
