package unittest

import (
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

func TestDetectionAndTheDefaultCommand(t *testing.T) {
	t.Parallel()
	texts := map[string]string{"case": "import unittest", "plain": "def test_a(): pass", "django": "from django.test import TestCase", "own": "include-system-site-packages = false"}
	// Each file is PATH or PATH=TEXT. No command means that the tests are not for unittest.
	for files, want := range map[string]string{
		"tests.py=case":                                              "-m unittest discover -s .",
		"tests.py=case requirements.txt=pytest":                      "-m unittest discover -s .",
		"tests/test_a.py=case":                                       "-m unittest discover -s tests",
		"tests/__init__.py tests/test_a.py=case":                     "-m unittest discover -s .",
		"tests/a_test.py=case tests/unit/test_b.py=case":             "-m unittest tests/a_test.py tests/unit/test_b.py",
		"manage.py=django shop/tests.py=django":                      "manage.py test",
		"manage.py=django runtests.py=django tests/test_a.py=django": "runtests.py",
		"tests/settings.py=INSTALLED_APPS tests/test_a.py=django":    "-m django test --settings=tests.settings",
		"setup.py test.py=case pytest.ini .venv/pyvenv.cfg=own":      "-m unittest discover -s .",
		"setup.py test_a.py=case tox.ini=pytest venv/pyvenv.cfg=own": "-m unittest discover -s .",

		"setup.py test.py=case pytest.ini .venv/pyvenv.cfg=own .venv/bin/pytest": "",
		"setup.py test.py=case conftest.py .venv/pyvenv.cfg=own":                 "",
		"setup.py test_a.py=case test_b.py=plain .venv/pyvenv.cfg=own":           "",
		"manage.py=django shop/test_a.py=django requirements.txt=pytest-django":  "",
		"test_a.py=case tox.ini=pytest":                                          "",
		"test_a.py=case .venv/bin/pytest":                                        "",
		"test_a.py=case test_b.py=plain":                                         "",
		"tests.py=case pytest.ini":                                               "",
		"testing.py":                                                             "",
	} {
		project := afero.NewMemMapFs()
		for file := range strings.FieldsSeq(files) {
			name, text, _ := strings.Cut(file, "=")
			testcheck.Must(t, afero.WriteFile(project, "app/"+name, []byte(texts[text]+"\n"+text), 0o644))
		}
		got := ""
		if Runner.Detect(project, "app") {
			got = strings.Join(pyenv.Survey(project, "app").UnittestArguments(), " ")
		}
		if got != want {
			t.Errorf("with %s, the arguments are %q", files, got)
		}
	}
}

func TestOutcomes(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := pytesting.Suite(fixture.Load(t, "testdata/outcomes.txtar"))
	suite.Command = nil
	all, err := Runner.Run(t.Context(), suite, engine.Selection{})
	testcheck.Must(t, err)
	if all.Ran != 7 || all.Failure == nil || all.Failure.Kind != engine.Missing {
		t.Fatalf("%d tests ran, and the run's failure is %+v\n%s", all.Ran, all.Failure, all.Output)
	}
	for _, test := range all.Tests {
		outcome := string(test.Status)
		if test.Failure != nil {
			outcome = string(test.Failure.Kind)
		}
		if !strings.HasSuffix(test.ID, "_"+outcome) || test.Line == 0 {
			t.Errorf("%s, at line %d, is %s", test.ID, test.Line, outcome)
		}
	}

	one, err := Runner.Run(t.Context(), suite, engine.Selection{IDs: []string{"test_shop.py::Shop::test_passed"}})
	testcheck.Must(t, err)
	if one.Ran != 1 || one.Failure != nil {
		t.Errorf("a run of one test gave %+v", one)
	}
}
