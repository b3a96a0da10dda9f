package engine

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A Test is a test block, or a suite that was detected.
type Test struct {
	Runner string `json:"runner"`
	// Command is empty when the runner is to find its own.
	Command []string `json:"command"`
	// Dir is relative to the project, with forward slashes: "." for the root.
	Dir string            `json:"dir"`
	Env map[string]string `json:"env"`
	// Services are the addresses of service blocks.
	Services []string `json:"services"`
	// Timeout and Memory are zero when the policy leaves them to the defaults.
	Timeout schema.Duration `json:"timeout"`
	Memory  schema.Size     `json:"memory"`
	// Unsafe names tests to leave out of mutation runs. Ask with IsUnsafe.
	Unsafe []string `json:"mutation_unsafe"`
	// JUnit is the path, or pattern, of the XML that Command writes, relative to Dir.
	JUnit string `json:"junit"`
}

// A Suite is a test in a workspace.
type Suite struct {
	Test
	Workspace *world.Workspace
	// Environ is the whole environment of its processes, Test.Env included.
	Environ []string
	// Mutating is set in mutation runs. Environ then has MUTANT_UNDER_TEST, and the
	// runner leaves out unsafe tests and switches off coverage gates.
	Mutating bool
	// OnlyFile, unless it is empty, asks a fast path to take one test file for the whole suite. A runner
	// that runs more is only slower.
	OnlyFile string
	// Languages are all that cupel knows, for a runner that serves any.
	Languages []*Language

	site *site
	// launcher is the site, unless its processes are moved.
	launcher process.Launcher
}

// Suite places a test in a workspace.
func (s *Session) Suite(test Test, workspace *world.Workspace) Suite {
	place := workspace.Annex(suiteKey(test), func() world.Annex { return s.newSite(test, workspace) }).(*site)
	place.confine(s.isolator.of(test))
	return Suite{Test: test, Workspace: workspace, Environ: slices.Clone(place.environ), Languages: s.Plugins.Languages, site: place, launcher: place}
}

// ForMutants returns the suite as mutation runs have it. Call it before the first process starts.
func (s Suite) ForMutants() Suite {
	// The variable lets a test know that it runs against mutants.
	s.Mutating, s.Environ = true, append(slices.Clip(s.Environ), "MUTANT_UNDER_TEST=1")
	if s.site != nil {
		s.site.mutating = true
	}
	return s
}

// Setting describes the services and the variables of a suite in a way that is the same for every worker.
func (s Suite) Setting() (services string, environ []string) {
	if s.site == nil {
		return "", s.Environ
	}
	environ = s.Environ
	for _, service := range s.site.services {
		services += fmt.Sprintf("%+v", service.serviceSettings)
		environ = lo.Without(environ, service.environ()...)
	}
	return services, environ
}

// Path returns the absolute path of the suite's folder.
func (s Suite) Path() string {
	return filepath.Join(s.Workspace.Dir, filepath.FromSlash(s.Dir))
}

// Process describes a command in the suite's folder, with its environment, limits
// and sandbox. A later entry of Env overrides an earlier one.
func (s Suite) Process(args ...string) process.Spec {
	spec := s.Tool(args...)
	spec.Launcher = s.launcher
	return spec
}

// Tool is Process without the sandbox, for a program that runs none of the project's code, such as a compiler.
func (s Suite) Tool(args ...string) process.Spec {
	return process.Spec{
		Args:    args,
		Dir:     s.Path(),
		Env:     slices.Clone(s.Environ),
		Timeout: s.Timeout.Duration,
		Memory:  uint64(s.Memory),
	}
}

// buildLimit is the time limit of a build.
const buildLimit = time.Hour

// Build is Process for a build that runs some of the project's code. It has limits of its own, so that a
// slow build is never a mutant's timeout. cores is its share of the run's, until done is called.
func (s Suite) Build(args ...string) (spec process.Spec, cores int, done func()) {
	spec = s.Process(args...)
	spec.Timeout, spec.Memory = buildLimit, process.Unlimited
	if s.site == nil {
		return spec, runtime.GOMAXPROCS(0), func() {}
	}
	session := s.site.session
	return spec, max(1, session.Jobs/int(session.builds.Add(1))), func() { session.builds.Add(-1) }
}

// IsUnsafe reports whether the test block names a test as unsafe, by any of
// these names for it: its ID, its short name, its file.
func (t Test) IsUnsafe(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(t.Unsafe, name) })
}
