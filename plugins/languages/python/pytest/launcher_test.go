package pytest

import (
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestACommandThatLoadsNoPluginIsExplained(t *testing.T) {
	t.Parallel()
	suite := bareSuite(t, "-- a.py --\n")
	for script, want := range map[string]string{
		"echo No module named pytest": "pytest is not installed", "echo 'ERROR: usage'": "pytest refused its settings", "true": "did not start pytest with cupel's plugin",
		`echo '{' >"$CUPEL_HELPER_EVENTS"`: "can't read what cupel's helper wrote",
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
		timed.Command = []string{"sh", "-c", script}
		if want == engine.Clock {
			timed.Timeout.Duration = time.Millisecond
		}
		got, err := Runner.Run(t.Context(), timed, engine.Selection{})
		testcheck.Must(t, err)
		fixture.Equal(t, got.Failure.Kind, want)
	}
}

func TestMutationRunsTakeMutmutsArgumentsAndAFixedHashSeed(t *testing.T) {
	t.Parallel()
	suite := bareSuite(t, "-- pyproject.toml --\n[tool.mutmut]\npytest_add_cli_args = ['-x']\n")
	suite.Command = nil
	fixture.StandIn(t, &suite, "python", `[ -f "${PYTHONPATH%%:*}/_cupel/for_pytest/plugin.py" ] && echo '{"Loaded": true}' >"$CUPEL_HELPER_EVENTS"; echo "$* $PYTEST_PLUGINS seed=$PYTHONHASHSEED"`)
	output := func() string {
		got, err := Runner.Run(t.Context(), suite, engine.Selection{})
		testcheck.Must(t, err)
		return strings.TrimSpace(got.Output)
	}
	fixture.Equal(t, output(), "-m pytest _cupel.for_pytest.plugin seed=")
	suite.Mutating = true
	fixture.Equal(t, output(), "-m pytest -x _cupel.for_pytest.plugin seed=0")
	suite.Environ = append(suite.Environ, "PYTHONHASHSEED=7", "PYTEST_PLUGINS=own")
	fixture.Equal(t, output(), "-m pytest -x _cupel.for_pytest.plugin,own seed=7")

	testcheck.Must(t, suite.Workspace.Write("pyproject.toml", []byte("[tool.mutmut")))
	_, err := Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "pyproject.toml")
}

func TestAdviceTellsTheProjectFromADependency(t *testing.T) {
	t.Parallel()
	suite := bareSuite(t, "-- src/shop/__init__.py --\n")
	advice := func(output string) string {
		first, _, _ := strings.Cut(Runner.Advise(suite, &engine.TestRun{Output: output}), ":")
		return first
	}
	const lacks = "E   ModuleNotFoundError: No module named "
	fixture.Expect(t, []string{advice(lacks + "'shop'"), advice(lacks + "'numpy'"), advice("1 failed")}, "Python does not find src/shop", "Python does not find numpy", "")
}

// bareSuite returns a project that has no environment, and none of pytest's variables.
func bareSuite(t *testing.T, archive string) engine.Suite {
	suite := fixture.Parse(t, archive).Suite("pytest")
	suite.Environ = append(suite.Environ, "VIRTUAL_ENV=", "PYTEST_PLUGINS=", "PYTHONHASHSEED=")
	return suite
}
