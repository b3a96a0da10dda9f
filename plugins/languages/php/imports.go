package php

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
)

var anyComment = regexp.MustCompile(`(?s)/\*.*?\*/|(?m)^\s*//[^\n]*`)

// users finds a class by its name, which autoloading makes its file's, and other files by theirs.
func users(_ engine.Tree, file string) func(user string, text []byte) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	if name == strings.ToLower(name) {
		name = path.Base(file)
	}
	named := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`)
	return func(_ string, text []byte) bool {
		return bytes.Contains(text, []byte(name)) && named.Match(anyComment.ReplaceAll(text, nil))
	}
}
