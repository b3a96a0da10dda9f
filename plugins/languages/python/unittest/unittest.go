// Package unittest runs Python tests with the module unittest, or with Django's runner.
package unittest

import (
	"context"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/python/internal/harness"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// Runner is the unittest runner. It must come before pytest's, which would take any tests.
var Runner = &engine.Runner{
	Name:     "unittest",
	Language: "python",
	Detect: func(project afero.Fs, dir string) bool {
		return pyenv.Survey(project, dir).AreForUnittest()
	},
	IsTestFile: pyenv.IsTestFile,
	Run: func(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
		return frameworkOf(suite).Run(ctx, suite, selection)
	},
	Toolchain: pyenv.Toolchain,
	Versions:  pyenv.Versions,
	Advise:    harness.Advise,
	Prepare: func(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
		return frameworkOf(preparation.Suite).Prepare(ctx, preparation)
	},
}

// frameworkOf lets a policy run these tests with pytest, though it leaves the runner to be detected.
func frameworkOf(suite engine.Suite) *harness.Framework {
	for _, word := range suite.Command {
		if word == "pytest" || strings.HasSuffix(word, "/pytest") {
			return harness.Pytest
		}
	}
	return harness.Unittest
}
