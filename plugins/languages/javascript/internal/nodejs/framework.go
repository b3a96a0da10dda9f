package nodejs

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// Language is the name of the language that the runners serve.
const Language = "javascript"

// A Framework is one way to run JavaScript tests.
type Framework struct {
	Name string
	// Package is the npm package that has its program, if it needs one.
	Package string
	// Oldest is the first version of the package that the helpers can drive.
	Oldest string
	// Default is the step for a project whose script does not name the framework.
	Default Step
	// Helpers has a folder "helpers", whose files join the shared ones.
	Helpers fs.FS
	// OneProcess says that all test files share a process.
	OneProcess bool
	// InSource says that it runs the tests that stand in files of the product.
	InSource bool
	// Command returns the program and arguments, and further variables.
	Command func(Launch) (args, env []string)
}

// A Launch is one start of a framework.
type Launch struct {
	Step
	Suite engine.Suite
	// Executable is the program of the framework's package.
	Executable string
	// Files are the chosen test files, as absolute paths. The helpers enforce the choice.
	Files []string
	// Woven is set on the fast path, and Serves for a server of trials.
	Woven, Serves bool

	helpers string
}

// Helper returns the path of a helper file.
func (l Launch) Helper(name string) string { return filepath.Join(l.helpers, name) }

// Node returns the start of a command line for Node.
func (l Launch) Node(args ...string) []string {
	line := append([]string{"node"}, l.NodeFlags...)
	if l.Serves {
		line = append(line, "--expose-internals")
	}
	return append(line, args...)
}

// Runner returns the framework as a plugin.
func (f *Framework) Runner() *engine.Runner {
	return &engine.Runner{
		Name: f.Name, Language: Language,
		Detect: f.detect, IsTestFile: f.isTestFile, Loads: loaded, Run: f.run, Toolchain: toolchain, Versions: f.versions, Prepare: f.prepare,
	}
}

func (f *Framework) isTestFile(file string, text []byte) bool {
	return isTestFile(file, text) || f.InSource && hasInSourceTests(file, text)
}

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	version, err := process.Output(ctx, suite.Tool("node", "--version"))
	return map[string]string{"node": strings.TrimSpace(string(version))}, err
}

func (f *Framework) versions(ctx context.Context, suite engine.Suite) map[string]string {
	all, _ := toolchain(ctx, suite) // What is missing stays unnamed.
	for _, name := range lo.Compact([]string{f.Package, "typescript"}) {
		if found, err := findPackage(suite, name); err == nil {
			all[name] = found.version
		}
	}
	return all
}
