package nodejs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// A session is one framework at work in one workspace.
type session struct {
	*Framework
	recipe
	suite   engine.Suite
	desk    desk
	program installed
	// root is the workspace as Node names it, without symbolic links.
	root  string
	woven bool
}

func (f *Framework) open(suite engine.Suite, woven bool) (*session, error) {
	s := &session{Framework: f, suite: suite, woven: woven}
	var err error
	if s.recipe, err = f.recipe(suite); err != nil {
		return nil, err
	}
	if f.Package != "" {
		if s.program, err = findPackage(suite, f.Package); err != nil {
			return nil, err
		}
		if version := "v" + s.program.version; semver.IsValid(version) && semver.Compare(version, "v"+f.Oldest) < 0 {
			return nil, fmt.Errorf(`%s %s is older than %s, which its runner needs: upgrade it, or set runner = "command" and the command in a test block of policy.hcl`,
				f.Package, s.program.version, f.Oldest)
		}
	}
	if s.root, err = filepath.EvalSymlinks(suite.Workspace.Dir); err != nil {
		return nil, err
	}
	name := "cupel-" + f.Name
	if woven {
		name += "-woven"
	}
	s.desk, err = newDesk(suite.Workspace.Scratch, name, f.Helpers)
	return s, err
}

// A script may start its framework more than once. The IDs and groups of the
// second start and later ones begin with its number.
func prefix(step int) string {
	if step == 0 {
		return ""
	}
	return "[" + strconv.Itoa(step+1) + "] "
}

func (s *session) group(step int, file string) string {
	if s.OneProcess {
		file = s.Name
	}
	return prefix(step) + file
}

// locate returns the step and the file that a test's ID names.
func (s *session) locate(id string) (step int, file string) {
	for later := 1; later < len(s.tests); later++ {
		if rest, ok := strings.CutPrefix(id, prefix(later)); ok {
			step, id = later, rest
		}
	}
	file, _, _ = strings.Cut(id, " > ")
	return step, file
}

// filesOf returns the files that have these tests, in order.
func (s *session) filesOf(ids []string) []string {
	var names []string
	for _, id := range ids {
		_, file := s.locate(id)
		names = append(names, file)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *session) post(step int, next job) error {
	next.Root, next.Prefix, next.Mutating, next.Woven = s.root, prefix(step), s.suite.Mutating, s.woven
	if s.suite.Mutating {
		next.Unsafe = s.suite.Unsafe
	}
	return s.desk.post(next)
}

// process describes a program of the script, with the PATH that npm gives it.
func (s *session) process(step Step, args ...string) process.Spec {
	spec := s.suite.Process(args...)
	var path []string
	for _, modules := range moduleFolders(s.suite) {
		path = append(path, filepath.Join(modules, ".bin"))
	}
	path = append(path, process.Getenv(spec.Env, "PATH"))
	spec.Env = append(spec.Env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	spec.Env = append(spec.Env, step.Env...)
	return spec
}

func (s *session) launch(step int, chosen []string, warm bool) process.Spec {
	launch := Launch{
		Step: s.tests[step], Suite: s.suite, Project: files(s.suite), Executable: s.program.program,
		Woven: s.woven, Warm: warm, helpers: string(s.desk),
	}
	for _, file := range chosen {
		launch.Files = append(launch.Files, filepath.Join(s.root, filepath.FromSlash(file)))
	}
	args, env := s.Command(launch)
	spec := s.process(launch.Step, args...)
	spec.Env = append(append(spec.Env, env...), "CUPEL_PACKAGE="+s.program.folder)
	if s.woven {
		spec.Env = append(spec.Env, "TS_NODE_TRANSPILE_ONLY=true")
	}
	return spec
}

// cold runs a job in a new process. A timeout of zero is the suite's own.
func (s *session) cold(ctx context.Context, step int, next job, timeout time.Duration) (*transcript, error) {
	if err := s.post(step, next); err != nil {
		return nil, err
	}
	spec := s.launch(step, next.Files, false)
	if timeout > 0 {
		spec.Timeout = timeout
	}
	result, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	heard, err := s.listen(step)
	if err == nil {
		heard.conclude(result)
	}
	return heard, err
}

// build runs the steps that come before the tests, and returns the first that fails.
func (s *session) build(ctx context.Context) (*engine.TestRun, error) {
	for _, step := range s.builds {
		if s.woven && step.onlyChecksTypes() {
			continue
		}
		line := append([]string{step.Program}, step.Args...)
		result, err := process.Run(ctx, s.process(step, line...))
		if err != nil {
			return nil, fmt.Errorf("a step of the test script: %w", err)
		}
		// tsc writes its output even where woven code is not well typed.
		if result.ExitCode != 0 && (!s.woven || step.Program != "tsc") {
			message := fmt.Sprintf("`%s` failed: %s", strings.Join(line, " "), process.Tail(result.Output, 10))
			return &engine.TestRun{Failure: &engine.Failure{Kind: s.compilerKind(message), Message: message}, Output: result.Output}, nil
		}
	}
	return nil, nil
}
