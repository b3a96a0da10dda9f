package cargo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/pelletier/go-toml/v2"
)

// SettingsFile is that of cargo-mutants, in the workspace's folder.
const SettingsFile = ".cargo/mutants.toml"

// Settings are those of its keys that cupel follows.
type Settings struct {
	ExamineGlobs []string `toml:"examine_globs"`
	ExcludeGlobs []string `toml:"exclude_globs"`
	ExamineRe    []string `toml:"examine_re"`
	ExcludeRe    []string `toml:"exclude_re"`
	SkipCalls    []string `toml:"skip_calls"`
	ErrorValues  []string `toml:"error_values"`

	Features          []string
	AllFeatures       bool     `toml:"all_features"`
	NoDefaultFeatures bool     `toml:"no_default_features"`
	CargoArgs         []string `toml:"additional_cargo_args"`
	TestArgs          []string `toml:"additional_cargo_test_args"`
	TestTool          string   `toml:"test_tool"`
	Profile           string
}

// ReadSettings reads those of a folder, which need not have any.
func ReadSettings(read func(path string) ([]byte, error), dir string) (settings Settings, err error) {
	file := path.Join(dir, SettingsFile)
	text, err := read(file)
	if err == nil {
		err = toml.Unmarshal(text, &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return settings, fmt.Errorf("%s: %w", file, err)
	}
	return settings, nil
}
