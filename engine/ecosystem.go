package engine

import (
	"regexp"

	"github.com/spf13/afero"
)

// An Ecosystem is what a language's projects have around their code. Every field may be left out.
type Ecosystem struct {
	Manifests []Manifest
	// Users returns a test of whether a source file of the language, with its text, uses one
	// certain other. Without it, a file uses those whose names it has.
	Users func(project Tree, used string) func(user string, text []byte) bool
	// TestingImport matches source that imports a testing library.
	TestingImport *regexp.Regexp
	// MissingName reports whether a message says that a name, module or parameter does not
	// exist, and gives its unqualified name if the message does.
	MissingName func(message string) (name string, ok bool)
	// Caches returns the folders outside the project in which its compiler keeps what it has built or fetched,
	// by a hash of what went in.
	Caches func(environ []string) []string
	// Install says what a new machine needs, or returns nil if the project has nothing in this
	// language. project is its folder in the repository. folders start with ".", and are relative to it.
	Install func(repository afero.Fs, project string, folders []ProjectFolder) *Installation
}

// A Manifest is a kind of file that declares dependencies, the version of a tool, or how tests run.
type Manifest struct {
	// Pattern is a glob for the end of its path. The file governs the folder in which that end starts.
	Pattern string
	// Dependencies, TestSettings and Entries pick from the file's text what says so. Entries are
	// the paths that it gives to the project's users, in quotes, and need a plain name as Pattern. Each may be nil.
	Dependencies, TestSettings, Entries func(file string, text []byte) string
}

// A ProjectFolder is the root of a project, or a folder that has a suite.
type ProjectFolder struct {
	Dir string
	// Tested says that it has a suite in the language that is being asked.
	Tested bool
}

// An Installation is what a new machine needs for one language. Paths start at the top of the repository.
type Installation struct {
	Toolchain Toolchain
	// The lists may have repeats and empty strings.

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
