// Package javascript finds and weaves the mutants of JavaScript, JSX, TypeScript and TSX.
package javascript

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/suggest"
)

// Language is the language "javascript".
var Language = &engine.Language{
	Name:       nodejs.Language,
	Extensions: slices.Concat(nodejs.Extensions, nodejs.Components),
	Ecosystem:  ecosystem,
	Layout: world.Layout{
		Installed: func(name string, _ func(string) bool) bool { return name == "node_modules" },
		Caches: []string{
			"**/node_modules/.cache", "**/node_modules/.vite", "**/node_modules/.vite-temp", "**/node_modules/.vitest",
			"**/.nyc_output", "**/.eslintcache", "**/.turbo", "**/.next/cache", "**/.parcel-cache", "**/*.tsbuildinfo",
		},
		// pnpm's shims set NODE_PATH to absolute paths.
		Relocated: []string{"**/node_modules/.bin/*"},
		Volatile: []string{
			"**/node_modules/.package-lock.json", "**/node_modules/.modules.yaml", "**/node_modules/.pnpm-workspace-state*.json",
			"**/node_modules/.pnpm/lock.yaml", "**/node_modules/.yarn-integrity", "**/node_modules/.yarn-state.yml",
		},
	},
	IsTestSide:      nodejs.IsTestSide,
	TestCode:        testCode,
	TestDeclaration: testDeclaration,
	Sources:         sources,
	TestCommand:     nodejs.TestCommand,
	Mutators:        catalogue,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Suggester:       suggest.New(parse),
}

func parse(path string, text []byte) (*syntax.File, error) { return parserFor(path).Parse(path, text) }

func testCode(project engine.Tree, name string) engine.TestCode {
	text, _ := project.ReadFile(name) // A file that is gone has no tests.
	if nodejs.IsComponent(name) {
		return engine.TestCode{}
	}
	file, err := parse(name, text)
	if err != nil {
		return engine.TestCode{}
	}
	return nodejs.TestCode(file)
}

var grammar = &syntax.Grammar{
	Dialect: dialect, Parser: parserFor, Coded: coded, Skip: isNotCode, Allow: allow, Flow: control, Declares: declares,
}

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	markup := map[string][]byte{}
	found, err := grammar.FindIn(ctx, search, func(name string) ([]byte, error) {
		source, err := os.ReadFile(filepath.Join(search.Suite.Workspace.Dir, filepath.FromSlash(name)))
		if nodejs.IsComponent(name) {
			source, markup[name] = hideMarkup(source)
		}
		return source, err
	})
	if err != nil {
		return nil, err
	}
	if search.OwnSettings {
		honourStryker(found)
	}
	found.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) {
		weaving := weave(found, numbers)
		for name, woven := range weaving.Files {
			if nodejs.IsComponent(name) {
				weaving.Files[name] = showMarkup(woven, markup[name])
			}
		}
		weaving.Wire, weaving.Drive = nodejs.Wire(weaving.Files), suggest.Drive(parse, weaving)
		return weaving, nil
	}
	return &found.Findings, nil
}
