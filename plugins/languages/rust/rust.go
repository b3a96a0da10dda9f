// Package rust finds the mutants of Rust code.
package rust

import (
	"context"
	"path"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
	"github.com/cupel/cupel/plugins/languages/rust/internal/weave"
)

const name = "rust"

// Language is Rust.
var Language = &engine.Language{
	Name:       name,
	Extensions: []string{".rs"},
	Ecosystem:  ecosystem,
	Layout: world.Layout{
		Built: func(folder string, has func(string) bool) bool {
			return has(".rustc_info.json") || folder == "target" && has("../"+cargo.ManifestName) && (has("CACHEDIR.TAG") || has("debug"))
		},
	},
	IsTestSide:      isTestSide,
	TestCode:        testCode,
	TestDeclaration: testDeclaration,
	Sources:         sources,
	Mutators:        catalogue,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Compiles:        compiles,
}

var dialect = rustsyntax.Dialect

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	return findIn(ctx, search, search.Suite.Workspace.Snapshot.Files(), afero.Afero{Fs: search.Suite.Workspace.Fs()}.ReadFile)
}

func findIn(ctx context.Context, search engine.Search, files []string, read func(string) ([]byte, error)) (*engine.Findings, error) {
	var settings cargo.Settings
	if search.OwnSettings {
		var err error
		if settings, err = cargo.ReadSettings(read, search.Suite.Dir); err != nil {
			return nil, err
		}
	}
	modules := newModules(files, read)
	search.Files = modules.withoutTests(search.Files)
	grammar := &syntax.Grammar{
		Dialect:  dialect,
		Parser:   func(string) *syntax.Parser { return rustsyntax.Parser },
		Coded:    coded(settings.ErrorValues),
		Skip:     skip,
		Allow:    allow,
		Declares: rustsyntax.Declares,
	}
	found, err := grammar.FindIn(ctx, search, read)
	if err != nil {
		return nil, err
	}
	found.ClassLogging(control, search.LoggingCalls)
	if err := ignore(found, modules, settings, search.Suite.Dir); err != nil {
		return nil, err
	}
	found.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) { return weave.New(found, numbers), nil }
	return &found.Findings, nil
}

func compiles(ctx context.Context, suite engine.Suite, changed string) (bool, error) {
	ownCommand := suite.Runner != "cargo"
	if ownCommand {
		exists := func(file string) bool { _, found := suite.Workspace.Snapshot.Entry(file); return found }
		if suite.Command, suite.Dir = nil, cargo.Home(exists, changed); !exists(path.Join(suite.Dir, cargo.ManifestName)) || suite.Dir == "" {
			return true, nil
		}
	}
	project, err := cargo.Open(ctx, suite)
	if err != nil {
		return false, err
	}
	if ownCommand {
		// Nothing caps that command's lints, and what they deny is no kill.
		project.Flags = nil
	}
	build, err := project.BuildTests(ctx, project.Command.Targets...)
	return err == nil && len(build.Errors) == 0, err
}
