package harness

import (
	"testing"

	"github.com/cupel/cupel/engine/process"
)

// However much of the log was written, a pytest that failed is no pass.
func FuzzPytestEvents(f *testing.F) {
	f.Add([]byte(`{"Loaded":true}
{"Started":{"ID":"a.py::test_a[1]"}}
{"Ended":{"Status":"failed","Failure":{"Kind":"name","Stack":[{"File":"a.py","Line":1}]}}}
{"Failure":{"Kind":"build"}}
{"Started":{"ID":"a.py::test_b"}}
`), 1, false)
	f.Fuzz(func(t *testing.T, text []byte, code int, timedOut bool) {
		log, err := parseEvents("pytest", text)
		if err != nil {
			return
		}
		log.conclude(process.Result{ExitCode: code, TimedOut: timedOut}, true)
		if _, failure := log.FirstFailure(); failure == nil && (code != 0 || timedOut) {
			t.Errorf("no failure in %+v", log)
		}
	})
}
