package hypothesis

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/property"
)

func TestThePluginJoinsPytestAndItsRecordsNameTests(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- tests/test_a.py --\n").Suite()
	suite.Environ = []string{"PYTEST_PLUGINS=own", "PYTEST_CURRENT_TEST=outer"}
	ran := &engine.TestRun{Ran: 1}
	runner := &engine.Runner{Run: func(_ context.Context, suite engine.Suite, _ engine.Selection) (*engine.TestRun, error) {
		getenv := func(name string) string { return process.Getenv(suite.Environ, name) }
		fixture.Expect(t, []string{getenv("PYTEST_PLUGINS"), getenv("PYTEST_CURRENT_TEST"), getenv("PYTHONHASHSEED")}, "own,_cupel_hypothesis", "", "70")
		_, err := os.Stat(filepath.Join(suite.Workspace.Scratch, "python/_cupel_hypothesis.py"))
		record := `{"path": "` + suite.Path() + `/tests/test_a.py", "test": "::test_sorts", "examples": 100}`
		record += strings.Replace(record, "sorts", "sums", 1)
		return ran, errors.Join(err, os.WriteFile(filepath.Join(getenv("CUPEL_PROPERTY_RECORDS"), "1"), []byte(record), 0o600))
	}}
	job := property.Job{Suite: suite, Runner: runner, Seed: 1<<32 + 70}
	tests, checks, err := Engine.Run(t.Context(), job)
	testcheck.Must(t, err)
	fixture.Equal(t, tests, ran)
	fixture.Expect(t, checks, property.Check{Test: "tests/test_a.py::test_sorts", Examples: 100}, property.Check{Test: "tests/test_a.py::test_sums", Examples: 100})

	testcheck.Must(t, os.WriteFile(filepath.Join(suite.Workspace.Scratch, "properties/2"), []byte("damaged"), 0o600))
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "can't read which properties ran")
	runner.Run = func(context.Context, engine.Suite, engine.Selection) (*engine.TestRun, error) {
		return nil, errors.New("no pytest")
	}
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "no pytest")
	job.Suite.Command = []string{"poetry", "run", "pytest"}
	_, _, err = Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "poetry has no environment")
}
