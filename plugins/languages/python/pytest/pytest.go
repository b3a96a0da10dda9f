// Package pytest runs Python tests with pytest, unittest-style ones included.
package pytest

import (
	"slices"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/python/internal/harness"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// Runner is the pytest runner.
var Runner = &engine.Runner{
	Name:       "pytest",
	Language:   "python",
	Detect:     detect,
	IsTestFile: isTestFile,
	Loads:      loaded,
	Run:        harness.Pytest.Run,
	Toolchain:  pyenv.Toolchain,
	Versions:   pyenv.Versions,
	Advise:     harness.Advise,
	Prepare:    harness.Pytest.Prepare,
}

func isTestFile(file string, text []byte) bool {
	return pyenv.IsTestFile(file, text) || pyenv.HasOnlyDoctests(file, text)
}

func detect(project afero.Fs, dir string) bool {
	return pyenv.ConfiguresPytest(project, dir) || slices.ContainsFunc(pyenv.Survey(project, dir).Files, pyenv.IsTestModule)
}
