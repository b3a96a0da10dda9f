package engine

import (
	"context"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/internal/slots"
	"github.com/cupel/cupel/engine/secret"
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
	// Secrets masks the environment's secrets. The engine applies it to results, errors
	// and Stdout. A plugin needs it only for what it stores itself.
	Secrets *secret.Masker

	slots *slots.Pool
	// builds counts those that share the cores at present.
	builds atomic.Int32
	// jobsAreCores says that the user gave no number of jobs.
	jobsAreCores bool
	lending      sync.Once
	// open ends with Close.
	open context.Context
	end  func()

	isolator *isolator
	// snapshots has a func() (*world.Snapshot, error) for each state asked for,
	// so that all steps see the project as it was at one moment.
	snapshots sync.Map
}

// Options are what the command line decides.
type Options struct {
	// Root is the absolute path of the project. Nothing is written there.
	Root string
	// Out is the absolute path of the output folder, or empty to write none.
	Out string
	// CacheDir is cupel's folder for all projects.
	CacheDir string
	// CacheSize bounds that folder. It is 10 GiB when zero.
	CacheSize schema.Size
	Version   string
	// Flags are those that chose the project and the policy, for commands that
	// the user is told to run.
	Flags []string
	Run   schema.Run
	// Jobs is one for each core when zero, and more while tests only wait.
	Jobs int
	// Part is nil for a whole run.
	Part *schema.Part
	// Previous is the run before, if one was given.
	Previous *schema.Result
	Since    string
	// Mutants are ids, or their starts. These four fields narrow a run to the mutants that meet them all.
	Mutants []string
	Places  []Place
	// Survivors picks the mutants that Last does not show as detected.
	Survivors bool
	// Sample, unless it is zero, picks so many mutants of each block, by Seed.
	Sample int
	// MustMatch makes an id or a place without a mutant a *UsageError, and leaves the output folder as it was.
	MustMatch bool
	// Last has the results that a narrowed run updates. It may be nil.
	Last *Results
	// Seed is nil unless the user gave one.
	Seed      *uint64
	NoCache   bool
	Reference bool
	// SkipFailing is `skip_failing` for every mutation block.
	SkipFailing bool
	// KillMatrix is `kill_matrix` for every mutation block.
	KillMatrix bool
	Publish    bool
	DryRun     bool
	// Getenv reads cupel's own environment.
	Getenv func(string) string
	// Stdout is for a report that speaks to the user or to the CI service.
	Stdout   io.Writer
	Observer Observer
	// Summarize writes summary.md. It may be nil.
	Summarize func(*Registry, *Results) (string, error)
}

// An Observer shows a run as it goes. It must be safe for concurrent use.
type Observer interface {
	// Say shows one line of news about a step.
	Say(address, text string)
	// Progress says that a step has done so many of its units.
	Progress(address string, done, total int, unit string)
}

type silence struct{}

func (silence) Say(string, string)                {}
func (silence) Progress(string, int, int, string) {}

// NewSession opens a project. It needs Root and CacheDir. Close it after use.
func NewSession(plugins *Registry, policy *schema.Policy, options Options) (*Session, error) {
	jobsAreCores := options.Jobs < 1
	if jobsAreCores {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	if options.Observer == nil {
		options.Observer = silence{}
	}
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	isolator, err := newIsolator(policy)
	if err != nil {
		return nil, err
	}
	var layouts []world.Layout
	for _, language := range plugins.Languages {
		layouts = append(layouts, language.Layout)
	}
	store, err := world.Open(options.CacheDir, options.Root, layouts, options.Out)
	if err != nil {
		return nil, err
	}
	store.Bound = int64(min(options.CacheSize, math.MaxInt64))
	secrets := findSecrets(plugins, policy)
	options.Stdout = secrets.Writer(options.Stdout)
	open, end := context.WithCancel(context.Background())
	return &Session{
		Options:  options,
		Plugins:  plugins,
		Policy:   policy,
		Project:  afero.NewReadOnlyFs(afero.NewBasePathFs(afero.NewOsFs(), options.Root)),
		Store:    store,
		Secrets:  secrets,
		isolator: isolator,
		slots:    slots.New(options.Jobs),

		jobsAreCores: jobsAreCores, open: open, end: end,
	}, nil
}

// Refresh makes the worlds that are asked for from now on show the project as it is by then.
func (s *Session) Refresh() { s.snapshots.Clear() }

// ShareIsolation lets two sessions of one policy share what they learn of their tests' needs. Call it before any test runs.
func (s *Session) ShareIsolation(with *Session) { s.isolator = with.isolator }

// Close gives the project's cache back.
func (s *Session) Close() error {
	s.end()
	return s.Store.Close()
}

// A UsageError is a fault in what the user asked for, not in the project.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }
