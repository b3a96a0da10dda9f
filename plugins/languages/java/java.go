// Package java finds the mutants of Java code.
package java

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

const name = "java"

// Language is Java.
var Language = &engine.Language{
	Name:            name,
	Extensions:      []string{".java"},
	Ecosystem:       ecosystem,
	Layout:          world.Layout{Built: isBuilt, Caches: []string{"**/.jqwik-database"}},
	IsTestSide:      javasyntax.IsTestSide,
	TestDeclaration: javasyntax.TestDeclaration,
	Sources:         sources,
	Mutators:        catalogue,
	LoggingCalls:    loggingCalls,
	CheckRule:       dialect.Check,
	Find:            find,
	Compiles:        compiles,
}

var (
	dialect = javasyntax.Dialect
	grammar = &syntax.Grammar{
		Dialect:  dialect,
		Parser:   func(string) *syntax.Parser { return javasyntax.Parser },
		Coded:    coded,
		Skip:     skip,
		Allow:    allow,
		Declares: javasyntax.Declares,
	}
)

// isBuilt goes by what the build leaves in the folder, since one named build may hold scripts.
func isBuilt(folder string, has func(string) bool) bool {
	switch folder {
	case build.Maven.Output:
		return has("../pom.xml")
	case build.Gradle.Output:
		return has("classes/java") || (has("tmp") || has("reports")) && build.Gradle.IsIn("..", has)
	}
	return folder == ".gradle" && build.Gradle.IsIn("..", has)
}

// aside matches what only shows, measures or builds the product.
var aside = regexp.MustCompile(`(^|/)(\.\w+|buildSrc|build-logic|(\w+-)?(examples?|samples?|benchmarks?|jmh)|generated(-\w+)?)/`)

// sources are the main source sets, or all Java of a project that has none.
func sources(project afero.Fs, test engine.Test, _ bool) (func(string) bool, error) {
	usual, _ := afero.DirExists(project, path.Join(test.Dir, "src/main"))
	return func(file string) bool {
		// The folders of a package say nothing: many are named com/example.
		module, inSet, found := strings.Cut("/"+strings.TrimPrefix(file, test.Dir+"/"), "/src/")
		if found && strings.HasPrefix(inSet, "main/") {
			return !aside.MatchString(module+"/") && strings.HasPrefix(inSet, "main/java")
		}
		if !found {
			module, _, _ = strings.Cut(module[1:], "/")
		}
		return !usual && !aside.MatchString(module+"/")
	}, nil
}

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	return findIn(ctx, search, afero.Afero{Fs: search.Suite.Workspace.Fs()}.ReadFile)
}

func findIn(ctx context.Context, search engine.Search, read func(string) ([]byte, error)) (*engine.Findings, error) {
	found, err := grammar.FindIn(ctx, search, read)
	if err != nil {
		return nil, err
	}
	found.ClassLogging(control, search.LoggingCalls)
	ignoreAnnotated(found)
	found.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) {
		files := lo.UniqMap(numbers, func(number, _ int) string { return found.Mutants[number-1].File })
		return &engine.Weaving{
			Plan: &build.Plan{Files: slices.Sorted(slices.Values(files)), Numbers: numbers},
			// An edited test must be compiled, which is part of Prepare.
			WeaveTest: func(_ string, text []byte) ([]byte, error) { return text, nil },
		}, nil
	}
	return &found.Findings, nil
}
