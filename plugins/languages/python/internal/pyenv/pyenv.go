// Package pyenv finds a project's Python, and runs it so that every import of
// the project leads into the workspace and no bytecode is written.
package pyenv

import (
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

//go:embed sitecustomize.py
var sitecustomize []byte

// AlsoPreload is a variable of a suite that names an installed module, for Preload under any runner.
const AlsoPreload = "CUPEL_ALSO_PRELOAD"

// An Env is the Python environment of one suite.
type Env struct {
	// Suite is the one that was given, with the Environ for Python.
	Suite engine.Suite
	// Python starts the interpreter. It may begin with a launcher such as `uv run`.
	Python []string
	// Command is the suite's own as it must run in the workspace, or empty.
	Command []string
}

// Find finds the environment that the suite's command names; else a virtual
// environment in the project; else the active one, Poetry's or uv's; else the
// Python on PATH.
func Find(ctx context.Context, suite engine.Suite) (*Env, error) {
	suite.Environ = slices.Clone(suite.Environ)
	env := &Env{Suite: suite}
	launcher, command := splitLauncher(env.relocate(suite.Command))
	launcher, err := env.activate(ctx, launcher, command)
	if err != nil {
		return nil, err
	}
	env.Python = append(slices.Clone(launcher), env.interpreter(launcher, command))
	if len(command) > 0 {
		env.Command = append(launcher, command...)
	}

	// Bytecode is keyed on size and whole seconds, which two worlds may share.
	env.Set("PYTHONDONTWRITEBYTECODE", "1")
	env.Set("CUPEL_PYTHON_ORIGIN", suite.Workspace.Origin)
	env.Set("CUPEL_PYTHON_WORKSPACE", suite.Workspace.Dir)
	env.Set("CUPEL_PYTHON_PRELOAD", env.Getenv(AlsoPreload))
	env.prepend("PYTHONPATH", env.helpers())
	return env, env.write("sitecustomize.py", sitecustomize)
}

// Process describes a run of the interpreter in the suite's folder.
func (e *Env) Process(args ...string) process.Spec {
	return e.Suite.Process(slices.Concat(e.Python, args)...)
}

// Tool is Process outside the sandbox, for a script of cupel's. A launcher such as uv may first have to install.
func (e *Env) Tool(args ...string) process.Spec {
	return e.Suite.Tool(slices.Concat(e.Python, args)...)
}

// Set sets a variable. One whose name starts with CUPEL_PYTHON_ also reaches
// child processes that are given an environment of their own.
func (e *Env) Set(name, value string) {
	e.Suite.Environ = append(e.Suite.Environ, name+"="+value)
}

// Getenv reads a variable.
func (e *Env) Getenv(name string) string {
	return process.Getenv(e.Suite.Environ, name)
}

// Install makes the modules of a file system importable.
func (e *Env) Install(modules fs.FS) error {
	return fs.WalkDir(modules, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(modules, name)
		if err != nil {
			return err
		}
		return e.write(name, content)
	})
}

// Preload has each Python process import an installed module before all else, and before those of earlier calls.
func (e *Env) Preload(module string) {
	e.Set("CUPEL_PYTHON_PRELOAD", strings.TrimSpace(module+" "+e.Getenv("CUPEL_PYTHON_PRELOAD")))
}

// Compiles reports whether a file of the project is valid Python.
func (e *Env) Compiles(ctx context.Context, path string) (bool, error) {
	const script = `
import sys
try:
    compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")
except (SyntaxError, ValueError):
    print("invalid")`
	output, err := process.Output(ctx, e.Tool("-c", script, filepath.Join(e.Suite.Workspace.Dir, path)))
	return !strings.Contains(string(output), "invalid"), err
}

func (e *Env) helpers() string { return filepath.Join(e.Suite.Workspace.Scratch, "python") }

// write leaves alone a helper that a running process may be reading.
func (e *Env) write(name string, content []byte) error {
	name = filepath.Join(e.helpers(), name)
	if _, err := os.Stat(name); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return fmt.Errorf("can't install the Python helpers: %w", err)
	}
	return os.WriteFile(name, content, 0o644)
}

func (e *Env) prepend(variable, folder string) {
	folders := append([]string{folder}, e.relocate(filepath.SplitList(e.Getenv(variable)))...)
	e.Set(variable, strings.Join(folders, string(filepath.ListSeparator)))
}

// relocate puts the workspace's copy for each path into the user's tree.
func (e *Env) relocate(paths []string) []string {
	workspace := e.Suite.Workspace
	paths = slices.Clone(paths)
	for i, path := range paths {
		if inner, err := filepath.Rel(workspace.Origin, path); err == nil && filepath.IsLocal(inner) {
			if copied := filepath.Join(workspace.Dir, inner); exists(copied) {
				paths[i] = copied
			}
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
