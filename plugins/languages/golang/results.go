package golang

import (
	"go/ast"
	"go/types"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

func errorChecks(n node) []pattern.Change {
	switch {
	case isErrorCheck(n):
		return becomes(n, "false")
	case isErrorResult(n):
		return becomes(n, "nil")
	}
	return nil
}

// resultType returns the type that a signature writes for a node, or nil if the
// node is not one result of a return.
func resultType(n node) ast.Expr {
	if n.Field != "Results" || !n.Parent.Is("ReturnStmt") {
		return nil
	}
	var results *ast.FieldList
	switch function := n.with(n.Inside("FuncLit", "FuncDecl")).cursor().Node().(type) {
	case *ast.FuncLit:
		results = function.Type.Results
	case *ast.FuncDecl:
		results = function.Type.Results
	}
	if index := n.cursor().ParentEdgeIndex(); results.NumFields() == len(n.Parent.Named()) {
		for _, field := range results.List {
			if index -= max(1, len(field.Names)); index < 0 {
				return field.Type
			}
		}
	}
	return nil
}

func isErrorResult(n node) bool {
	return n.file.TypeOf(resultType(n)).Type == types.Universe.Lookup("error").Type() && !n.typed().IsNil()
}

func returnValues(n node) []pattern.Change {
	written := resultType(n)
	result := n.file.TypeOf(written).Type
	if result == nil || isErrorResult(n) || isLiteral(n) {
		return nil
	}
	switch underlying := result.Underlying().(type) {
	case *types.Basic:
		switch info := underlying.Info(); {
		case info&types.IsBoolean != 0:
			return becomes(n, "true", "false")
		case info&types.IsString != 0:
			return becomes(n, `""`)
		case info&types.IsNumeric != 0:
			return becomes(n, "0")
		}
	case *types.Struct, *types.Array:
		if n.Is("CompositeLit") && len(n.children("Elts")) == 0 {
			return nil
		}
		return becomes(n, n.text(written)+"{}")
	}
	if isNilable(result) {
		return becomes(n, "nil")
	}
	return becomes(n, "*new("+n.text(written)+")")
}

// isLiteral reports whether other mutators change a node's value as it is written.
func isLiteral(n node) bool {
	if n.Is("UnaryExpr") && n.Operator() == "-" {
		n = n.child("X")
	}
	return n.Is("BasicLit") || n.Text == "true" || n.Text == "false" || n.typed().IsNil()
}
