// Package driver is copied into a woven module, where it records the calls that a package's tests make,
// and replays others. It needs nothing newer than Go 1.21, and only the standard library.
package driver

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"time"
)

// A value is cupel's witness.Value. A Module is a package's name and path with a space
// between, and a type or a form has "<NAME PATH>." where source would name the package.
type value struct {
	Kind   string  `json:"kind"`
	Text   string  `json:"text,omitempty"`
	Type   string  `json:"type,omitempty"`
	Module string  `json:"module,omitempty"`
	Items  []value `json:"items,omitempty"`
	Keys   []value `json:"keys,omitempty"`
	Step   int     `json:"step,omitempty"`
	Loose  bool    `json:"loose,omitempty"`
}

const (
	longestText = 2000
	longestList = 100
	deepest     = 6
)

var opaque = value{Kind: "opaque"}

func text(s string) value { return value{Kind: "string", Text: s} }

var (
	// functions are by module and name, and methods, which are those that reflection can't call, by type and name.
	functions = map[[2]string]reflect.Value{}
	methods   = map[[2]string]reflect.Value{}
	// named has each type that has been seen, by its name.
	named = map[string]reflect.Type{}
)

func typeName(t reflect.Type) (name string) {
	switch {
	case t.PkgPath() != "":
		name = "<" + strings.Split(t.String(), ".")[0] + " " + t.PkgPath() + ">." + t.Name()
	case t.Name() != "":
		name = t.Name()
	case t.Kind() == reflect.Pointer:
		name = "*" + typeName(t.Elem())
	case t.Kind() == reflect.Slice && t.Elem() == reflect.TypeOf(byte(0)):
		name = "[]byte"
	case t.Kind() == reflect.Slice:
		name = "[]" + typeName(t.Elem())
	case t.Kind() == reflect.Array:
		name = fmt.Sprintf("[%d]%s", t.Len(), typeName(t.Elem()))
	case t.Kind() == reflect.Map:
		name = "map[" + typeName(t.Key()) + "]" + typeName(t.Elem())
	default:
		name = strings.ReplaceAll(t.String(), "interface {}", "interface{}")
	}
	named[name] = t
	return name
}

func init() {
	for name, function := range map[[2]string]interface{}{
		{"big math/big", "NewInt"}: big.NewInt, {"big math/big", "NewFloat"}: big.NewFloat, {"big math/big", "NewRat"}: big.NewRat,
		{"bytes bytes", "NewBufferString"}: bytes.NewBufferString, {"strings strings", "NewReader"}: strings.NewReader,
		{"errors errors", "New"}: errors.New, {"time time", "Unix"}: time.Unix,
	} {
		functions[name] = reflect.ValueOf(function)
	}
	for _, example := range []interface{}{
		0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0, "", false,
		[]byte{}, []int{}, []string{}, []interface{}{}, map[string]interface{}{}, map[string]string{}, time.Second,
	} {
		typeName(reflect.TypeOf(example))
	}
}

func call(module, name string, arguments ...interface{}) value {
	made := value{Kind: "call", Module: module, Text: name}
	for _, argument := range arguments {
		made.Items = append(made.Items, encode(reflect.ValueOf(argument), nil, 0))
	}
	return made
}

// ofLibrary writes those values of the standard library that have no literal.
func ofLibrary(v reflect.Value) (value, bool) {
	switch x := v.Interface().(type) {
	case time.Time:
		return value{Kind: "method", Text: "UTC", Items: []value{call("time time", "Unix", x.Unix(), int64(x.Nanosecond()))}}, true
	case *big.Int:
		if x.IsInt64() {
			return call("big math/big", "NewInt", x.Int64()), true
		}
		// This keeps the size of the number, and its first digits.
		shift := uint(x.BitLen() - 62)
		shifted := value{Kind: "method", Text: "Lsh", Items: []value{call("big math/big", "NewInt", int64(0)), call("big math/big", "NewInt", new(big.Int).Rsh(x, shift).Int64())}}
		shifted.Items = append(shifted.Items, encode(reflect.ValueOf(shift), nil, 0))
		return shifted, true
	case *big.Float:
		near, _ := x.Float64()
		return call("big math/big", "NewFloat", near), true
	case *big.Rat:
		return call("big math/big", "NewRat", x.Num().Int64(), x.Denom().Int64()), true
	case *bytes.Buffer:
		return call("bytes bytes", "NewBufferString", x.String()), true
	case *strings.Reader:
		all := make([]byte, x.Size())
		_, _ = x.ReadAt(all, 0) // It is all there.
		return call("strings strings", "NewReader", string(all)), true
	}
	if v.Type() == reflect.TypeOf(errors.New("")) {
		return call("errors errors", "New", v.Interface().(error).Error()), true
	}
	return opaque, false
}

