// Package php finds the mutants of PHP code.
package php

import (
	"context"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

const name = "php"

// Language is PHP.
var Language = &engine.Language{
	Name:       name,
	Extensions: []string{".php"},
	Ecosystem:  ecosystem,
	Layout: world.Layout{
		Installed: func(_ string, has func(string) bool) bool {
			return has("autoload.php") && has("composer/ClassLoader.php")
		},
		Caches: []string{"**/.phpunit.result.cache", "**/.phpunit.cache", "**/.php-cs-fixer.cache"},
		// These list the project's own classes and commit, which are no dependency.
		Volatile: []string{"**/composer/autoload_*.php", "**/composer/installed.php"},
	},
	IsTestSide:      phpproject.IsTestSide,
	TestDeclaration: testDeclaration,
	Sources:         sources,
	Mutators:        catalogue,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Compiles:        compiles,
}

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	return findIn(ctx, search, search.Suite.Workspace.Fs())
}

func findIn(ctx context.Context, search engine.Search, project afero.Fs) (*engine.Findings, error) {
	found, err := grammar.FindIn(ctx, search, afero.Afero{Fs: project}.ReadFile)
	if err != nil {
		return nil, err
	}
	ignoreByComment(found)
	if search.OwnSettings {
		settings, err := phpproject.ReadSettings(project, search.Suite.Dir)
		if err != nil {
			return nil, err
		}
		if err := ignoreBySettings(found, settings); err != nil {
			return nil, err
		}
	}
	found.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) {
		return phpweave.Weave(found, numbers), nil
	}
	return &found.Findings, nil
}

func compiles(ctx context.Context, suite engine.Suite, changed string) (bool, error) {
	source, err := afero.ReadFile(suite.Workspace.Fs(), changed)
	if err != nil {
		return false, err
	}
	complaint, err := phpproject.Lint(ctx, suite, source)
	return complaint == "", err
}
