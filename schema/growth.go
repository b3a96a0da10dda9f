package schema

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// maxText bounds the text that one expression may make on the way to its value, so
// that the value can be refused before it fills the memory.
const maxText = 64 << 20

var errTooMuchText = errors.New("it would make more than 64 MiB of text")

// weigh counts a value's elements and the bytes of its text, up to just over maxText.
func weigh(value cty.Value) int {
	size := 0
	_ = cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		text, _ := knownText(part)
		if size += 8 + len(text); size > maxText {
			return false, errTooMuchText
		}
		return true, nil
	})
	return size
}

// bounded refuses a call that could repeat its arguments into too much text. size
// estimates how much.
func bounded(inner function.Function, size func(args []cty.Value) int) function.Function {
	return function.New(&function.Spec{
		Params: inner.Params(), VarParam: inner.VarParam(),
		Type: func(args []cty.Value) (cty.Type, error) {
			if size(args) > maxText {
				return cty.NilType, errTooMuchText
			}
			return inner.ReturnTypeForValues(args)
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return inner.Call(args) },
	})
}

func count(list cty.Value) int {
	if list.IsKnown() && !list.IsNull() && list.CanIterateElements() {
		return list.LengthInt()
	}
	return 1
}

func joinedSize(args []cty.Value) int {
	items := 0
	for _, list := range args[1:] {
		items += count(list)
	}
	return items * weigh(args[0])
}

// replacedSize takes a match at every byte.
func replacedSize(args []cty.Value) int {
	text, _ := knownText(args[0])
	replacement, _ := knownText(args[2])
	return (len(text) + 1) * len(replacement)
}

func formattedSize(args []cty.Value) int {
	format, _ := knownText(args[0])
	const widest = 9999
	rows, size := 1, widest
	for _, arg := range args[1:] {
		rows = max(rows, count(arg))
		size = max(size, weigh(arg))
	}
	return strings.Count(format, "%")*size + rows*len(format)
}
