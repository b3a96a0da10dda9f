package engine

import (
	"context"
	"io"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A Call is all that a plugin gets for one block.
type Call struct {
	*Session
	// Block has its values resolved. Read them with Block.Decode.
	Block *schema.Block
}

// A Session is one use of cupel on one project.
type Session struct {
	Options
	Plugins *Registry
	Policy  *schema.Policy
	// Project is the user's tree, read-only, with paths relative to its root.
	Project afero.Fs
	// Store keeps this project's snapshots and workspaces.
	Store *world.Store
}

// Options are what the command line decides.
type Options struct {
	// Root is the absolute path of the project. Nothing is written there.
	Root string
	// Out is the absolute path of the output folder.
	Out string
	// CacheDir is cupel's folder for all projects.
	CacheDir string
	Version  string
	Run      schema.Run
	Jobs     int
	// Part is nil for a whole run.
	Part *schema.Part
	// Previous is the run before, if one was given.
	Previous *schema.Result
	Since    string
	Mutants  []string
	// Seed is nil unless the user gave one.
	Seed      *uint64
	NoCache   bool
	Reference bool
	Publish   bool
	DryRun    bool
	// Getenv reads cupel's own environment.
	Getenv func(string) string
	// Stdout is for a report that speaks to the user or to the CI service.
	Stdout   io.Writer
	Observer Observer
}

// An Observer shows a run as it goes. It must be safe for concurrent use.
type Observer interface {
	// Say shows one line of news about a step.
	Say(address, text string)
	// Progress says that a step has done so many of its units.
	Progress(address string, done, total int, unit string)
}

// Acquire waits for one of the run's job slots. Hold it while a process works.
func (s *Session) Acquire(ctx context.Context) (release func(), err error) {
	panic("pending")
}

// World returns the world block at an address. The empty address is the
// working tree.
func (s *Session) World(ctx context.Context, address string) (*World, error) {
	panic("pending")
}

// Tests returns the test block at an address, with what it leaves out detected.
// The empty address gives every suite that is detected in the project.
func (s *Session) Tests(address string) ([]Test, error) {
	panic("pending")
}

// Environ returns the environment for the project's processes: cupel's own,
// without the reports' tokens, and with the workspace's temporary folder.
func (s *Session) Environ(workspace *world.Workspace) []string {
	panic("pending")
}

// Suite places a test in a workspace.
func (s *Session) Suite(test Test, workspace *world.Workspace) Suite {
	panic("pending")
}

// Execute runs the stage blocks at the addresses, or all of the trigger's when
// there are none, then their verdicts and reports. It writes the output folder
// unless Out is empty.
func (s *Session) Execute(ctx context.Context, addresses []string) (*Results, error) {
	panic("pending")
}

// ReadResults reads an output folder.
func ReadResults(fsys afero.Fs, dir string) (*Results, error) {
	panic("pending")
}

// A World is the project in one state.
type World struct {
	Snapshot *world.Snapshot
	// Setup has the commands that run in each new workspace.
	Setup [][]string
	// Source is "worktree", "git" or "armed", and Ref is what "git" was given.
	Source, Ref string
}

// Open makes a private copy of a world and runs its setup. Close it after use.
func (s *Session) Open(ctx context.Context, from *World) (*world.Workspace, error) {
	panic("pending")
}

// A Registry is a checked set of plugins.
type Registry struct {
	Stages    []*Stage
	Languages []*Language
	Runners   []*Runner
	Tools     []*MutationTool
	Verdicts  []*Verdict
	Reports   []*Report
}

// Language returns the language of that name, or nil.
func (r *Registry) Language(name string) *Language { panic("pending") }

// LanguageOf returns the language of a file, or nil.
func (r *Registry) LanguageOf(path string) *Language { panic("pending") }

// Runner returns the runner of that name, or nil.
func (r *Registry) Runner(name string) *Runner { panic("pending") }

func (*Stage) register(*Registry) error        { return nil }
func (*Language) register(*Registry) error     { return nil }
func (*Runner) register(*Registry) error       { return nil }
func (*MutationTool) register(*Registry) error { return nil }
func (*Verdict) register(*Registry) error      { return nil }
func (*Report) register(*Registry) error       { return nil }
