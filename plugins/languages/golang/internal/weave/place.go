// Package weave writes many mutants of a Go program into one, each behind a
// switch. The woven code has no generics, so it builds under any go line.
package weave

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// A Placement says how one mutant is woven. The zero value is that of a mutant
// which can't be.
type Placement struct {
	woven   bool
	choices []choice
	watch   *watch
}

// A choice is a mutant's replacement at one site, or there a constant's new value.
type choice struct {
	site
	text string
}

// A site is a span of a file in which the woven program chooses.
type site struct {
	unit       program.Unit
	start, end int
	form       form
	// at is the node of a site that needs its type written out.
	at inspector.Cursor
}

// A form is a way to choose. Of two sites with one span, the earlier form is the outer.
type form int

const (
	// statements: if At(s) == 0 { original } else { replacement }
	statements form = iota
	// definition: var t T; if At(s) == 0 { t = original } else { t = replacement }; x := t
	definition
	// clause is that inside a function literal, for the header of a for, if or switch.
	clause
	// condition: At(s) == 0 && (original) || Variant[s] == 1 && (replacement)
	condition
	// value: func() T { if At(s) == 0 { return original }; return replacement }()
	value
	// watched: Tracing && Differ(s, original, replacement) || (original)
	watched
	// constantValue: T(Int(s, original)). The new value comes with the trial.
	constantValue
)

// small is the length up to which code is copied for the sake of a better form.
const small = 240

// Place finds the sites for a change. It is false for a change that does not
// compile, or that leaves a constant as it is.
func Place(change program.Change) (Placement, bool) {
	effect := change.Try()
	if effect == nil {
		return Placement{}, false
	}
	if change.File.Embedded {
		return Placement{}, true
	}
	if program.InConstantDeclaration(change.At) {
		return placeConstants(effect.Constants), true
	}
	at := change.At
	if whole, ok := change.File.WholeConstant(at); ok {
		becomes := effect.TypeOf(whole.Node())
		if program.SameConstant(change.File.TypeOf(whole.Node()), becomes) {
			return Placement{}, false
		}
		if placed := placeConstants([]program.Constant{{File: change.File, At: whole, Becomes: becomes}}); placed.woven {
			return placed, true
		}
		at = whole
	}
	p := placer{Change: change, effect: effect, unit: change.File.UnitOf(at)}
	if best, ok := p.choose(at); ok {
		return Placement{woven: true, choices: []choice{best}}, true
	}
	return Placement{}, true
}

type placer struct {
	program.Change
	effect *program.Effect
	unit   program.Unit
}

// choose climbs from a change as far as the code stays small and is sure to
// run. A whole statement keeps the order of evaluation as it is, and all its
// mutants share one site.
func (p placer) choose(at inspector.Cursor) (best choice, found bool) {
	if _, isExpression := at.Node().(ast.Expr); !isExpression {
		form, ok := statementForm(at)
		_, isBlock := at.Node().(*ast.BlockStmt)
		if start, end := p.File.Span(at.Node()); isBlock || start != p.Start || end != p.End {
			form, ok = statements, true
		}
		return choice{site{unit: p.unit, start: p.Start, end: p.End, form: form}, p.Text}, ok && !p.effect.Declares(p.Start, p.End)
	}
	consider := func(form form) {
		start, end := p.File.Span(at.Node())
		if length := end - start - (p.End - p.Start) + len(p.Text); !found || length <= small {
			best, found = choice{site{p.unit, start, end, form, at}, p.File.Text[start:p.Start] + p.Text + p.File.Text[p.End:end]}, true
			if form != value && form != definition {
				best.at = inspector.Cursor{}
			}
		}
	}
	for ; ; at = at.Parent() {
		if _, isExpression := at.Node().(ast.Expr); !isExpression {
			if form, ok := statementForm(at); ok && isSimple(at.Node()) {
				consider(form)
			} else if p.canDefine(at) {
				consider(definition)
			}
			return best, found
		}
		before, after := p.File.TypeOf(at.Node()), p.effect.TypeOf(at.Node())
		switch {
		case !before.IsValue() || !after.IsValue() || !isPlainValue(at, before):
		case isBoolean(before.Type) && isBoolean(after.Type):
			consider(condition)
		case program.SameType(before.Type, after.Type) && !needsOwnFrame(at) && canSpell(p.File, at.Node().Pos(), before.Type):
			consider(value)
		}
		if parent, ok := at.Parent().Node().(*ast.BinaryExpr); ok && found && (parent.Op == token.LAND || parent.Op == token.LOR) {
			return best, true
		}
	}
}

// statementForm returns the form that can take a statement's place.
func statementForm(at inspector.Cursor) (form, bool) {
	switch n := at.Node().(type) {
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			return 0, false
		}
	case *ast.DeclStmt:
		return 0, false
	}
	switch at.ParentEdgeKind() {
	case edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body, edge.LabeledStmt_Stmt, edge.IfStmt_Else:
		return statements, true
	case edge.ForStmt_Init, edge.ForStmt_Post, edge.IfStmt_Init, edge.SwitchStmt_Init, edge.TypeSwitchStmt_Init:
		return clause, !needsOwnFrame(at)
	}
	return 0, false
}

func isSimple(statement ast.Node) bool {
	switch statement.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.ReturnStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// isPlainValue reports whether any other expression of the same value could stand in a node's place.
func isPlainValue(at inspector.Cursor, typed types.TypeAndValue) bool {
	if _, several := typed.Type.(*types.Tuple); several && typed.HasOk() {
		return false
	}
	switch n := at.Node().(type) {
	case *ast.CompositeLit:
		if n.Type == nil {
			return false
		}
	case *ast.TypeAssertExpr:
		if n.Type == nil {
			return false
		}
	}
	at = at.UnparenEnclosing()
	switch at.ParentEdgeKind() {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value,
		edge.CallExpr_Fun, edge.ExprStmt_X, edge.GoStmt_Call, edge.DeferStmt_Call:
		return false
	case edge.AssignStmt_Rhs:
		return at.Parent().ParentEdgeKind() != edge.CommClause_Comm
	case edge.UnaryExpr_X:
		return at.Parent().Node().(*ast.UnaryExpr).Op != token.AND
	case edge.SelectorExpr_X, edge.IndexExpr_X, edge.SliceExpr_X:
		return !typed.Addressable()
	}
	return true
}

func isBoolean(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

// needsOwnFrame reports whether code would recover nothing, or see another
// caller, inside a function literal.
func needsOwnFrame(at inspector.Cursor) bool {
	found := false
	at.Inspect([]ast.Node{(*ast.Ident)(nil), (*ast.FuncLit)(nil)}, func(below inspector.Cursor) bool {
		name, _ := below.Node().(*ast.Ident)
		found = found || name != nil && (name.Name == "recover" || name.Name == "Caller" || name.Name == "Callers")
		return false
	})
	return found
}
