package phpproject

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dlclark/regexp2"
	"github.com/spf13/afero"
	"github.com/titanous/json5"
)

// settingsFiles are in the order in which Infection looks for them.
var settingsFiles = []string{"infection.json5", "infection.json", "infection.json5.dist", "infection.json.dist"}

// Settings are a project's own for Infection. Their paths are relative to the
// folder of File, which is empty when the project has none.
type Settings struct {
	File   string `json:"-"`
	Source struct {
		Directories []string `json:"directories"`
		Excludes    []string `json:"excludes"`
	} `json:"source"`
	Bootstrap string `json:"bootstrap"`
	PHPUnit   struct {
		ConfigDir  string `json:"configDir"`
		CustomPath string `json:"customPath"`
	} `json:"phpUnit"`
	Mutators struct {
		Ignore        []string `json:"global-ignore"`
		IgnoreByRegex []string `json:"global-ignoreSourceCodeByRegex"`
	} `json:"mutators"`
	// All has every key, known here or not.
	All map[string]any `json:"-"`
}

// ReadSettings reads the settings in a folder of the project.
func ReadSettings(project afero.Fs, dir string) (Settings, error) {
	for _, name := range settingsFiles {
		settings := Settings{File: path.Join(dir, name)}
		text, err := afero.ReadFile(project, settings.File)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		text = bytes.TrimPrefix(text, []byte("\ufeff"))
		if err := cmp.Or(err, json5.Unmarshal(text, &settings), json5.Unmarshal(text, &settings.All)); err != nil {
			return Settings{}, fmt.Errorf("%s: %w", settings.File, err)
		}
		return settings, nil
	}
	return Settings{}, nil
}

// delimited is a regular expression as PHP writes one, such as "/Legacy$/i".
var delimited = regexp.MustCompile(`^(?:/(.+)/|#(.+)#|~(.+)~|@(.+)@|%(.+)%|!(.+)!|\{(.+)\}|\((.+)\))([imsxuADUn]*)$`)

// Sources returns a test for the files that the settings choose.
func (s Settings) Sources() (func(name string) bool, error) {
	var excludes []func(string) bool
	for _, exclude := range s.Source.Excludes {
		excludes = append(excludes, func(name string) bool {
			return strings.Contains(name, exclude) || doublestar.MatchUnvalidated("**/"+exclude+"{,/**}", name)
		})
		parts := delimited.FindStringSubmatch(exclude)
		if parts == nil {
			continue
		}
		options := regexp2.None
		if strings.Contains(parts[len(parts)-1], "i") {
			options = regexp2.IgnoreCase
		}
		expression, err := regexp2.Compile(cmp.Or(parts[1:len(parts)-1]...), options)
		if err != nil {
			return nil, fmt.Errorf("%s: source.excludes: %w", s.File, err)
		}
		excludes = append(excludes, func(name string) bool {
			matched, _ := expression.MatchString(name)
			return matched
		})
	}
	return func(name string) bool {
		return slices.ContainsFunc(s.Source.Directories, func(directory string) bool {
			inner, ok := below(path.Join(path.Dir(s.File), directory), name)
			return ok && !slices.ContainsFunc(excludes, func(excluded func(string) bool) bool { return excluded(inner) })
		})
	}, nil
}

// below returns a file's path from the folder that matches a pattern.
func below(folder, name string) (string, bool) {
	if folder == "." {
		return name, true
	}
	for i, c := range name {
		if c == '/' && (name[:i] == folder || doublestar.MatchUnvalidated(folder, name[:i])) {
			return name[i+1:], true
		}
	}
	return "", false
}
