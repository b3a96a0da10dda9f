// Package python finds the mutants of Python source.
package python

import (
	"context"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/plugins/languages/python/internal/suggest"
)

const name = "python"

// Language is Python.
var Language = &engine.Language{
	Name:            name,
	Extensions:      []string{".py"},
	Ecosystem:       ecosystem,
	Layout:          layout,
	IsTestSide:      pyenv.IsTestSide,
	TestCode:        testCode,
	TestDeclaration: testDeclaration,
	Sources:         sources,
	Mutators:        mutators,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Compiles:        compiles,
	Suggester:       suggest.Suggester,
}

var layout = world.Layout{
	Installed: func(_ string, has func(string) bool) bool { return has("pyvenv.cfg") || has("conda-meta") },
	Caches: []string{
		"**/__pycache__", "**/.pytest_cache", "**/.mypy_cache", "**/.ruff_cache", "**/.tox", "**/.nox",
		"**/.hypothesis/unicode_data", "**/.hypothesis/constants",
	},
	Relocated: []string{
		"**/site-packages/*.{pth,egg-link}", "**/site-packages/{__editable__,_editable_impl_}*.py",
		"**/site-packages/*.dist-info/direct_url.json", "**/pyvenv.cfg",
		// Scripts name the environment's interpreter in their first line.
		"**/*env*/{bin,Scripts}/*",
	},
	Volatile: []string{"**/__pycache__/**"},
	Receipts: []string{"**/*.dist-info/{RECORD,uv_cache.json}", "**/conda-meta/**", "**/*env*/{bin,Scripts}/[aA]ctivate*", "**/pyvenv.cfg"},
}

func compiles(ctx context.Context, suite engine.Suite, changed string) (bool, error) {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return false, err
	}
	return env.Compiles(ctx, changed)
}
