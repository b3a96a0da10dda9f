package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
)

// A Board is the switchboard of one module.
type Board interface {
	Load(request string)
	Listen(func(line string))
	Reached() []int
}

type reply struct {
	Stale      bool        `json:"stale,omitempty"`
	Sites      []int       `json:"sites,omitempty"`
	Signatures []signature `json:"signatures,omitempty"`
	Outcome    *outcome    `json:"outcome,omitempty"`
}

type outcome struct {
	Steps     []result `json:"steps"`
	Error     *failure `json:"error,omitempty"`
	Arguments []value  `json:"arguments,omitempty"`
	Printed   string   `json:"printed,omitempty"`
}

type result struct {
	Values   []value `json:"values"`
	Type     string  `json:"type,omitempty"`
	Fallible bool    `json:"fallible,omitempty"`
	Held     bool    `json:"held,omitempty"`
}

type failure struct {
	Class   value  `json:"class"`
	Message string `json:"message"`
	Fault   bool   `json:"fault,omitempty"`
}

// limits ends the request of each case.
const limits = "steps 300000 300000\nstack 33554432\n"

// Serve answers cupel's requests until there are no more. switches has the lines that turn each mutant on.
func Serve(module string, switches map[int]string, boards ...Board) error {
	if os.Getenv("CUPEL_SUGGEST_MUTANT") == "" {
		return nil
	}
	requests, replies := json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)
	printed, err := os.CreateTemp("", "")
	if err != nil {
		return err
	}
	os.Stdin, os.Stdout, os.Stderr, project, switches[0] = nil, printed, printed, module, "trace\n"
	send := func(next reply, traced bool) error {
		for _, board := range boards {
			if traced {
				next.Sites = append(next.Sites, board.Reached()...)
			}
		}
		next.Signatures, signatures = signatures, nil
		return replies.Encode(next)
	}
	for _, board := range boards {
		board.Listen(func(line string) { must(line != "endless") })
	}
	for err = send(reply{}, true); err == nil; {
		var request struct {
			Mutant int
			Reload bool
			Cases  [][]value
		}
		if requests.Decode(&request) != nil {
			return nil
		}
		err = send(reply{Stale: request.Reload}, false)
		for _, steps := range request.Cases {
			for _, board := range boards {
				board.Load(switches[request.Mutant] + limits)
			}
			got := run(steps)
			if words := take(printed); got != nil {
				got.Printed = words
			}
			err = send(reply{Outcome: got}, request.Mutant == 0)
		}
	}
	return err
}

// take returns the start of what has been written to a file, and empties it.
func take(file *os.File) string {
	size, _ := file.Seek(0, io.SeekCurrent)
	if size == 0 {
		return ""
	}
	start := make([]byte, min(size, 500))
	_, _ = file.ReadAt(start, 0)
	_, _ = file.Seek(0, io.SeekStart)
	return string(start)
}

var errorType = reflect.TypeOf((*error)(nil)).Elem()

// run returns nil for a case that can't be built, or does not end.
func run(steps []value) (got *outcome) {
	defer func() {
		if recover() != nil {
			got = nil
		}
	}()
	got = &outcome{}
	var firsts, arguments []reflect.Value
	var all [][]reflect.Value
	for _, step := range steps {
		var values []reflect.Value
		next := result{Held: true}
		switch arguments = nil; step.Kind {
		case "setting":
			variable := settings[[2]string{step.Module, step.Text}]
			defer variable.Set(reflect.ValueOf(variable.Interface()))
			variable.Set(build(step.Items[0], variable.Type(), nil))
		case "call", "method":
			var function reflect.Value
			function, arguments = prepare(step, firsts)
			if next, values, got.Error = apply(function, arguments); got.Error != nil {
				got.Steps = append(got.Steps, next)
				return got
			}
		default:
			values = []reflect.Value{build(step, nil, firsts)}
		}
		var first reflect.Value
		if len(values) > 0 {
			// As a variable, it has the methods of its pointer too.
			first = reflect.New(values[0].Type()).Elem()
			first.Set(values[0])
			if t := first.Type(); !isNil(first) && (t.Kind() == reflect.Pointer || t.NumMethod()+reflect.PointerTo(t).NumMethod() > 0) {
				next.Type, next.Held = typeName(t), next.Held || t.Kind() != reflect.Pointer
				announce(t)
			}
			values[0] = first
		}
		firsts, all, got.Steps = append(firsts, first), append(all, values), append(got.Steps, next)
	}
	for i, values := range all {
		got.Steps[i].Values = nil
		for _, v := range values {
			got.Steps[i].Values = append(got.Steps[i].Values, describe(v, 0))
		}
	}
	if last := steps[len(steps)-1]; last.Kind == "call" || last.Kind == "method" {
		for i, item := range last.Items {
			got.Arguments = append(got.Arguments, opaque)
			if at := i - len(last.Items) + len(arguments); at >= 0 && mayChange(item, arguments[at]) {
				got.Arguments[i] = describe(arguments[at], 0)
			}
		}
	}
	return got
}

func mayChange(given value, argument reflect.Value) bool {
	kind := argument.Kind()
	return given.Kind != "ref" && given.Kind != "null" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map)
}

func apply(function reflect.Value, arguments []reflect.Value) (shape result, values []reflect.Value, failed *failure) {
	count := function.Type().NumOut()
	if shape.Fallible = count > 0 && function.Type().Out(count-1) == errorType; shape.Fallible {
		count--
	}
	for i := 0; i < count; i++ {
		shape.Values = append(shape.Values, opaque)
	}
	defer func() {
		if cause := recover(); cause != nil {
			must(cause != unbuildable{})
			_, fault := cause.(runtime.Error)
			failed = &failure{value{Kind: "name", Text: "panic"}, fmt.Sprint(cause), fault}
		}
	}()
	values = function.Call(arguments)
	if shape.Fallible && !values[count].IsNil() {
		failed = &failure{Class: value{Kind: "name", Text: "error"}, Message: values[count].Interface().(error).Error()}
	}
	return shape, values[:count], failed
}