// encode writes plain data. other, which may be nil, gets the first word on pointers and structs.
func encode(v reflect.Value, other func(reflect.Value, int) (value, bool), depth int) value {
	t := v.Type()
	made := value{Type: typeName(t)}
	switch kind := v.Kind(); {
	case depth > deepest:
		return opaque
	case isNil(v):
		made.Kind, made.Loose = "null", kind == reflect.Interface && t.NumMethod() == 0
	case kind == reflect.Interface:
		made = encode(v.Elem(), other, depth)
		made.Loose = true
	case kind == reflect.Bool:
		made.Kind, made.Text = "bool", strconv.FormatBool(v.Bool())
	case v.CanInt():
		made.Kind, made.Text = "int", strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		made.Kind, made.Text = "int", strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		made.Kind, made.Text = "float", strconv.FormatFloat(v.Float(), 'g', -1, t.Bits())
	case kind == reflect.String && v.Len() <= longestText:
		made.Kind, made.Text = "string", v.String()
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && v.Len() <= longestText:
		chars := make([]rune, v.Len())
		for i, char := range v.Bytes() {
			chars[i] = rune(char)
		}
		made.Kind, made.Text = "bytes", string(chars)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Len() <= longestList:
		made.Kind = "list"
		for i := 0; i < v.Len(); i++ {
			made.Items = append(made.Items, encode(v.Index(i), other, depth+1))
		}
	case kind == reflect.Map && v.Len() <= longestList:
		made.Kind = "map"
		for _, key := range sortedKeys(v) {
			made.Keys, made.Items = append(made.Keys, encode(key, nil, depth+1)), append(made.Items, encode(v.MapIndex(key), other, depth+1))
		}
	case kind == reflect.Pointer || kind == reflect.Struct:
		if other != nil {
			if found, ok := other(v, depth); ok {
				return found
			}
		}
		return encodeParts(v, other, depth)
	default:
		return opaque
	}
	return made
}

// encodeParts writes a pointer, or a struct that has nothing in its unexported fields.
func encodeParts(v reflect.Value, other func(reflect.Value, int) (value, bool), depth int) value {
	made := value{Kind: "record", Type: typeName(v.Type())}
	if v.Kind() == reflect.Pointer {
		made.Kind, made.Items = "pointer", []value{encode(v.Elem(), other, depth+1)}
		return made
	}
	for i := 0; i < v.NumField(); i++ {
		switch field := v.Type().Field(i); {
		case v.Field(i).IsZero():
		case !field.IsExported():
			return opaque
		default:
			made.Keys, made.Items = append(made.Keys, text(field.Name)), append(made.Items, encode(v.Field(i), other, depth+1))
		}
	}
	return made
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
		return v.IsNil()
	}
	return false
}

func sortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	sort.Slice(keys, func(i, j int) bool { return fmt.Sprint(keys[i]) < fmt.Sprint(keys[j]) })
	return keys
}

func isLiteral(v value) bool {
	for _, part := range append(v.Items[:len(v.Items):len(v.Items)], v.Keys...) {
		if !isLiteral(part) {
			return false
		}
	}
	return v.Kind != "opaque" && v.Kind != "pointer"
}

// unbuildable is the panic for a case that Go would not compile.
type unbuildable struct{}

func must(ok bool) {
	if !ok {
		panic(unbuildable{})
	}
}

