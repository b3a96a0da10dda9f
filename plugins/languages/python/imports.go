package python

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

var (
	// Doctests import too, and frameworks do by a dotted name in quotes.
	importStatement = regexp.MustCompile(`(?m)^\s*(?:>>>\s+)?(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*\)|(?:.*\\\n)*.*)|["'](\w+(?:\.\w+)+)["':]`)
	importedName    = regexp.MustCompile(`#.*|\bas\s+\w+|[\w.]+`)
)

// importers finds the files that import a module.
func importers(project engine.Tree, file string) func(user string, text []byte) bool {
	module := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
	is := func(from, dots, name string) bool {
		name = strings.ReplaceAll(name, ".", "/")
		if dots != "" {
			return path.Join(from, strings.Repeat("../", len(dots)), name) == module
		}
		root, fits := strings.CutSuffix("/"+module, "/"+name)
		_, inPackage := slices.BinarySearch(project.Files(), strings.TrimPrefix(root+"/__init__.py", "/"))
		return fits && (root == "" || !inPackage)
	}
	return func(user string, text []byte) bool {
		if !bytes.Contains(text, []byte(path.Base(module))) {
			return false
		}
		for _, match := range importStatement.FindAllStringSubmatch(string(text), -1) {
			names := []string{match[2], match[4], strings.TrimSuffix(match[4], path.Ext(match[4]))}
			for _, name := range importedName.FindAllString(match[3], -1) {
				names = append(names, strings.TrimPrefix(match[2]+"."+name, "."))
			}
			if slices.ContainsFunc(names, func(name string) bool { return name != "" && is(user, match[1], name) }) {
				return true
			}
		}
		return false
	}
}
