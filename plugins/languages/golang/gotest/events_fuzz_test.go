package gotest

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

var nowhere = failureReader{
	project: &gotool.Project{Suite: engine.Suite{Workspace: &world.Workspace{Dir: "/w"}}},
	group:   &group{Package: &gotool.Package{Folder: ".", Module: &struct{ Path, Dir, GoVersion string }{Path: "p", Dir: "/w"}}},
}

// Whatever a test prints, a failed one has a failure and no other does.
func FuzzGoTestEvents(f *testing.F) {
	f.Add([]byte(`{"Action":"run","Package":"p","Test":"TestA"}
{"Action":"run","Package":"p","Test":"TestA/b"}
{"Action":"output","Package":"p","Test":"TestA/b","Output":"    a_test.go:3: no\n"}
{"Action":"output","Package":"p","Test":"TestA/b","Output":"--- FAIL: TestA/b (0.00s)\n"}
{"Action":"output","Package":"p","Test":"TestA","Output":"panic: x [recovered]\n\ngoroutine 7 [running]:\n\t/w/a.go:4 +0x1\n"}
{"Action":"fail","Package":"p","Test":"TestA/b"}
{"Action":"fail","Package":"p"}
`), false)
	f.Fuzz(func(t *testing.T, output []byte, timedOut bool) {
		events := newEvents(&process.Window{})
		_, _ = events.Write(output)
		for _, log := range events.packages {
			for _, test := range log.conclude(nowhere, timedOut).tests {
				if hasFailed(test) != (test.Failure != nil) {
					t.Errorf("%+v", test)
				}
			}
		}
	})
}

// However much of the log was written, a test binary that failed is no pass.
func FuzzGoTrialLog(f *testing.F) {
	f.Add("1 start\n1 begin TestA\n1 hit 3\n2 start\n2 steps 9\n1 end TestA fail 5\n1 begin TestB\n1 endless\n", "--- FAIL: TestA (0.00s)\n    a_test.go:3: no\npanic: x\n")
	f.Fuzz(func(t *testing.T, written, output string) {
		log, err := parseEvents(strings.NewReader(written), true)
		if err != nil {
			return
		}
		run := log.conclude(nowhere, process.Result{ExitCode: 1, Output: output})
		if _, failure := run.FirstFailure(); failure == nil {
			t.Errorf("no failure in %+v", run)
		}
	})
}
