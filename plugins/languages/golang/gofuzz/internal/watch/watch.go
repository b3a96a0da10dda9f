// Package watch is copied into the workspace, where it stands between Go's fuzzer
// and a target. It tells what that fuzzer does not: which input is hanging when
// the time is over, what a failing f.Add seed holds, and how many runs came before
// a failure. It must compile under any `go` line.
package watch

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// patience is less than the two seconds that the fuzzer waits for a busy worker.
const patience = 500 * time.Millisecond

var (
	// record is a file that has the current input while that takes long.
	record = os.Getenv("CUPEL_FUZZ_RECORD")
	// always puts every input in that file, and leaves it there.
	always   = os.Getenv("CUPEL_FUZZ_RECORD_ALWAYS") != ""
	limit, _ = time.ParseDuration(os.Getenv("CUPEL_FUZZ_TIMEOUT"))

	runs         int64
	firstFailure sync.Once
)

// Wrap returns a function of the target's type that watches each call.
func Wrap(target interface{}) interface{} {
	function := reflect.ValueOf(target)
	if function.Kind() != reflect.Func || function.Type().NumIn() == 0 || function.Type().In(0) != reflect.TypeOf(&testing.T{}) || limit == 0 {
		return target
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if always {
			save(args[1:])
		} else {
			done := make(chan struct{})
			defer close(done)
			defer time.AfterFunc(patience, func() { await(done, args[1:]) }).Stop()
		}
		test, returned := args[0].Interface().(*testing.T), false
		count := atomic.AddInt64(&runs, 1)
		defer func() {
			if test.Failed() || !returned && !test.Skipped() {
				firstFailure.Do(func() { _ = os.WriteFile(record+".runs", []byte(fmt.Sprint(count)), 0o600) })
			}
		}()
		results := function.Call(args)
		returned = true
		return results
	}).Interface()
}

func await(done chan struct{}, input []reflect.Value) {
	save(input)
	select {
	case <-done:
		_ = os.Remove(record)
	case <-time.After(limit - patience):
		stacks := make([]byte, 1<<15)
		fmt.Fprintf(os.Stderr, "cupel: the input took more than %s\n\n%s\n", limit, stacks[:runtime.Stack(stacks, true)])
		os.Exit(2)
	}
}

// save writes an input as a corpus file.
func save(input []reflect.Value) {
	text := "go test fuzz v1\n"
	for _, value := range input {
		switch v := value.Interface().(type) {
		case []byte:
			text += fmt.Sprintf("[]byte(%q)\n", v)
		case string:
			text += fmt.Sprintf("string(%q)\n", v)
		case float32:
			text += fmt.Sprintf("math.Float32frombits(%#x)\n", math.Float32bits(v))
		case float64:
			text += fmt.Sprintf("math.Float64frombits(%#x)\n", math.Float64bits(v))
		default:
			text += fmt.Sprintf("%T(%v)\n", v, v)
		}
	}
	_ = os.WriteFile(record, []byte(text), 0o600)
}
