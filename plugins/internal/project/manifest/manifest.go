// Package manifest reads the files in which projects declare their dependencies, the
// versions of their tools, and how their tests run. Each language lists its own.
package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/cupel/cupel/engine"
)

// A Picker takes from a file's text the part that matters.
type Picker = func(file string, text []byte) string

// Locks are files in which any change is one of dependencies or tools. patterns are divided by spaces.
func Locks(patterns string) (manifests []engine.Manifest) {
	for pattern := range strings.FieldsSeq(patterns) {
		manifests = append(manifests, engine.Manifest{Pattern: pattern, Dependencies: words})
	}
	return manifests
}

func words(_ string, text []byte) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(string(text), "\ufeff")), " ")
}

// Keys picks the values at some dotted keys of a JSON or TOML file. Of one that does not parse, all counts.
func Keys(keys ...string) Picker {
	return func(file string, text []byte) string {
		if len(text) > 0 && Value(file, text) == nil {
			return words(file, text)
		}
		var out strings.Builder
		for _, key := range keys {
			value, _ := json.Marshal(Value(file, text, strings.Split(key, ".")...)) // It was read from such a file.
			if !slices.Contains([]string{"null", "{}", "[]"}, string(value)) {
				fmt.Fprintf(&out, "%s %s\n", key, value)
			}
		}
		return out.String()
	}
}

// Value returns what a JSON or TOML file has under some keys, or nil.
func Value(file string, text []byte, keys ...string) (found any) {
	unmarshal := json.Unmarshal
	if path.Ext(file) == ".toml" {
		unmarshal = toml.Unmarshal
	}
	if unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &found) != nil {
		return nil
	}
	for _, key := range keys {
		table, _ := found.(map[string]any)
		found = table[key]
	}
	return found
}

// Of returns the manifest that a file is, and the folder that it governs. Its pickers are nil if it is none.
func Of(languages []*engine.Language, file string) (found engine.Manifest, dir string) {
	var known []engine.Manifest
	for _, language := range languages {
		known = append(known, language.Ecosystem.Manifests...)
	}
	segments := strings.Split(file, "/")
	for _, candidate := range append(known, ofOtherLanguages...) {
		start := len(segments) - 1 - strings.Count(candidate.Pattern, "/")
		if start >= 0 && doublestar.MatchUnvalidated(candidate.Pattern, path.Join(segments[start:]...)) {
			return candidate, path.Clean(path.Join(segments[:start]...))
		}
	}
	return found, ""
}

// Differ reports whether what a picker takes differs between two versions of a file. A version
// that does not exist is empty. The picker may be nil, and the versions are then not read.
func Differ(pick Picker, file string, read func() (before, after []byte)) bool {
	if pick == nil {
		return false
	}
	before, after := read()
	return pick(file, before) != pick(file, after)
}
