package nodejs

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/process"
)

// However many events were written, a framework that failed is no pass.
func FuzzNodeEvents(f *testing.F) {
	f.Add([]byte(`{"event":"enter","file":"a.test.js"}
{"event":"start","id":"a.test.js > a","name":"a","line":2}
{"event":"hits","hits":[2,1],"steps":3}
{"event":"end","id":"a.test.js > a","status":"failed","error":{"name":"TypeError","message":"f is not a function","stack":"    at f (file:///w/a.js:1:2)"}}
{"event":"uncaught","error":{"name":"SyntaxError"}}
{"event":"leave","exitCode":1}
`), 1, false)
	f.Fuzz(func(t *testing.T, events []byte, code int, timedOut bool) {
		run := (&launcher{Framework: &Framework{}, root: "/w"}).parseEvents(0, events)
		run.conclude(process.Result{ExitCode: code, TimedOut: timedOut})
		if _, failure := run.FirstFailure(); failure == nil && (code != 0 || timedOut) {
			t.Errorf("no failure in %+v", run.TestRun)
		}
	})
}

// No text changes how the command before it is read, unless it is no script at all.
func FuzzShellScript(f *testing.F) {
	f.Add(`A=${B:-c} node --test "a b" 'c' d/*.js 2>&1 | tee log && mocha $(ls) || true`)
	f.Fuzz(func(t *testing.T, script string) {
		reader := &scriptReader{project: afero.NewMemMapFs(), dir: ".", getenv: strings.ToLower}
		commands := reader.split("first word; " + script)
		if !slices.Equal(commands[0], []string{"first", "word"}) && !slices.Equal(commands[0], []string{shellOnly, "first word; " + script}) {
			t.Errorf("got %q", commands)
		}
	})
}
