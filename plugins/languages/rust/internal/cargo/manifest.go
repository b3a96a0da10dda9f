package cargo

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// ManifestName is that of the file.
const ManifestName = "Cargo.toml"

// A Manifest is what cupel reads of one without cargo.
type Manifest struct {
	Package *struct {
		Build    any
		Metadata map[string]any
	}
	Workspace struct {
		Members, Exclude []string
		DefaultMembers   []string `toml:"default-members"`
		Dependencies     map[string]any
	}
	Dependencies              map[string]any
	Lib                       Declared
	Bin, Test, Bench, Example []Declared
}

// Declared is a target as a manifest has it.
type Declared struct {
	Name, Path       string
	Harness          *bool
	RequiredFeatures []string `toml:"required-features"`
}

// ReadManifest reads that of a folder.
func ReadManifest(read func(path string) ([]byte, error), dir string) (manifest Manifest, err error) {
	file := path.Join(dir, ManifestName)
	text, err := read(file)
	if err != nil {
		return manifest, err
	}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &manifest); err != nil {
		return manifest, fmt.Errorf("%s: %w", file, err)
	}
	return manifest, nil
}

// Home returns the folder of the nearest manifest above a file, or "".
func Home(exists func(path string) bool, file string) string {
	for file != "." {
		if file = path.Dir(file); exists(path.Join(file, ManifestName)) {
			return file
		}
	}
	return ""
}

// Members returns, by folder, the packages of the workspace in a folder, with those that they depend on by path.
func Members(project afero.Fs, dir string) (map[string]Manifest, error) {
	files, members := afero.Afero{Fs: project}, map[string]Manifest{}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		folder := queue[0]
		if _, known := members[folder]; known {
			continue
		}
		if exists, _ := files.Exists(path.Join(folder, ManifestName)); !exists {
			continue
		}
		manifest, err := ReadManifest(files.ReadFile, folder)
		if err != nil {
			return nil, err
		}
		members[folder] = manifest
		for _, glob := range manifest.Workspace.Members {
			// A pattern that is wrong is cargo's to report.
			found, _ := doublestar.Glob(afero.NewIOFS(project), path.Join(folder, glob))
			queue = append(queue, slices.DeleteFunc(found, func(member string) bool {
				return folder != dir || slices.ContainsFunc(manifest.Workspace.Exclude, func(left string) bool { return paths.Within(member, path.Join(folder, left)) })
			})...)
		}
		for _, dependency := range slices.Concat(slices.Collect(maps.Values(manifest.Dependencies)), slices.Collect(maps.Values(manifest.Workspace.Dependencies))) {
			table, _ := dependency.(map[string]any)
			if place, local := table["path"].(string); local {
				queue = append(queue, path.Join(folder, place))
			}
		}
	}
	maps.DeleteFunc(members, func(_ string, manifest Manifest) bool { return manifest.Package == nil })
	return members, nil
}

// IsProduct reports whether a file, relative to the package, can belong to its library or its programs.
func (m Manifest) IsProduct(file string) bool {
	is := func(target Declared) bool { return target.Path != "" && path.Clean(target.Path) == file }
	beside := func(target Declared) bool { return target.Path != "" && paths.Within(file, path.Dir(target.Path)) }
	top, _, _ := strings.Cut(file, "/")
	switch {
	case is(m.Lib) || slices.ContainsFunc(m.Bin, is):
		return true
	case file == "build.rs" || m.Package != nil && m.Package.Build == file || slices.ContainsFunc(slices.Concat(m.Test, m.Bench, m.Example), is):
		return false
	case slices.Contains([]string{"tests", "benches", "examples"}, top):
		return false
	}
	return top == "src" || beside(m.Lib) || slices.ContainsFunc(m.Bin, beside)
}

// Roots returns the files in which the library and the programs of the package in a folder may start, given all files.
func (m Manifest) Roots(dir string, files []string) (roots []string) {
	for _, target := range append([]Declared{m.Lib}, m.Bin...) {
		if target.Path != "" {
			roots = append(roots, path.Join(dir, target.Path))
		}
	}
	for _, file := range files {
		if inside, ok := strings.CutPrefix("./"+file, strings.TrimSuffix("./"+dir, "/.")+"/src/"); ok && doublestar.MatchUnvalidated("{lib.rs,main.rs,bin/*.rs,bin/*/main.rs}", inside) {
			roots = append(roots, file)
		}
	}
	return roots
}

// hasHarness reports whether libtest runs a target's tests.
func (m Manifest) hasHarness(kind, name string) bool {
	declared := map[string][]Declared{"lib": {m.Lib}, "bin": m.Bin, "test": m.Test, "bench": m.Bench, "example": m.Example}[kind]
	return !slices.ContainsFunc(declared, func(target Declared) bool {
		return (kind == "lib" || target.Name == name) && target.Harness != nil && !*target.Harness
	})
}
