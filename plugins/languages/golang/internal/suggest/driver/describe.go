package driver

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"time"
)

const mostViews = 24

var writer = reflect.TypeOf(&bytes.Buffer{})

// describe writes a result: as it is if that can be done, else as what a test could see of it.
func describe(v reflect.Value, depth int) value {
	// go test's vet lets no test print a function.
	if v.Kind() == reflect.Func && v.IsNil() {
		return opaque
	}
	// Unexported fields would be compared too, and a test that names none of them says nothing.
	plain := encode(v, func(v reflect.Value, _ int) (value, bool) {
		return opaque, v.Kind() == reflect.Pointer || hasUnexported(v.Type())
	}, 0)
	if isLiteral(plain) {
		return plain
	}
	seen := value{Kind: "object"}
	view := func(form string, look func() reflect.Value) {
		defer func() { _ = recover() }() // What can't be looked at is no view.
		if len(seen.Items) < mostViews && depth <= 2 {
			seen.Items = append(seen.Items, describe(look(), depth+1))
			seen.Keys = append(seen.Keys, text(form))
		}
	}
	if moment, is := v.Interface().(time.Time); is && v.Kind() == reflect.Struct {
		view("$0.UTC().String()", func() reflect.Value { return reflect.ValueOf(moment.UTC().String()) })
		return seen
	}
	for _, name := range []string{"Error", "String", "Len"} {
		if method := v.MethodByName(name); method.IsValid() && method.Type().NumIn() == 0 && method.Type().NumOut() == 1 {
			view("$0."+name+"()", func() reflect.Value { return method.Call(nil)[0] })
		}
	}
	switch target := reflect.Indirect(v); {
	case target.Kind() == reflect.Struct:
		for i := 0; i < target.NumField(); i++ {
			if field := target.Type().Field(i); field.IsExported() {
				view("$0."+field.Name, func() reflect.Value { return target.Field(i) })
			}
		}
	case v.Kind() == reflect.Pointer:
		view("(*$0)", v.Elem)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array || v.Kind() == reflect.String:
		view("len($0)", func() reflect.Value { return reflect.ValueOf(v.Len()) })
		for i := 0; i < min(v.Len(), mostViews) && v.Kind() != reflect.String; i++ {
			view(fmt.Sprintf("$0[%d]", i), func() reflect.Value { return v.Index(i) })
		}
	case v.Kind() == reflect.Map:
		view("len($0)", func() reflect.Value { return reflect.ValueOf(v.Len()) })
		for _, key := range sortedKeys(v) {
			if key.Kind() == reflect.String || key.CanInt() {
				view(fmt.Sprintf("$0[%#v]", key), func() reflect.Value { return v.MapIndex(key) })
			}
		}
	}
	if isNil(reflect.Zero(v.Type())) {
		view("$0 == nil", func() reflect.Value { return reflect.ValueOf(false) })
	}
	return seen
}

func hasUnexported(t reflect.Type) bool {
	for i := 0; i < t.NumField(); i++ {
		if !t.Field(i).IsExported() {
			return true
		}
	}
	return false
}

type signature struct {
	Call     value `json:"call"`
	Optional value `json:"optional"`
}

var (
	// signatures are those that cupel has not been sent, and announced has the types whose methods it has.
	signatures []signature
	announced  = map[reflect.Type]bool{}
	settings   = map[[2]string]reflect.Value{}
	// project is the start of the paths of the project's packages.
	project string
)

// Function makes a function known to the replay.
func Function(module, name string, function interface{}) {
	if key := [2]string{module, name}; !functions[key].IsValid() {
		functions[key] = reflect.ValueOf(function)
		sign(value{Kind: "call", Module: module, Text: name}, reflect.TypeOf(function), 0)
	}
}

// Unexported does the same for a method expression on a pointer.
func Unexported(name string, method interface{}) {
	methods[[2]string{typeName(reflect.TypeOf(method).In(0)), name}] = reflect.ValueOf(method)
}

// Setting does the same for a pointer to a variable that cases may set.
func Setting(module, name string, pointer interface{}) {
	if key, variable := [2]string{module, name}, reflect.ValueOf(pointer).Elem(); !settings[key].IsValid() {
		settings[key] = variable
		signatures = append(signatures, signature{Call: value{Kind: "setting", Module: module, Text: name, Items: []value{encode(variable, nil, 0)}}})
	}
}

