package gotool

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// A Project is a suite, as the go command sees it.
type Project struct {
	engine.Suite
	Command Command
	Targets []Target
}

// A Target is one call of the go command: a module, and its packages to test.
type Target struct {
	// Dir is where the command runs, relative to the project.
	Dir      string
	Patterns []string
	// Alone says that no go.work of the project uses the module.
	Alone bool
}

// Open finds the targets of a suite: the packages that its command names, or
// else those of every module in and under its folder.
func Open(suite engine.Suite) (*Project, error) {
	command, err := ParseCommand(suite.Command)
	if err != nil {
		return nil, err
	}
	p := &Project{Suite: suite, Command: command}
	dir := path.Clean(suite.Dir)
	_, inModule := p.enclosing(dir, "go.mod")
	everything := []string{"./..."}
	if len(command.Packages) > 0 && (inModule || !slices.Equal(command.Packages, everything)) {
		p.Targets = []Target{p.target(dir, command.Packages)}
		return p, nil
	}
	if inModule {
		p.Targets = append(p.Targets, p.target(dir, everything))
	}
	for _, module := range p.nestedModules(dir) {
		p.Targets = append(p.Targets, p.target(module, everything))
	}
	if len(p.Targets) == 0 {
		return nil, fmt.Errorf("the project has no go.mod in, above or under %q: run cupel from the module's root", dir)
	}
	return p, nil
}

// nestedModules returns the modules below a folder that have tests or that a
// go.work uses. Any other, such as one that pins tools, may not even build.
func (p *Project) nestedModules(dir string) []string {
	var modules []string
	for _, file := range p.Workspace.Snapshot.Files() {
		relative, below := strings.CutPrefix(file, dir+"/")
		if !below && dir != "." || !strings.HasSuffix(file, ".go") || IsHidden(relative) {
			continue
		}
		module, ok := p.enclosing(path.Dir(file), "go.mod")
		nested := ok && module != "." && (dir == "." || len(module) > len(dir))
		if nested && !slices.Contains(modules, module) && (strings.HasSuffix(file, "_test.go") || p.inWorkspace(module)) {
			modules = append(modules, module)
		}
	}
	return modules
}

// IsHidden reports whether the pattern ./... passes over a path.
func IsHidden(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return name == "testdata" || name == "vendor" || name == "node_modules" || strings.HasPrefix(name, "_") || name != "." && strings.HasPrefix(name, ".")
	})
}

func (p *Project) target(dir string, patterns []string) Target {
	module, ok := p.enclosing(dir, "go.mod")
	return Target{Dir: dir, Patterns: patterns, Alone: ok && !p.inWorkspace(module)}
}

// enclosing returns the nearest folder of the project, from dir upwards, that has a file.
func (p *Project) enclosing(dir, name string) (string, bool) {
	for ; ; dir = path.Dir(dir) {
		if _, ok := p.Workspace.Snapshot.Entry(path.Join(dir, name)); ok {
			return dir, true
		}
		if dir == "." {
			return "", false
		}
	}
}

func (p *Project) inWorkspace(module string) bool {
	dir, ok := p.enclosing(module, "go.work")
	if !ok {
		return false
	}
	text, err := p.Workspace.Snapshot.ReadFile(path.Join(dir, "go.work"))
	if err != nil {
		return true
	}
	work, err := modfile.ParseWork("go.work", text, nil)
	// The go command explains a damaged go.work best.
	return err != nil || slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		used, inside := p.locate(dir, use.Path)
		return inside && used == module
	})
}

// Path returns the absolute path of a file or folder of the project.
func (p *Project) Path(file string) string {
	return filepath.Join(p.Workspace.Dir, filepath.FromSlash(file))
}

// Go describes a call of the go command for a target, with the suite's build flags.
// It is outside the sandbox, where it can fill the user's build cache.
func (p *Project) Go(target Target, verb string, args ...string) process.Spec {
	spec := p.Tool(slices.Concat(p.Command.Go, []string{verb}, p.Command.Build, args)...)
	spec.Dir = p.Path(target.Dir)
	spec.Env = p.Environment(target, spec.Dir)
	return spec
}

// Environment is that of a process of a target that starts in a folder.
func (p *Project) Environment(target Target, dir string) []string {
	env := slices.Clone(p.Environ)
	if len(env) == 0 {
		env = os.Environ()
	}
	env = append(env, "PWD="+dir)
	switch work := process.Getenv(env, "GOWORK"); {
	case filepath.IsAbs(work):
		// It would lead back to the user's own tree.
		if file, inside := p.locate(".", work); inside {
			return append(env, "GOWORK="+p.Path(file))
		}
		return append(env, "GOWORK=off")
	case target.Alone && hasWorkspaceAbove(p.Path(target.Dir)):
		// Tests inherit the setting, and may run the go command in workspaces of their own.
		return append(env, "GOWORK=off")
	}
	return env
}

// hasWorkspaceAbove looks on disk as the go command does, since a go.work may lie above the cache too.
func hasWorkspaceAbove(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
		return true
	}
	return dir != filepath.Dir(dir) && hasWorkspaceAbove(filepath.Dir(dir))
}

// TargetOf returns a target for the package in a folder, if it is in a module.
func (p *Project) TargetOf(dir string) (Target, bool) {
	module, ok := p.enclosing(dir, "go.mod")
	return p.target(module, []string{p.Path(dir)}), ok
}
