package pytest

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestPytestIsAskedForTheSelectionUntilAllOfItRan(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "-- a.py --\n")
	const died = ` failed crash "the process ended during this test, with exit code 0"`
	a := list{filepath.Join(suite.Path(), "a.py")}
	for name, c := range map[string]struct {
		selection     engine.Selection
		mutating      bool
		replies, want list
		requests      []request
	}{
		"IDs name their files": {engine.Selection{IDs: list{"a.py::x", "a.py::y"}}, false, list{says("a.py::x=passed")}, list{"a.py::x passed"},
			[]request{{Files: a, Tests: list{"a.py::x", "a.py::y"}}}},
		"of several files": {engine.Selection{IDs: list{"a.py::x", "b.py::y"}}, false, list{":"}, nil,
			[]request{{Files: append(a, filepath.Join(suite.Path(), "b.py")), Tests: list{"a.py::x", "b.py::y"}}}},
		"files win": {engine.Selection{Files: list{"a.py"}, IDs: list{"b.py::x"}}, false, list{says(unloadable, `{"Unknown": ["b.py::x"]}`)}, list{`run missing "ImportError"`},
			[]request{{Files: a, Tests: list{"b.py::x"}}}},
		"a crash hides no test": {engine.Selection{}, false, list{says(unloadable, "x=passed", "y="), says("z=passed")}, list{"x passed", "y" + died, "z passed", `run missing "ImportError"`},
			[]request{{}, {Done: list{"x", "y"}}}},
		"unless it comes again":   {engine.Selection{}, false, list{says("y="), says("y=")}, list{"y" + died, "y" + died}, []request{{}, {Done: list{"y"}}}},
		"or the run fails fast":   {engine.Selection{FailFast: true}, false, list{says("y=")}, list{"y" + died}, []request{{FailFast: true}}},
		"no tests":                {engine.Selection{}, false, list{"exit 5"}, nil, []request{{}}},
		"no tests for a mutant":   {engine.Selection{}, true, list{"exit 5"}, list{`run crash "pytest found no tests"`}, []request{{Mutating: true}}},
		"only unsafe ones in one": {engine.Selection{Files: list{"a.py"}}, true, list{"exit 5"}, nil, []request{{Files: a, Mutating: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			suite.Mutating = c.mutating
			tool.Will(c.replies...)
			got, err := Runner.Run(t.Context(), suite, c.selection)
			testcheck.Must(t, err)
			fixture.Equal(t, fixture.Outcomes(got), c.want)
			fixture.Equal(t, got.Ran, len(got.Tests))
			var requests []request
			for _, call := range calls(t, tool) {
				requests = append(requests, call.request)
			}
			fixture.Equal(t, requests, c.requests)
		})
	}

	tool.Will(says(`{"Unknown": ["a.py::x"]}`))
	_, err := Runner.Run(t.Context(), suite, engine.Selection{IDs: list{"a.py::x"}})
	fixture.Refused(t, err, "pytest has no test a.py::x")
	left, _ := filepath.Glob(filepath.Join(suite.Workspace.Scratch, "pytest*"))
	fixture.Expect(t, left)
}

func TestACommandThatLoadsNoPluginIsExplained(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "-- a.py --\n")
	for script, want := range map[string]string{
		"echo No module named pytest": "pytest is not installed", "echo 'ERROR: usage'": "pytest refused its settings", "true": "did not start pytest with cupel's plugin",
		`echo '{' >"$CUPEL_PYTEST_EVENTS"`: "can't read what the pytest plugin wrote",
	} {
		suite.Command = []string{"sh", "-c", script}
		_, err := Runner.Run(t.Context(), suite, engine.Selection{})
		fixture.Refused(t, err, want)
	}
	for command, want := range map[string]string{"./absent": "absent", "./absent/poetry run pytest": "poetry has no environment"} {
		suite.Command = strings.Fields(command)
		_, err := Runner.Run(t.Context(), suite, engine.Selection{})
		fixture.Refused(t, err, want)
	}
	for script, want := range map[string]engine.FailureKind{"echo 'Traceback (most recent call last):'; false": engine.Crash, "sleep 600": engine.Clock} {
		timed := suite
		if timed.Command = []string{"sh", "-c", script}; want == engine.Clock {
			timed.Timeout.Duration = time.Millisecond
		}
		got, err := Runner.Run(t.Context(), timed, engine.Selection{})
		testcheck.Must(t, err)
		fixture.Equal(t, got.Failure.Kind, want)
	}
}

func TestMutationRunsTakeMutmutsArgumentsAndAFixedHashSeed(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "-- pyproject.toml --\n[tool.mutmut]\npytest_add_cli_args = ['-x']\n")
	suite.Command = nil
	fixture.StandIn(t, &suite, "python", `[ -f "${PYTHONPATH%%:*}/_cupel/plugin.py" ] && echo '{"Loaded": true}' >"$CUPEL_PYTEST_EVENTS"; echo "$* $PYTEST_PLUGINS seed=$PYTHONHASHSEED"`)
	output := func() string {
		got, err := Runner.Run(t.Context(), suite, engine.Selection{})
		testcheck.Must(t, err)
		return strings.TrimSpace(got.Output)
	}
	fixture.Equal(t, output(), "-m pytest _cupel.plugin seed=")
	suite.Mutating = true
	fixture.Equal(t, output(), "-m pytest -x _cupel.plugin seed=0")
	suite.Environ = append(suite.Environ, "PYTHONHASHSEED=7", "PYTEST_PLUGINS=own")
	fixture.Equal(t, output(), "-m pytest -x _cupel.plugin,own seed=7")

	testcheck.Must(t, suite.Workspace.Write("pyproject.toml", []byte("[tool.mutmut")))
	_, err := Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "pyproject.toml")
}

func TestAdviceTellsTheProjectFromADependency(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "-- src/shop/__init__.py --\n")
	advice := func(output string) string {
		first, _, _ := strings.Cut(Runner.Advise(suite, &engine.TestRun{Output: output}), ":")
		return first
	}
	const lacks = "E   ModuleNotFoundError: No module named "
	fixture.Expect(t, []string{advice(lacks + "'shop'"), advice(lacks + "'numpy'"), advice("1 failed")}, "Python does not find src/shop", "Python does not find numpy", "")
}
