// Package setup helps a language read, from a project's manifests, what a new machine needs to run its tests.
package setup

import (
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
)

// A Step is how one folder is installed.
type Step struct {
	// Line is empty if there is nothing to do. Tool puts its package manager on the PATH.
	Line, Tool           string
	Manifests, Downloads []string
	// Workspace says that it also installs the packages in folders below.
	Workspace bool
}

// Installer returns an engine.Ecosystem's Install. install gets a folder, and what was done for the project's root.
func Installer(install func(f Folder, above Step) Step, version func(Folder) Pin, toolchain func(Pin, []Folder) engine.Toolchain) func(afero.Fs, string, []engine.ProjectFolder) *engine.Installation {
	return func(repository afero.Fs, project string, folders []engine.ProjectFolder) *engine.Installation {
		var needs engine.Installation
		var root Step
		var pinned Pin
		var used []Folder
		for _, next := range folders {
			f := Folder{files: repository, path: path.Join(project, next.Dir), Tested: next.Tested}
			step := install(f, root)
			if next.Dir == "." {
				root = step
			}
			if step.Line != "" || f.Tested {
				add(&needs, step, f, next.Dir)
				pinned, used = later(pinned, version(f)), append(used, f)
			}
		}
		if used == nil {
			return nil
		}
		needs.Toolchain = toolchain(pinned, used)
		return &needs
	}
}

func add(needs *engine.Installation, step Step, f Folder, dir string) {
	if step.Line != "" && dir != "." {
		step.Line = "(cd " + shellquote.Join("./"+dir) + "; " + step.Line + ")"
	}
	needs.Lines, needs.Tools = append(needs.Lines, step.Line), append(needs.Tools, step.Tool)
	needs.Downloads = append(needs.Downloads, step.Downloads...)
	for _, name := range f.Present(step.Manifests...) {
		needs.Manifests = append(needs.Manifests, path.Join(f.path, name))
	}
}

// A Folder reads manifests. One that can't be read or parsed says nothing
// here: its own package manager will name the fault.
type Folder struct {
	files afero.Fs
	path  string
	// Tested says that it has a suite in the language that is being read.
	Tested bool
}

// Present returns those of some names that the folder has.
func (f Folder) Present(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		found, _ := afero.Exists(f.files, path.Join(f.path, name))
		return !found
	})
}

// Has reports whether it has any of them.
func (f Folder) Has(names ...string) bool { return len(f.Present(names...)) > 0 }

// Text returns a file's text, or nothing.
func (f Folder) Text(name string) string {
	text, _ := afero.ReadFile(f.files, path.Join(f.path, name))
	return strings.TrimPrefix(string(text), "\ufeff")
}

// Value returns what a JSON or TOML file has under some keys, or nil.
func (f Folder) Value(name string, keys ...string) any {
	return manifest.Value(name, []byte(f.Text(name)), keys...)
}

// Field is Value for a string.
func (f Folder) Field(name string, keys ...string) string {
	text, _ := f.Value(name, keys...).(string)
	return text
}

// upwards lists the folder and those above it, up to the top of the repository.
func (f Folder) upwards() []Folder {
	folders := []Folder{f}
	for f.path != path.Dir(f.path) {
		f.path = path.Dir(f.path)
		folders = append(folders, f)
	}
	return folders
}
