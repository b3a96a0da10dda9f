package javascript

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

var (
	importSpecifier = regexp.MustCompile("\\b(?:from|import|require|URL)\\s*\\(?\\s*[\"'`]([^\"'`\\n]+)")
	scriptEnding    = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?$`)
	pathAlias       = regexp.MustCompile(`^([@~#$][^/]*/|#)`)
)

// importers finds the files that import a module, by a relative path or an alias.
func importers(_ engine.Tree, file string) func(user string, text []byte) bool {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	module := scriptEnding.ReplaceAllString("/"+file, "")
	return func(user string, text []byte) bool {
		if stem != "index" && !bytes.Contains(text, []byte(stem)) {
			return false
		}
		return slices.ContainsFunc(importSpecifier.FindAllStringSubmatch(string(text), -1), func(match []string) bool {
			name := match[1]
			if strings.HasPrefix(name, ".") {
				return scriptEnding.ReplaceAllString(strings.TrimSuffix(path.Join("/", path.Dir(user), name), "/"), "") == module
			}
			return strings.ContainsAny(name, "/#") && strings.HasSuffix(module, "/"+scriptEnding.ReplaceAllString(pathAlias.ReplaceAllString(name, ""), ""))
		})
	}
}
