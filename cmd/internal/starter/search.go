package starter

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/property"
)

// search reports whether a suite has fuzz targets, and whether it has property tests.
func search(options Options, test engine.Test) (fuzzed, hasProperties bool) {
	_ = afero.Walk(options.Project, test.Dir, func(name string, info fs.FileInfo, err error) error {
		file := filepath.ToSlash(name)
		language := options.Plugins.LanguageOf(file)
		switch {
		case err != nil:
		case info.IsDir() && name != test.Dir && isForeign(options, name):
			return filepath.SkipDir
		case info.Mode().IsRegular() && language != nil && language.Name == options.Plugins.Runner(test.Runner).Language:
			text, _ := afero.ReadFile(options.Project, name) // The run reports a file that can't be read.
			fuzzed = fuzzed || slices.ContainsFunc(options.Fuzzers, func(fuzzer *fuzz.Engine) bool {
				isUsual := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
				return slices.ContainsFunc(fuzzer.Usual, isUsual) && len(fuzzer.Find(test, file, text)) > 0
			})
			hasProperties = hasProperties || slices.ContainsFunc(options.Libraries, func(library *property.Engine) bool {
				return library.Language == language.Name && library.Use.Match(text)
			})
		}
		return nil
	})
	return fuzzed, hasProperties
}

// isForeign reports whether a folder holds other code than the project's own.
func isForeign(options Options, dir string) bool {
	has := func(relative string) bool {
		found, _ := afero.Exists(options.Project, filepath.Join(dir, relative))
		return found
	}
	name := filepath.Base(dir)
	return name[0] == '.' || slices.Contains([]string{"vendor", "testdata", "examples"}, name) ||
		slices.ContainsFunc(options.Plugins.Languages, func(language *engine.Language) bool {
			return language.Layout.Installed != nil && language.Layout.Installed(name, has)
		})
}

// settingsFiles are those that say how mutation runs.
func settingsFiles(options Options) []string {
	files := []string{options.File, map[string]string{"github": ".github/workflows/cupel-*.yml", "gitlab": ".gitlab/cupel.yml"}[options.Forge]}
	for _, test := range options.Tests {
		for _, tool := range options.Plugins.Tools {
			if tool.Settings != nil {
				files = append(files, tool.Settings(options.Project, test.Dir)...)
			}
		}
	}
	return lo.Uniq(files)
}
