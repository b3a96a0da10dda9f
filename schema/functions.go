package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// FunctionNames lists the functions that a policy can call.
func FunctionNames() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(functions())), "env")))
}

func functions() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc,

		"chomp": stdlib.ChompFunc, "format": bounded(narrow(stdlib.FormatFunc), formattedSize), "formatlist": bounded(narrow(stdlib.FormatListFunc), formattedSize),
		"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,
		"join": bounded(stdlib.JoinFunc, joinedSize), "split": stdlib.SplitFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "regex_replace": bounded(stdlib.RegexReplaceFunc, replacedSize),
		"replace": bounded(stdlib.ReplaceFunc, replacedSize), "strlen": stdlib.StrlenFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
		"basename": textChange(path.Base), "dirname": textChange(path.Dir),

		"chunklist": stdlib.ChunklistFunc, "coalesce": stdlib.CoalesceFunc, "coalescelist": stdlib.CoalesceListFunc,
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc,
		"length": length, "lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "zipmap": stdlib.ZipmapFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
		"alltrue": fold(cty.True, cty.Value.And), "anytrue": fold(cty.False, cty.Value.Or), "sum": fold(cty.Zero, cty.Value.Add),

		"jsondecode": jsonDecode, "jsonencode": stdlib.JSONEncodeFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"can":   tryfunc.CanFunc, "try": tryfunc.TryFunc,
	}
}

func fixed(returns cty.Type, impl func([]cty.Value) (cty.Value, error), takes ...cty.Type) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(returns),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	for _, parameter := range takes {
		spec.Params = append(spec.Params, function.Parameter{Name: "value", Type: parameter})
	}
	return function.New(spec)
}

func textTest(test func(string, string) bool) function.Function {
	return fixed(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func textChange(change func(string) string) function.Function {
	return fixed(cty.String, func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(change(args[0].AsString())), nil
	}, cty.String)
}

func fold(start cty.Value, combine func(cty.Value, cty.Value) cty.Value) function.Function {
	return fixed(start.Type(), func(args []cty.Value) (cty.Value, error) {
		total := start
		for _, item := range args[0].AsValueSlice() {
			if item.IsNull() {
				return cty.NilVal, errors.New("the list holds a null")
			}
			total = combine(total, item)
		}
		return total, nil
	}, cty.List(start.Type()))
}

// length also counts text and objects, which cty's own does not.
var length = fixed(cty.Number, func(args []cty.Value) (cty.Value, error) {
	switch value := args[0]; {
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.Type().IsObjectType():
		return cty.NumberIntVal(int64(value.LengthInt())), nil
	}
	return stdlib.Length(args[0])
}, cty.DynamicPseudoType)

var hugeWidth = regexp.MustCompile(`%[-+# 0-9.\[\]]*[0-9]{5}`)

// narrow keeps a format from padding its text to gigabytes.
func narrow(format function.Function) function.Function {
	return function.New(&function.Spec{
		Params: format.Params(), VarParam: format.VarParam(),
		Type: func(args []cty.Value) (cty.Type, error) {
			if text, _ := knownText(args[0]); hugeWidth.MatchString(text) {
				return cty.NilType, errors.New("a width may have four digits")
			}
			return format.ReturnTypeForValues(args)
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return format.Call(args) },
	})
}

// jsonDecode refuses deep text first, since cty reads it again for each level.
var jsonDecode = fixed(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	tokens, depth := json.NewDecoder(strings.NewReader(args[0].AsString())), 0
	tokens.UseNumber()
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		if depth > maxNesting {
			return cty.NilVal, fmt.Errorf("a value may nest %d levels deep", maxNesting)
		}
	}
	return stdlib.JSONDecode(args[0])
}, cty.String)
