// Package mutmutconfig reads a Python project's settings for mutmut.
package mutmutconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/afero"
	"gopkg.in/ini.v1"
)

// Settings are [tool.mutmut] of pyproject.toml, or else [mutmut] of setup.cfg.
// Paths are relative to the folder of that file.
type Settings struct {
	// Sources are files and folders.
	Sources []string
	// SpareLines are Python's regular expressions.
	SpareLines []string
	// PytestArgs are further arguments for pytest.
	PytestArgs []string

	only, never []*regexp.Regexp
	// table has every setting as text.
	table map[string][]string
}

// Read returns the settings in a folder. They are empty if it has none.
func Read(project afero.Fs, dir string) (*Settings, error) {
	table, err := fromTOML(project, path.Join(dir, "pyproject.toml"))
	if err == nil && table == nil {
		table, err = fromINI(project, path.Join(dir, "setup.cfg"))
	}
	if err != nil {
		return nil, err
	}
	settings := &Settings{
		table:      table,
		SpareLines: table["do_not_mutate_patterns"],
		PytestArgs: slices.Concat(table["pytest_add_cli_args"], table["pytest_add_cli_args_test_selection"], paths(table["tests_dir"])),
		Sources:    paths(table["source_paths"]),
	}
	if len(settings.Sources) == 0 {
		settings.Sources = paths(table["paths_to_mutate"])
	}
	var onlyErr, neverErr error
	settings.only, onlyErr = globs(table["only_mutate"])
	settings.never, neverErr = globs(table["do_not_mutate"])
	return settings, errors.Join(onlyErr, neverErr)
}

// Allows reports whether only_mutate and do_not_mutate let a file be mutated.
func (s *Settings) Allows(file string) bool {
	matches := func(glob *regexp.Regexp) bool { return glob.MatchString(file) }
	return (len(s.only) == 0 || slices.ContainsFunc(s.only, matches)) && !slices.ContainsFunc(s.never, matches)
}

func read(project afero.Fs, file string) ([]byte, error) {
	text, err := afero.ReadFile(project, file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Contains(text, []byte("mutmut")) {
		return nil, nil
	}
	return withoutMark(text), err
}

func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

func fromTOML(project afero.Fs, file string) (map[string][]string, error) {
	text, err := read(project, file)
	var document struct {
		Tool struct{ Mutmut map[string]any }
	}
	if err == nil {
		err = toml.Unmarshal(text, &document)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if document.Tool.Mutmut == nil {
		return nil, nil
	}
	table := map[string][]string{}
	for key, value := range document.Tool.Mutmut {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		for _, each := range values {
			table[key] = append(table[key], fmt.Sprint(each))
		}
	}
	return table, nil
}

func fromINI(project afero.Fs, file string) (map[string][]string, error) {
	text, err := read(project, file)
	if err != nil || text == nil {
		return nil, err
	}
	options := ini.LoadOptions{AllowPythonMultilineValues: true, IgnoreInlineComment: true, IgnoreContinuation: true, SkipUnrecognizableLines: true}
	document, err := ini.LoadSources(options, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	table := map[string][]string{}
	for _, key := range document.Section("mutmut").Keys() {
		for line := range strings.Lines(key.Value()) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				table[key.Name()] = append(table[key.Name()], line)
			}
		}
	}
	return table, nil
}

// paths also takes mutmut 2's lists, which have commas.
func paths(values []string) []string {
	var all []string
	for _, value := range values {
		for each := range strings.SplitSeq(value, ",") {
			// Cleaned, the nothing after a last comma would be the whole project.
			if each = strings.TrimSpace(each); each != "" {
				all = append(all, path.Clean(each))
			}
		}
	}
	return all
}

// globs compiles patterns as Python's fnmatch does, where "*" also matches a slash.
func globs(patterns []string) ([]*regexp.Regexp, error) {
	translate := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")
	var all []*regexp.Regexp
	for _, pattern := range patterns {
		glob, err := regexp.Compile("^" + translate.Replace(regexp.QuoteMeta(pattern)) + "$")
		if err != nil {
			return nil, fmt.Errorf("the mutmut settings have a bad pattern, %q: %w", pattern, err)
		}
		all = append(all, glob)
	}
	return all, nil
}
