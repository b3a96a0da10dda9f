package starter

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
)

// A sign shows, in the files with a suffix, that a suite has fuzz targets or property tests.
type sign struct {
	suffix         string
	fuzz, property *regexp.Regexp
}

var javaScript = sign{"package.json", regexp.MustCompile(`"@jazzer\.js/core"`), regexp.MustCompile(`"(fast-check|@fast-check/\w+)"`)}

// signs are keyed by runner.
var signs = map[string]sign{
	"go":     {"_test.go", regexp.MustCompile(`(?m)^func Fuzz\w*\(\w+ \*testing\.F\)`), regexp.MustCompile(`"pgregory\.net/rapid"`)},
	"pytest": {".py", regexp.MustCompile(`(?m)^\s*import atheris\b`), regexp.MustCompile(`(?m)^\s*(from|import) hypothesis\b`)},
	"node":   javaScript, "vitest": javaScript, "jest": javaScript, "mocha": javaScript,
}

func search(project afero.Fs, test engine.Test) (fuzzed, property bool) {
	sign, known := signs[test.Runner]
	if !known {
		return false, false
	}
	_ = afero.Walk(project, test.Dir, func(name string, info fs.FileInfo, err error) error {
		switch base := filepath.Base(name); {
		case err != nil:
		case info.IsDir() && name != test.Dir && (base[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "site-packages", "testdata", "examples"}, base)):
			return filepath.SkipDir
		case info.Mode().IsRegular() && strings.HasSuffix(base, sign.suffix):
			text, _ := afero.ReadFile(project, name) // The run reports a file that can't be read.
			fuzzed, property = fuzzed || sign.fuzz.Match(text), property || sign.property.Match(text)
		}
		return nil
	})
	return fuzzed, property
}

// settingsFiles are those that say how mutation runs.
func settingsFiles(options Options) []string {
	files := []string{options.File, map[string]string{"github": ".github/workflows/cupel-*.yml", "gitlab": ".gitlab/cupel.yml"}[options.Forge]}
	for _, test := range options.Tests {
		for _, name := range []string{"pyproject.toml", "setup.cfg", "infection.json5", "infection.json"} {
			file := path.Join(test.Dir, name)
			if text, err := afero.ReadFile(options.Project, file); err == nil && (strings.HasPrefix(name, "infection") || bytes.Contains(text, []byte("mutmut]"))) && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