// Type does the same for the type that a nil pointer leads to, so that a case can start from a literal.
func Type(pointer interface{}) {
	t := reflect.TypeOf(pointer)
	start := example(t.Elem(), 0)
	if t.Elem().Kind() == reflect.Struct {
		// A struct with unexported fields mostly needs its constructor, unless it can be read into.
		_, decodes := t.MethodByName("UnmarshalJSON")
		if _, reads := t.MethodByName("UnmarshalText"); hasUnexported(t.Elem()) && !reads && !decodes {
			return
		}
		start = value{Kind: "pointer", Type: typeName(t), Items: []value{fields(t.Elem(), 0)}}
	}
	signatures = append(signatures, signature{Call: start})
}

func sign(call value, function reflect.Type, first int) {
	next := signature{Call: call, Optional: value{Kind: "tuple"}}
	for i := first; i < function.NumIn(); i++ {
		if function.IsVariadic() && i == function.NumIn()-1 {
			next.Optional.Items = []value{example(function.In(i).Elem(), 0)}
		} else {
			next.Call.Items = append(next.Call.Items, example(function.In(i), 0))
		}
	}
	signatures = append(signatures, next)
}

func announce(t reflect.Type) {
	own, first := t, 1
	if t.Kind() == reflect.Pointer {
		own = t.Elem()
	}
	if announced[t] || !strings.HasPrefix(own.PkgPath(), project) {
		return
	}
	announced[t] = true
	set := reflect.PointerTo(own)
	if t.Kind() == reflect.Interface {
		set, first = t, 0
	}
	for i := 0; i < set.NumMethod(); i++ {
		if method := set.Method(i); method.IsExported() {
			sign(value{Kind: "method", Text: method.Name, Items: []value{{Kind: "hole", Type: typeName(t)}}}, method.Type, first)
		}
	}
}

var libraryExamples = map[string]value{
	"time.Time": {Kind: "method", Text: "UTC", Items: []value{call("time time", "Unix", int64(0), int64(0))}},
	"*big.Int":  call("big math/big", "NewInt", int64(1)), "*big.Float": call("big math/big", "NewFloat", 1.5),
	"*big.Rat":  call("big math/big", "NewRat", int64(1), int64(2)),
	"io.Reader": call("strings strings", "NewReader", "a"), "io.Writer": call("bytes bytes", "NewBufferString", ""),
	"error": call("errors errors", "New", "failed"),
}

// example returns a value to start from, or a hole for one that some call must give.
func example(t reflect.Type, depth int) value {
	if known, is := libraryExamples[t.String()]; is {
		return known
	}
	made := encode(reflect.Zero(t), nil, 0)
	switch kind := t.Kind(); {
	case kind == reflect.Interface && t.NumMethod() == 0:
		return value{Kind: "string", Text: "a", Type: "string", Loose: true}
	case kind == reflect.String, kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		made.Kind, made.Text = map[bool]string{true: "string", false: "bytes"}[kind == reflect.String], "a"
	case made.Kind == "int" || made.Kind == "float":
		made.Text = "1"
	case depth > 2:
	case kind == reflect.Slice:
		made.Kind, made.Items = "list", []value{example(t.Elem(), depth+1)}
	case kind == reflect.Map:
		made.Kind, made.Keys, made.Items = "map", []value{example(t.Key(), deepest)}, []value{example(t.Elem(), depth+1)}
	case kind == reflect.Struct && !hasUnexported(t):
		return fields(t, depth)
	case kind == reflect.Pointer && (t.Elem().Kind() != reflect.Struct || !hasUnexported(t.Elem())):
		made.Kind, made.Items = "pointer", []value{example(t.Elem(), depth+1)}
	case depth == 0 && kind != reflect.Bool && kind != reflect.Func:
		return value{Kind: "hole", Type: typeName(t)}
	}
	return made
}

func fields(t reflect.Type, depth int) value {
	made := value{Kind: "record", Type: typeName(t)}
	for i := 0; i < t.NumField(); i++ {
		if field := t.Field(i); field.IsExported() {
			if item := example(field.Type, depth+1); item.Kind != "null" && item.Kind != "opaque" {
				made.Keys, made.Items = append(made.Keys, text(field.Name)), append(made.Items, item)
			}
		}
	}
	return made
}
