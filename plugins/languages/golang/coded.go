package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/pattern"
)

// coded has the built-in mutators that no pattern can say. Each sees every node.
var coded = map[pattern.Name]func(node) []pattern.Change{
	pattern.Condition:       conditions,
	pattern.Number:          numbers,
	pattern.ReturnValue:     returnValues,
	pattern.RemoveStatement: removals,
	pattern.LoopControl:     shortLoops,
	pattern.ErrorCheck:      errorChecks,
	pattern.Collection:      collections,
	pattern.String:          texts,
}

func becomes(n node, texts ...string) []pattern.Change {
	var changes []pattern.Change
	for _, text := range texts {
		changes = append(changes, dialect.Replace(n.Node, text)...)
	}
	return changes
}

func conditions(n node) []pattern.Change {
	switch parent := n.Parent; {
	case n.isConstant() || isErrorCheck(n):
	case n.Field == "Cond" && parent.Is("ForStmt"):
		return becomes(n, "false")
	case n.Field == "Cond" && onlyGuards(n):
		return becomes(n, "true")
	case n.Field == "Cond", n.Field == "List" && parent.Is("CaseClause") && parent.Parent.Parent.Is("SwitchStmt") && parent.Parent.Parent.Child("Tag") == nil:
		return becomes(n, "true", "false")
	}
	return nil
}

// onlyGuards reports whether making a comparison false is the same as removing
// the one statement that it guards.
func onlyGuards(condition node) bool {
	body := condition.parent().child("Body").children("List")
	if !condition.Is("BinaryExpr") || condition.Parent.Child("Else") != nil || len(body) != 1 || !isRemovable(body[0]) {
		return false
	}
	for below := range condition.All() {
		if below.Is("CallExpr") && condition.with(below).callee() != "len" {
			return false
		}
	}
	return true
}

// isErrorCheck reports whether a node is the err != nil of an if.
func isErrorCheck(n node) bool {
	return n.Field == "Cond" && n.Parent.Is("IfStmt") && n.Is("BinaryExpr") && n.Operator() == "!=" && n.child("X").isError() && n.child("Y").typed().IsNil()
}

func errorChecks(n node) []pattern.Change {
	switch {
	case isErrorCheck(n):
		return becomes(n, "false")
	case isErrorResult(n):
		return becomes(n, "nil")
	}
	return nil
}

// resultType returns the declared type of what a node returns, or nil if it is not one result of a return.
func resultType(n node) types.Type {
	if n.Field != "Results" || !n.Parent.Is("ReturnStmt") {
		return nil
	}
	var signature types.Type
	switch function := n.with(n.Inside("FuncLit", "FuncDecl")).cursor().Node().(type) {
	case *ast.FuncLit:
		signature = n.file.TypeOf(function).Type
	case *ast.FuncDecl:
		signature = n.file.Package.Info.Defs[function.Name].Type()
	}
	results := signature.(*types.Signature).Results()
	if results.Len() != len(n.Parent.Named()) {
		return nil
	}
	return results.At(n.cursor().ParentEdgeIndex()).Type()
}

func isErrorResult(n node) bool {
	return resultType(n) == types.Universe.Lookup("error").Type() && !n.typed().IsNil()
}

func returnValues(n node) []pattern.Change {
	result := resultType(n)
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
		return becomes(n, writtenResult(n)+"{}")
	}
	if isNilable(result) {
		return becomes(n, "nil")
	}
	return becomes(n, "*new("+writtenResult(n)+")")
}

// writtenResult returns the type of a result as the function's signature writes it.
func writtenResult(n node) string {
	var signature *ast.FuncType
	switch function := n.with(n.Inside("FuncLit", "FuncDecl")).cursor().Node().(type) {
	case *ast.FuncLit:
		signature = function.Type
	case *ast.FuncDecl:
		signature = function.Type
	}
	index := n.cursor().ParentEdgeIndex()
	for _, field := range signature.Results.List {
		if index -= max(1, len(field.Names)); index < 0 {
			return n.text(field.Type)
		}
	}
	return ""
}

// isLiteral reports whether other mutators change a node's value as it is written.
func isLiteral(n node) bool {
	if n.Is("UnaryExpr") && n.Operator() == "-" {
		n = n.child("X")
	}
	return n.Is("BasicLit") || n.Text == "true" || n.Text == "false" || n.typed().IsNil()
}

func literal(n node) (constant.Value, token.Token) {
	written, ok := n.cursor().Node().(*ast.BasicLit)
	if !ok {
		return nil, token.ILLEGAL
	}
	return constant.MakeFromLiteral(written.Value, written.Kind, 0), written.Kind
}

func numbers(n node) []pattern.Change {
	value, kind := literal(n)
	if kind == token.CHAR {
		next, _ := constant.Int64Val(value)
		return []pattern.Change{{Node: n.Node, Text: strconv.QuoteRune(rune(next + 1))}}
	}
	if kind != token.INT && kind != token.FLOAT {
		return nil
	}
	var changes []pattern.Change
	for _, operator := range []token.Token{token.ADD, token.SUB} {
		if next := constant.BinaryOp(value, operator, constant.MakeInt64(1)); !repeatsOtherMutant(n, operator) {
			changes = append(changes, becomes(n, writeNumber(next, n.Text, kind))...)
		}
	}
	return changes
}

// writeNumber keeps the base of an integer, and the point of a float.
func writeNumber(value constant.Value, like string, kind token.Token) string {
	if kind == token.FLOAT {
		number, _ := constant.Float64Val(value)
		// Fifteen digits hide the noise of 0.1 + 1.
		text := strconv.FormatFloat(number, 'g', 15, 64)
		if original, _ := strconv.ParseFloat(like, 64); original == number || number > 1e14 {
			return like
		} else if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	}
	number, exact := constant.Uint64Val(value)
	if exact && len(like) > 1 && like[0] == '0' {
		if base, ok := map[byte]int{'x': 16, 'o': 8, 'b': 2}[like[1]|0x20]; ok {
			return like[:2] + strconv.FormatUint(number, base)
		}
		return "0" + strconv.FormatUint(number, 8)
	}
	return value.ExactString()
}

func texts(n node) []pattern.Change {
	switch value, kind := literal(n); {
	case kind != token.STRING:
		return nil
	case constant.StringVal(value) == "":
		return becomes(n, `"cupel"`)
	}
	return becomes(n, `""`)
}

func collections(n node) []pattern.Change {
	if !n.Is("CompositeLit") || n.Child("Type") == nil || len(n.children("Elts")) == 0 {
		return nil
	}
	switch n.underlying().(type) {
	case *types.Slice, *types.Map:
		return []pattern.Change{{Node: n.Node, Text: n.Child("Type").Text + "{}"}}
	}
	return nil
}