func typeOf(name string) reflect.Type {
	if t := named[name]; t != nil {
		return t
	}
	if rest, ok := strings.CutPrefix(name, "[]"); ok {
		return reflect.SliceOf(typeOf(rest))
	}
	if rest, ok := strings.CutPrefix(name, "map["); ok {
		key, item, _ := strings.Cut(rest, "]")
		return reflect.MapOf(typeOf(key), typeOf(item))
	}
	must(strings.HasPrefix(name, "*"))
	return reflect.PointerTo(typeOf(name[1:]))
}

// build makes a value for a place of some type, or with nil of the value's own. It panics if they do not fit.
func build(v value, t reflect.Type, results []reflect.Value) reflect.Value {
	var made reflect.Value
	switch {
	case v.Kind == "ref":
		made = results[v.Step]
	case v.Kind == "call" || v.Kind == "method":
		function, arguments := prepare(v, results)
		made = function.Call(arguments)[0]
	case t == nil || t.Kind() == reflect.Interface && v.Kind != "null":
		// A literal for an interface must say its type.
		must(t == nil || v.Loose)
		made = literal(v, typeOf(v.Type), results)
	default:
		must(v.Kind == "null" || typeOf(v.Type) == t)
		made = literal(v, t, results)
	}
	must(t == nil || made.Type().AssignableTo(t))
	return made
}

func literal(v value, t reflect.Type, results []reflect.Value) reflect.Value {
	made := reflect.New(t).Elem()
	switch v.Kind {
	case "null":
		must(isNil(made))
	case "bool":
		made.SetBool(v.Text == "true")
	case "int", "float":
		must(setNumber(made, v.Text) == nil)
	case "string":
		made.SetString(v.Text)
	case "bytes":
		all := []byte{}
		for _, char := range v.Text {
			all = append(all, byte(char))
		}
		made.SetBytes(all)
	case "list":
		if t.Kind() == reflect.Slice {
			made.Set(reflect.MakeSlice(t, len(v.Items), len(v.Items)))
		}
		for i, item := range v.Items {
			made.Index(i).Set(build(item, t.Elem(), results))
		}
	case "map":
		made.Set(reflect.MakeMap(t))
		for i, key := range v.Keys {
			made.SetMapIndex(build(key, t.Key(), results), build(v.Items[i], t.Elem(), results))
		}
		must(made.Len() == len(v.Keys))
	case "record":
		for i, key := range v.Keys {
			field := made.FieldByName(key.Text)
			field.Set(build(v.Items[i], field.Type(), results))
		}
	default:
		must(v.Kind == "pointer")
		made.Set(reflect.New(t.Elem()))
		made.Elem().Set(build(v.Items[0], t.Elem(), results))
	}
	return made
}

func setNumber(v reflect.Value, number string) error {
	if v.CanInt() {
		parsed, err := strconv.ParseInt(number, 10, v.Type().Bits())
		v.SetInt(parsed)
		return err
	}
	if v.CanUint() {
		parsed, err := strconv.ParseUint(number, 10, v.Type().Bits())
		v.SetUint(parsed)
		return err
	}
	parsed, err := strconv.ParseFloat(number, v.Type().Bits())
	// Go has no literal for minus zero.
	if parsed != 0 {
		v.SetFloat(parsed)
	}
	return err
}

// prepare returns the function of a call, and its arguments.
func prepare(v value, results []reflect.Value) (function reflect.Value, arguments []reflect.Value) {
	given := v.Items
	if function = functions[[2]string{v.Module, v.Text}]; v.Kind == "method" {
		receiver := build(given[0], nil, results)
		if given = given[1:]; v.Items[0].Kind == "ref" && receiver.Kind() != reflect.Pointer && receiver.Kind() != reflect.Interface {
			receiver = receiver.Addr()
		}
		if function = receiver.MethodByName(v.Text); !function.IsValid() {
			function, arguments = methods[[2]string{typeName(receiver.Type()), v.Text}], []reflect.Value{receiver}
		}
	}
	t := function.Type()
	for _, item := range given {
		if last := t.NumIn() - 1; t.IsVariadic() && len(arguments) >= last {
			arguments = append(arguments, build(item, t.In(last).Elem(), results))
		} else {
			arguments = append(arguments, build(item, t.In(len(arguments)), results))
		}
	}
	must(len(arguments) == t.NumIn() || t.IsVariadic() && len(arguments) >= t.NumIn()-1)
	return function, arguments
}
