package javascript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/samber/lo"
	"github.com/spf13/afero"
)

var (
	// builtFrom matches the folders from which a package's shipped files are usually made.
	builtFrom = regexp.MustCompile(`^(src|source|sources|lib)/`)
	building  = regexp.MustCompile(`^(build|compile|bundle|prepack|prepare|prepublish)`)
)

// shipped returns whether a file is in the package that a folder publishes, or is the source
// of one that is. Without a list of `files`, or a way to tell the sources, all are.
func shipped(project afero.Fs, dir string) func(name string) bool {
	var about struct {
		Files              []string
		Main, Bin, Exports any
		Workspaces         any
		Scripts            map[string]string
	}
	// The runner says what is wrong with this file.
	_, _ = readSettings(project, path.Join(dir, "package.json"), &about)
	exists := func(name string) bool {
		found, _ := afero.Exists(project, path.Join(dir, name))
		return found
	}
	builds := slices.ContainsFunc(lo.Keys(about.Scripts), building.MatchString)
	if len(about.Files) == 0 || about.Workspaces != nil || exists("pnpm-workspace.yaml") && exists("packages") || builds && !exists("src") && !exists("source") {
		return func(string) bool { return true }
	}
	patterns := slices.Concat(about.Files, pathsIn(about.Main), pathsIn(about.Bin), pathsIn(about.Exports), []string{"index.js"})
	return func(name string) bool {
		return builtFrom.MatchString(name) || builds && !strings.Contains(name, "/") || slices.ContainsFunc(patterns, func(pattern string) bool {
			// As in .gitignore, a pattern without a folder holds in all of them.
			if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") && strings.Contains(pattern, "*") {
				pattern = "**/" + pattern
			}
			pattern = strings.TrimPrefix(path.Clean(pattern), "/")
			return slices.ContainsFunc([]string{"", ".js", "/**"}, func(rest string) bool { return doublestar.MatchUnvalidated(pattern+rest, name) })
		})
	}
}

// pathsIn returns the strings of a field of package.json, however they are nested.
func pathsIn(field any) []string {
	switch field := field.(type) {
	case string:
		return []string{field}
	case map[string]any:
		return pathsIn(lo.Values(field))
	case []any:
		return lo.FlatMap(field, func(inner any, _ int) []string { return pathsIn(inner) })
	}
	return nil
}
