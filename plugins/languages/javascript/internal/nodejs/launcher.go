package nodejs

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/schema"
)

//go:embed helpers
var sharedHelpers embed.FS

// A launcher starts one framework in one workspace.
type launcher struct {
	*Framework
	testScript
	suite   engine.Suite
	program installed
	// root is the workspace as Node names it, without symbolic links.
	root string
	// folder has the helpers, their request and their events.
	folder string
	// woven is set on the fast path, which has the mutants, indexed by their number less one.
	woven   bool
	mutants []schema.Mutant
}

func (f *Framework) newLauncher(suite engine.Suite, woven bool) (*launcher, error) {
	l := &launcher{Framework: f, suite: suite, woven: woven}
	var err error
	if l.testScript, err = f.readTestScript(suite); err != nil {
		return nil, err
	}
	if f.Package != "" {
		if l.program, err = findPackage(suite, f.Package); err != nil {
			return nil, err
		}
		if version := "v" + l.program.version; semver.IsValid(version) && semver.Compare(version, "v"+f.Oldest) < 0 {
			return nil, fmt.Errorf(`%s %s is older than %s, which its runner needs: upgrade it, or set runner = "command" and the command in a test block of policy.hcl`,
				f.Package, l.program.version, f.Oldest)
		}
	}
	if l.root, err = filepath.EvalSymlinks(suite.Workspace.Dir); err != nil {
		return nil, err
	}
	return l, l.writeHelpers()
}

// writeHelpers puts them in a node_modules, where compilers and loaders leave them alone.
func (l *launcher) writeHelpers() (err error) {
	folder := filepath.Join(l.suite.Workspace.Scratch, "node_modules", "cupel-"+l.Name+lo.Ternary(l.woven, "-woven", ""))
	if _, err := os.Stat(folder); err != nil {
		for _, source := range []fs.FS{sharedHelpers, l.Helpers} {
			if err := os.CopyFS(folder, lo.Must(fs.Sub(source, "helpers"))); err != nil {
				return err
			}
		}
	}
	l.folder, err = filepath.EvalSymlinks(folder)
	return err
}

func (l *launcher) file(name string) string { return filepath.Join(l.folder, name) }

// A script may start its framework more than once. The IDs and groups of the
// second start and later ones begin with its number.
func prefix(step int) string {
	if step == 0 {
		return ""
	}
	return "[" + strconv.Itoa(step+1) + "] "
}

func (l *launcher) group(step int, file string) string {
	if l.OneProcess {
		file = l.Name
	}
	return prefix(step) + file
}

// locate returns the step and the file that a test's ID names.
func (l *launcher) locate(id string) (step int, file string) {
	for later := 1; later < len(l.tests); later++ {
		if rest, ok := strings.CutPrefix(id, prefix(later)); ok {
			step, id = later, rest
		}
	}
	file, _, _ = strings.Cut(id, " > ")
	return step, file
}

// filesOf returns the files that have these tests, in order.
func (l *launcher) filesOf(ids []string) []string {
	return sorted(lo.Map(ids, func(id string, _ int) string {
		_, file := l.locate(id)
		return file
	}))
}

// process describes a program of the script, with the PATH that npm gives it.
func (l *launcher) process(step Step, args ...string) process.Spec {
	spec := l.suite.Process(args...)
	var path []string
	for _, modules := range moduleFolders(l.suite) {
		path = append(path, filepath.Join(modules, ".bin"))
	}
	path = append(path, process.Getenv(spec.Env, "PATH"))
	spec.Env = append(spec.Env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	spec.Env = append(spec.Env, step.Env...)
	return spec
}

// command describes the framework's process for a request.
func (l *launcher) command(step int, asked request) process.Spec {
	launch := Launch{
		Step: l.tests[step], Suite: l.suite, Executable: l.program.program,
		Woven: l.woven, Serves: asked.ServeAt != worker.NewProcess, helpers: l.folder,
	}
	for _, file := range asked.Files {
		launch.Files = append(launch.Files, filepath.Join(l.root, filepath.FromSlash(file)))
	}
	args, env := l.Command(launch)
	spec := l.process(launch.Step, args...)
	spec.Env = append(append(spec.Env, env...), "CUPEL_PACKAGE="+l.program.folder)
	if l.woven {
		spec.Env = append(spec.Env, "TS_NODE_TRANSPILE_ONLY=true")
	}
	return spec
}

// runOnce runs a request in a new process. A timeout of zero is the suite's own.
func (l *launcher) runOnce(ctx context.Context, step int, asked request, timeout time.Duration) (*eventLog, error) {
	if err := l.post(step, asked); err != nil {
		return nil, err
	}
	spec := l.command(step, asked)
	spec.Timeout = cmp.Or(timeout, spec.Timeout)
	result, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	log, err := l.readEvents(step)
	if err == nil {
		log.conclude(result)
	}
	return log, err
}

// build runs the steps that come before the tests, and returns the first that fails.
func (l *launcher) build(ctx context.Context) (*engine.TestRun, error) {
	for _, step := range l.builds {
		if l.woven && step.onlyChecksTypes() {
			continue
		}
		line := append([]string{step.Program}, step.Args...)
		result, err := process.Run(ctx, l.process(step, line...))
		if err != nil {
			return nil, fmt.Errorf("a step of the test script: %w", err)
		}
		// tsc writes its output even where woven code is not well typed.
		if result.ExitCode != 0 && (!l.woven || !step.isTypeScript()) {
			message := fmt.Sprintf("`%s` failed: %s", strings.Join(line, " "), process.Tail(result.Output, 10))
			return &engine.TestRun{Failure: &engine.Failure{Kind: l.compilerKind(message), Message: message}, Output: result.Output}, nil
		}
	}
	return nil, nil
}
