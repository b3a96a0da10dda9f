package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

func TestRuns(t *testing.T) {
	t.Parallel()
	const passing = `echo '<testsuite><testcase name="a"/><testcase name="b"/></testsuite>' > report.xml`
	for _, test := range []struct {
		name, script, junit string
		selection           engine.Selection
		tests               int
		failure             engine.FailureKind
		problem             string
	}{
		{name: "exit 0", script: "true"},
		{name: "exit 1", script: "false", failure: engine.Crash},
		{name: "files", script: `test "$*" = "a b.t ./-c.t"`, selection: engine.Selection{Files: []string{"a b.t", "-c.t"}}},
		{name: "report", script: passing, junit: "*.xml", tests: 2},
		{name: "green report, red exit", script: passing + "; false", junit: "report.xml", tests: 2, failure: engine.Crash},
		{name: "one ID", script: passing, junit: "report.xml", selection: engine.Selection{IDs: []string{"::::b"}}, tests: 1},
		{name: "unknown ID", script: passing, junit: "report.xml", selection: engine.Selection{IDs: []string{"c"}}, problem: "ran no test"},
		{name: "stale report", script: "true", junit: "report.xml", problem: "wrote no report"},
		{name: "damaged report", script: "echo '<testsuite' > report.xml", junit: "report.xml", problem: "is not JUnit XML"},
		{name: "report outside", script: "true", junit: "../report.xml", problem: "outside the project"},
		{name: "no build", script: "echo 'error: cannot find symbol'; false", junit: "report.xml", failure: engine.Missing},
		{name: "hang", script: "sleep 600", failure: engine.Clock},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			suite := engine.Suite{
				Test:      engine.Test{Command: []string{"sh", "-c", test.script, "sh", filesArgument}, Dir: ".", JUnit: test.junit},
				Workspace: &world.Workspace{Dir: t.TempDir(), Snapshot: &world.Snapshot{}}, Environ: os.Environ(),
			}
			if test.failure == engine.Clock {
				suite.Timeout.Duration = time.Millisecond
			}
			if err := os.WriteFile(filepath.Join(suite.Path(), "report.xml"), []byte(`<testsuite><testcase name="old"/></testsuite>`), 0o644); err != nil {
				t.Fatal(err)
			}
			got, err := Runner.Run(t.Context(), suite, test.selection)
			if err != nil || test.problem != "" {
				if err == nil || test.problem == "" || !strings.Contains(err.Error(), test.problem) {
					t.Fatalf("got the error %v, want %q", err, test.problem)
				}
				return
			}
			if len(got.Tests) != test.tests || strings.TrimSpace(describe(got.Failure)) != string(test.failure) {
				t.Errorf("got %+v with %+v", got, got.Failure)
			}
		})
	}
}
