package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/ecosystems"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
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
		{name: "no build and no report asked for", script: "echo 'error: cannot find symbol'; false", failure: engine.Crash},
		{name: "a pass that prints such words", script: passing + "; echo 'cannot find symbol'", junit: "report.xml", tests: 2},
		{name: "red report, red exit", script: `echo '<testsuite><testcase><failure/></testcase></testsuite>' > report.xml; false`, junit: "report.xml", tests: 1},
		{name: "an ID that a crash hid", script: "false", junit: "report.xml", selection: engine.Selection{IDs: []string{"c"}}, failure: engine.Crash},
		{name: "two reports", script: passing + "; cp report.xml more.xml", junit: "*.xml", tests: 4},
		{name: "absolute report", script: "false", junit: "/report.xml", problem: "outside the project"},
		{name: "bad pattern", script: "true", junit: "[", problem: "syntax error in pattern"},
		{name: "hang", script: "sleep 600", failure: engine.Clock},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			suite := engine.Suite{
				Languages: ecosystems.Languages,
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

func TestACommandWithNoReportIsOneTest(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- api/a.t --\n").Suite("echo", filesArgument)
	suite.Dir = "api"
	got, err := Runner.Run(t.Context(), suite, engine.Selection{Files: []string{"api/a.t"}})
	testcheck.Must(t, err)
	fixture.Equal(t, got, &engine.TestRun{Ran: 1, Output: "a.t\n"})

	for command, want := range map[string]string{"": "needs a command", "./absent": "absent"} {
		suite.Command = strings.Fields(command)
		_, err = Runner.Run(t.Context(), suite, engine.Selection{})
		fixture.Refused(t, err, want)
		_, err = Runner.Toolchain(t.Context(), suite)
		fixture.Refused(t, err, want)
	}
}

func TestTheToolchainIsTheProgramIfThatIsOutsideTheProject(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- own --\n").Suite("check")
	describe := func() map[string]string {
		found, err := Runner.Toolchain(t.Context(), suite)
		testcheck.Must(t, err)
		return found
	}
	fixture.StandIn(t, &suite, "check", "true")
	before := describe()["check"]
	fixture.StandIn(t, &suite, "check", "false")
	if before == "" || describe()["check"] == before {
		t.Errorf("two programs are both %q", before)
	}
	testcheck.Must(t, os.Chmod(filepath.Join(suite.Path(), "own"), 0o755))
	suite.Command = []string{"./own"}
	fixture.Equal(t, describe(), nil)
}
