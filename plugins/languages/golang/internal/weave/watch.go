package weave

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// A watch is a condition that a traced run evaluates both with a mutant and without.
type watch struct {
	choice
	// differs says when the two differ, if that is short to say.
	differs string
}

// Watched adds a watch, where the change lies in a condition that can be
// evaluated once more without any effect. The change itself must add no call,
// and no operation that can panic.
func (p Placement) Watched(change program.Change) Placement {
	file := change.File
	at, ok := enclosingCondition(file, change.At)
	if !ok || !p.woven || program.InConstantDeclaration(at) {
		return p
	}
	start, end := file.Span(at.Node())
	pure, total := purity(file, at.Node().(ast.Expr))
	// A condition that can panic must do so with the mutant just where it does without.
	differs := boundary(change, at)
	sameOperands := differs != "" || isComparison(at.Node()) && change.At.Parent() == at && file.TypeOf(change.At.Node()).Value != nil
	if !pure || !total && !sameOperands || end-start > small {
		return p
	}
	p.watch = &watch{differs: differs, choice: choice{
		site{unit: file.UnitOf(at), start: start, end: end, form: watched},
		file.Text[start:change.Start] + change.Text + file.Text[change.End:end],
	}}
	return p
}

// boundary returns "a == b" for a change that moves the edge of a comparison of a and b.
func boundary(change program.Change, at inspector.Cursor) string {
	if change.At != at || !isComparison(at.Node()) {
		return ""
	}
	comparison := at.Node().(*ast.BinaryExpr)
	operator := change.File.Offset(comparison.OpPos)
	left, right := change.File.Text[change.Start:operator], change.File.Text[operator+len(comparison.Op.String()):change.End]
	moved := map[token.Token]string{token.LSS: "<=", token.LEQ: "<", token.GTR: ">=", token.GEQ: ">"}[comparison.Op]
	if change.Text != left+moved+right {
		return ""
	}
	return strings.Join(strings.Fields(left+"=="+right), " ")
}

// enclosingCondition returns the nearest boolean that has a node, if nothing is
// evaluated beside it whose order a || could change.
func enclosingCondition(file *program.File, at inspector.Cursor) (inspector.Cursor, bool) {
	for ; ; at = at.Parent() {
		typed := file.TypeOf(at.Node())
		if !typed.IsValue() {
			return at, false
		}
		if typed.Value == nil && types.Default(typed.Type) == types.Typ[types.Bool] {
			break
		}
	}
	for place := at; ; place = place.Parent() {
		switch parent := place.Parent().Node().(type) {
		case *ast.ParenExpr, *ast.UnaryExpr:
		case *ast.BinaryExpr:
			return at, parent.Op == token.LAND || parent.Op == token.LOR
		case *ast.ReturnStmt:
			return at, len(parent.Results) == 1
		default:
			kind := place.ParentEdgeKind()
			return at, kind == edge.IfStmt_Cond || kind == edge.ForStmt_Cond || kind == edge.CaseClause_List
		}
	}
}

func isComparison(n ast.Node) bool {
	binary, _ := n.(*ast.BinaryExpr)
	return binary != nil && binary.Op.Precedence() == token.EQL.Precedence()
}

// purity reports whether an expression has no effect, and whether it also can't panic.
func purity(file *program.File, expression ast.Expr) (pure, total bool) {
	pure, total = true, true
	ast.Inspect(expression, func(n ast.Node) bool {
		if n == nil || file.TypeOf(n).Value != nil {
			return false
		}
		switch n := n.(type) {
		case *ast.Ident, *ast.ParenExpr:
		case *ast.SelectorExpr:
			if owner := file.TypeOf(n.X).Type; owner != nil {
				field, _, throughPointer := types.LookupFieldOrMethod(owner, true, file.Types, n.Sel.Name)
				total = total && !throughPointer && isVariable(field)
			}
		case *ast.IndexExpr, *ast.StarExpr, *ast.SliceExpr:
			total = false
		case *ast.UnaryExpr:
			pure = pure && n.Op != token.ARROW
		case *ast.BinaryExpr:
			total = total && !canPanic(file, n)
		case *ast.CallExpr:
			name, _ := n.Fun.(*ast.Ident)
			measures := file.TypeOf(n.Fun).IsBuiltin() && name != nil && name.Name == "len"
			pure = pure && (measures || file.TypeOf(n.Fun).IsType() && isBasic(file.TypeOf(n).Type))
		default:
			pure = false
		}
		return pure
	})
	return pure, total
}

func canPanic(file *program.File, operation *ast.BinaryExpr) bool {
	left, right := file.TypeOf(operation.X), file.TypeOf(operation.Y)
	switch operation.Op {
	case token.QUO, token.REM, token.SHL, token.SHR:
		return right.Value == nil
	case token.EQL, token.NEQ:
		// Interfaces may hold what can't be compared.
		return !left.IsNil() && !right.IsNil() && !isBasic(left.Type)
	}
	return false
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}
