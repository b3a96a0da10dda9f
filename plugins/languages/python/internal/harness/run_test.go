package harness

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

func TestOutcomes(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	got, err := Pytest.Run(t.Context(), pytesting.Suite(fixture.Load(t, "testdata/outcomes.txtar")), engine.Selection{})
	testcheck.Must(t, err)
	if got.Ran != 18 || got.Failure == nil || got.Failure.Kind != engine.Missing {
		t.Fatalf("%d tests ran, and the run's failure is %+v\n%s", got.Ran, got.Failure, got.Output)
	}
	byName := map[string]engine.TestResult{}
	for _, test := range got.Tests {
		outcome := string(test.Status)
		if test.Failure != nil {
			outcome = string(test.Failure.Kind)
		}
		if want := regexp.MustCompile(`_([a-z]+)(\[|$)`).FindStringSubmatch(test.Name)[1]; outcome != want {
			t.Errorf("%s: %s: %+v", test.ID, outcome, test.Failure)
		}
		byName[test.Name] = test
	}
	if row := byName["test_row_passed[a b::[c]]"]; row.File != "test_shop.py" || row.Line != 10 || row.EndLine != 12 {
		t.Errorf("the parametrized test is %+v", row)
	}
	want := &engine.Failure{
		Kind: engine.Crash, Message: "ZeroDivisionError: division by zero",
		Stack: []engine.Frame{{File: "shop.py", Line: 2}, {File: "test_shop.py", Line: 29}},
	}
	if diff := cmp.Diff(want, byName["test_empty_crash"].Failure); diff != "" {
		t.Error(diff)
	}
}

func TestSelection(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/outcomes.txtar"), "pytest", "-o", "pythonpath=.", "test_broken_import.py")
	got, err := Pytest.Run(t.Context(), suite, engine.Selection{IDs: []string{"test_shop.py::test_row_passed[a b::[c]]"}})
	testcheck.Must(t, err)
	if _, failure := got.FirstFailure(); got.Ran != 1 || failure != nil {
		t.Errorf("%d tests ran, with the failure %+v\n%s", got.Ran, failure, got.Output)
	}
	if _, err := Pytest.Run(t.Context(), suite, engine.Selection{IDs: []string{"test_shop.py::test_gone"}}); err == nil || !strings.Contains(err.Error(), "test_gone") {
		t.Errorf("an unknown test gave the error %v", err)
	}
}

func TestBrokenSettingsAreNamed(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/outcomes.txtar"))
	testcheck.Must(t, suite.Workspace.Write("pytest.ini", []byte("[pytest")))
	_, err := Pytest.Run(t.Context(), suite, engine.Selection{})
	if err == nil || !strings.Contains(err.Error(), "refused its settings") || !strings.Contains(err.Error(), "pytest.ini") {
		t.Errorf("the error is %v", err)
	}
}

func TestWithoutPytest(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/outcomes.txtar"), "python", "-S", "-m", "pytest")
	if _, err := Pytest.Run(t.Context(), suite, engine.Selection{}); err == nil || !strings.Contains(err.Error(), "pytest is not installed") {
		t.Errorf("the error is %v", err)
	}
}
