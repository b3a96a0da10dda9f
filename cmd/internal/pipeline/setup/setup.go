// Package setup reads, from a project's manifests, what a new machine needs to run its tests.
package setup

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/afero"
)

// A Suite is a folder of the project that has tests.
type Suite struct{ Dir, Runner string }

// Needs are what a project needs. Paths start at the top of its repository.
type Needs struct {
	// Toolchains has those of the suites first.
	Toolchains []Toolchain
	// Tools are shell lines that put package managers on the PATH.
	Tools []string
	// Lines install the dependencies, from the project's folder.
	Lines []string
	// Manifests are the files that decide what is downloaded.
	Manifests []string
	// Downloads are the variables that tell the package managers where to keep downloads.
	Downloads []string
}

// A Toolchain is a language at the project's version, and the ways to get it.
type Toolchain struct {
	Language string
	// Version is empty if the project names none.
	Version string
	// Env has the variables that it needs.
	Env map[string]string
	// Action is GitHub's, and With its inputs. There is none where a hosted runner's own will do.
	Action string
	With   map[string]string
	// Image is its official container image, and Complete the shell lines that add what that lacks.
	Image    string
	Complete []string
	// Debian has the packages that add it to another language's image, at Debian's version.
	Debian []string
}

// An ecosystem is one language's way to name its version and its dependencies.
// Each has a file of its own.
type ecosystem struct {
	runners []string
	// install says how to install a folder. It gives no line if there is nothing to do.
	// above is what was done for the project's root.
	install   func(f folder, above install) install
	version   func(folder) pin
	toolchain func(version pin, folders []folder) Toolchain
}

var ecosystems = []ecosystem{golang, python, node, php}

type install struct {
	line, tool           string
	manifests, downloads []string
	// workspace says that it also installs the packages in folders below.
	workspace bool
}

// Detect reads the project in a folder of a repository.
func Detect(repository afero.Fs, project string, suites []Suite) Needs {
	dirs := []string{"."}
	for _, suite := range suites {
		dirs = appendNew(dirs, path.Clean(suite.Dir))
	}
	slices.Sort(dirs[1:])
	var needs Needs
	var untested []Toolchain
	for _, ecosystem := range ecosystems {
		var root install
		var version pin
		var used []folder
		for _, dir := range dirs {
			f := folder{files: repository, path: path.Join(project, dir), tested: slices.ContainsFunc(suites, func(suite Suite) bool {
				return path.Clean(suite.Dir) == dir && slices.Contains(ecosystem.runners, suite.Runner)
			})}
			how := ecosystem.install(f, root)
			if dir == "." {
				root = how
			}
			if how.line != "" || f.tested {
				needs.add(how, f, dir)
				version, used = later(version, ecosystem.version(f)), append(used, f)
			}
		}
		if slices.ContainsFunc(used, func(f folder) bool { return f.tested }) {
			needs.Toolchains = append(needs.Toolchains, ecosystem.toolchain(version, used))
		} else if used != nil {
			untested = append(untested, ecosystem.toolchain(version, used))
		}
	}
	needs.Toolchains = append(needs.Toolchains, untested...)
	return needs
}

func (n *Needs) add(how install, f folder, dir string) {
	if how.line != "" && dir != "." {
		how.line = "(cd " + shellquote.Join("./"+dir) + "; " + how.line + ")"
	}
	n.Lines, n.Tools, n.Downloads = appendNew(n.Lines, how.line), appendNew(n.Tools, how.tool), appendNew(n.Downloads, how.downloads...)
	for _, name := range f.present(how.manifests...) {
		n.Manifests = append(n.Manifests, path.Join(f.path, name))
	}
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// A folder reads manifests. One that can't be read or parsed says nothing
// here: its own package manager will name the fault.
type folder struct {
	files afero.Fs
	path  string
	// tested says that it has a suite in the language that is being read.
	tested bool
}

func (f folder) present(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		found, _ := afero.Exists(f.files, path.Join(f.path, name))
		return !found
	})
}

func (f folder) has(names ...string) bool { return len(f.present(names...)) > 0 }

func (f folder) text(name string) string {
	text, _ := afero.ReadFile(f.files, path.Join(f.path, name))
	return strings.TrimPrefix(string(text), "\ufeff")
}

// value returns what a JSON or TOML file has under some keys, or nil.
func (f folder) value(name string, keys ...string) (found any) {
	unmarshal := json.Unmarshal
	if path.Ext(name) == ".toml" {
		unmarshal = toml.Unmarshal
	}
	_ = unmarshal([]byte(f.text(name)), &found)
	for _, key := range keys {
		table, _ := found.(map[string]any)
		found = table[key]
	}
	return found
}

func (f folder) field(name string, keys ...string) string {
	text, _ := f.value(name, keys...).(string)
	return text
}

// upwards lists the folder and those above it, up to the top of the repository.
func (f folder) upwards() []folder {
	folders := []folder{f}
	for f.path != path.Dir(f.path) {
		f.path = path.Dir(f.path)
		folders = append(folders, f)
	}
	return folders
}
