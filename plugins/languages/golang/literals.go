package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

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
		if text, ok := pattern.WriteFloat(number); ok {
			return text
		}
		return like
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
