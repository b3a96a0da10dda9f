package driver

import (
	"encoding/json"
	"os"
	"reflect"
	"sync"
)

// These bound the calls that are logged of one function, and the structs that are remembered.
const (
	mostOfOne   = 1500
	mostStructs = 50
)

// A made value is one that a logged call gave.
type made struct {
	value reflect.Value
	id    int
}

var recorder struct {
	sync.Mutex
	log    *os.File
	last   int
	counts map[string]int
	// pointers are known by their address, which holding them keeps their own. Structs are known by their content.
	pointers map[interface{}]int
	structs  []made
	// receivers has those that On has seen, and Method not yet taken.
	receivers []reflect.Value
}

func init() {
	if folder := os.Getenv("CUPEL_SUGGEST_CALLS"); folder != "" {
		recorder.log, _ = os.CreateTemp(folder, "") // Without it the search starts from signatures.
		recorder.counts, recorder.pointers = map[string]int{}, map[interface{}]int{}
	}
}

// Spy returns a function of the project that also logs each call from a test file.
func Spy[F any](file, module, name string, function F) F {
	return spy(file, value{Kind: "call", Module: module, Text: name}, nil, function)
}

// On notes the receiver of the method that Method is about to get.
func On[T any](receiver T) T {
	recorder.Lock()
	defer recorder.Unlock()
	recorder.receivers = append(recorder.receivers, reflect.ValueOf(&receiver).Elem())
	return receiver
}

// Method is Spy for a method value.
func Method[F any](file, name string, method F) F {
	recorder.Lock()
	last := len(recorder.receivers) - 1
	receiver := recorder.receivers[last]
	recorder.receivers = recorder.receivers[:last]
	recorder.Unlock()
	return spy(file, value{Kind: "method", Text: name}, []reflect.Value{receiver}, method)
}

func spy[F any](file string, call value, receiver []reflect.Value, function F) F {
	if recorder.log == nil {
		return function
	}
	own := reflect.ValueOf(function)
	return reflect.MakeFunc(own.Type(), func(arguments []reflect.Value) []reflect.Value {
		given, run := append(receiver[:len(receiver):len(receiver)], arguments...), own.Call
		if last := len(given) - 1; own.Type().IsVariadic() {
			rest := given[last]
			given, run = given[:last:last], own.CallSlice
			for i := 0; i < rest.Len(); i++ {
				given = append(given, rest.Index(i))
			}
		}
		id := logCall(file, call, given)
		results := run(arguments)
		if id != 0 && len(results) > 0 {
			recorder.Lock()
			defer recorder.Unlock()
			remember(results[0], id)
		}
		return results
	}).Interface().(F)
}

func logCall(file string, call value, arguments []reflect.Value) int {
	recorder.Lock()
	defer recorder.Unlock()
	if recorder.counts[call.Text]++; recorder.counts[call.Text] > mostOfOne {
		return 0
	}
	for _, argument := range arguments {
		call.Items = append(call.Items, encode(argument, known, 0))
	}
	return log(file, call)
}

func log(file string, call value) int {
	recorder.last++
	line, _ := json.Marshal(map[string]interface{}{"id": recorder.last, "file": file, "call": call})
	_, _ = recorder.log.Write(append(line, '\n'))
	return recorder.last
}

func remember(v reflect.Value, id int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() && recorder.pointers[v.Interface()] == 0 {
		recorder.pointers[v.Interface()] = id
	}
	if v.Kind() == reflect.Struct {
		recorder.structs = append(recorder.structs[max(len(recorder.structs)-mostStructs, 0):], made{v, id})
	}
}

// known refers to the call that gave an object. What a test has made itself gets a step of its own, so that later calls can see it change.
func known(v reflect.Value, depth int) (value, bool) {
	if v.Kind() == reflect.Pointer && recorder.pointers[v.Interface()] != 0 {
		return value{Kind: "ref", Step: recorder.pointers[v.Interface()]}, true
	}
	for i := len(recorder.structs) - 1; i >= 0; i-- {
		if earlier := recorder.structs[i]; reflect.DeepEqual(earlier.value.Interface(), reflect.Indirect(v).Interface()) {
			return value{Kind: "ref", Step: earlier.id}, true
		}
	}
	written, found := ofLibrary(v)
	if v.Kind() != reflect.Pointer || depth > 0 || found && v.Type() != writer {
		return written, found
	}
	if !found {
		written = encodeParts(v, known, depth)
	}
	id := log("", written)
	remember(v, id)
	return value{Kind: "ref", Step: id}, true
}
