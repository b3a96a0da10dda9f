package pyenv

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
)

var (
	interpreterName = regexp.MustCompile(`^(python|pypy)[0-9.]*t?$|^py$`)
	// programName is what ends a launcher's own options.
	programName = regexp.MustCompile(interpreterName.String() + `|^(pytest|py\.test|coverage)$`)
)

// locators has the arguments with which a tool prints the folder of a project's
// environment. Each keeps it by the project's path, so would find none for a copy.
var locators = map[string][]string{
	"poetry": {"env", "info", "--path"},
	"pipenv": {"--venv"},
}

func program(arg string) string {
	return strings.TrimSuffix(filepath.Base(arg), ".exe")
}

// splitLauncher parts `uv run --frozen pytest -q` before "pytest".
func splitLauncher(command []string) (launcher, rest []string) {
	if len(command) < 3 || command[1] != "run" || program(command[0]) != "uv" && locators[program(command[0])] == nil {
		return nil, command
	}
	for i := 2; i < len(command); i++ {
		switch previous := command[i-1]; {
		case previous == "-m" || previous == "--module":
			return command[: i-1 : i-1], append([]string{"python", "-m"}, command[i:]...)
		case programName.MatchString(program(command[i])) && !slices.Contains([]string{"--with", "-w", "--python", "-p", "--group", "--extra"}, previous):
			return command[:i:i], command[i:]
		}
	}
	return command[:2:2], command[2:]
}

// activate sets the variables of the project's environment, and returns the
// launcher that is still needed.
func (e *Env) activate(ctx context.Context, launcher, command []string) ([]string, error) {
	active := e.relocate([]string{e.Getenv("VIRTUAL_ENV")})[0]
	folder := e.inProject(lo.Map(environments, func(name string, _ int) string { return name + "/pyvenv.cfg" })...)
	if folder != "" {
		folder = filepath.Dir(folder)
	}
	if _, inside := e.Suite.Workspace.Relative(active); inside && active != "" {
		folder = active
	}

	named := len(launcher) > 0
	switch {
	case !named && len(command) > 0 && command[0] != filepath.Base(command[0]) && programName.MatchString(program(command[0])):
		e.prepend("PATH", filepath.Dir(e.lookUp(command[0])))
		return nil, nil
	case !named && folder == "":
		if folder = active; folder == "" {
			launcher = e.manager()
		}
	}
	if len(launcher) > 0 && program(launcher[0]) == "uv" {
		if folder != "" {
			// Workspaces share the files of the installed packages.
			e.Set("UV_NO_SYNC", "1")
		}
		e.Set("UV_PROJECT_ENVIRONMENT", cmp.Or(folder, filepath.Join(e.Suite.Workspace.Cache, "uv")))
		e.Suite.Environ = process.Without(e.Suite.Environ, "VIRTUAL_ENV")
		return launcher, nil
	}
	if len(launcher) > 0 && folder == "" {
		var err error
		// A lock file alone does not say that the tool is in use here.
		if folder, err = e.locate(ctx, launcher[0]); err != nil && named {
			return nil, err
		}
	}
	if folder != "" {
		e.Set("VIRTUAL_ENV", folder)
		e.prepend("PATH", filepath.Join(folder, scriptsFolder))
	}
	return nil, nil
}

// manager returns the launcher of the installed tool whose lock file the project has.
func (e *Env) manager() []string {
	for _, tool := range [][2]string{{"poetry", "poetry.lock"}, {"uv", "uv.lock"}, {"pipenv", "Pipfile.lock"}} {
		if e.inProject(tool[1]) != "" && filepath.IsAbs(e.lookUp(tool[0])) {
			return []string{tool[0], "run"}
		}
	}
	return nil
}

// locate asks a tool, in the user's tree, where it keeps the environment.
func (e *Env) locate(ctx context.Context, tool string) (string, error) {
	spec := e.Suite.Tool(append([]string{tool}, locators[program(tool)]...)...)
	spec.Dir = filepath.Join(e.Suite.Workspace.Origin, e.Suite.Dir)
	output, err := process.Output(ctx, spec)
	if err != nil {
		return "", fmt.Errorf("%s has no environment for this project; install the dependencies first: %w", program(tool), err)
	}
	return strings.TrimSpace(string(output)), nil
}

// inProject returns the path of the first of these files in the suite's folder or above it.
func (e *Env) inProject(names ...string) string {
	for dir := path.Clean(e.Suite.Dir); ; dir = path.Dir(dir) {
		for _, name := range names {
			if file := filepath.Join(e.Suite.Workspace.Dir, dir, name); exists(file) {
				return file
			}
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}

// interpreter returns the Python that a command runs under.
func (e *Env) interpreter(launcher, command []string) string {
	switch {
	case len(command) > 0 && interpreterName.MatchString(program(command[0])):
		return command[0]
	case len(launcher) == 0 && !filepath.IsAbs(e.lookUp("python")):
		return "python3"
	}
	return "python"
}

// lookUp returns the absolute path of a program, or its name if there is none.
func (e *Env) lookUp(name string) string {
	found, _ := process.LookPath(name, e.Suite.Path(), e.Suite.Environ)
	return cmp.Or(found, name)
}
