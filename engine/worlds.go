package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

var worldKind = schema.Kind{
	Type: "world", Role: schema.RoleSetting,
	Doc: "An isolated copy of the project in one state.",
	Fields: []schema.Field{
		{Name: "source", Type: cty.String, Default: cty.StringVal("worktree"), OneOf: []string{"worktree", "git", "armed"},
			Doc: "The working tree with its uncommitted and untracked files, a git ref, or what `cupel arm` saved."},
		{Name: "ref", Type: cty.String, Doc: `The commit, branch or tag of a "git" world.`},
		{Name: "setup", Type: cty.List(schema.Strings), Doc: "Commands that run at the root of each copy before its tests."},
		{Name: "setup_timeout", Type: cty.String, Default: cty.StringVal("30m"), Check: schema.IsDuration, Doc: "The time limit of each setup command."},
		{Name: "reuse_installed", Type: cty.Bool, Default: cty.True, Doc: "Whether copies start with the dependencies that are installed in the project."},
		{Name: "exclude", Type: schema.Strings, Check: schema.AreGlobs, Doc: "Paths of the working tree that are not copied, such as large data that no test reads."},
	},
	Check: checkWorld,
}

type worldSettings struct {
	Source, Ref    string
	Setup          [][]string
	SetupTimeout   schema.Duration `json:"setup_timeout"`
	ReuseInstalled bool            `json:"reuse_installed"`
	Exclude        []string
}

func checkWorld(block *schema.Block) error {
	var settings worldSettings
	if err := block.Decode(&settings); err != nil {
		return err
	}
	switch {
	case settings.Source == "git" && settings.Ref == "":
		return &schema.FieldError{Field: "source", Problem: "a git world needs a ref", Hint: `Add ref = "origin/main".`}
	case settings.Source != "git" && settings.Ref != "":
		return &schema.FieldError{Field: "ref", Problem: "only a git world has a ref", Hint: `Add source = "git".`}
	}
	for _, command := range settings.Setup {
		if len(command) == 0 {
			return &schema.FieldError{Field: "setup", Problem: "a command is empty", Hint: `Write each as a list, such as ["npm", "ci"].`}
		}
	}
	return nil
}

// A World is the project in one state.
type World struct {
	Snapshot *world.Snapshot
	// Setup has the commands that run in each new workspace.
	Setup        [][]string
	SetupTimeout schema.Duration
	// Source is "worktree", "git" or "armed", and Ref is what "git" was given.
	Source, Ref string

	exclude []string
}

// World returns the world block at an address. The empty address is the
// working tree.
func (s *Session) World(ctx context.Context, address string) (*World, error) {
	// Tests follow, and what the system allows them takes a moment to find out.
	go s.isolator.strongest()
	settings := worldSettings{Source: "worktree", ReuseInstalled: true}
	if address != "" {
		if err := s.Policy.Block(address).Decode(&settings); err != nil {
			return nil, err
		}
	}
	snapshot, err := s.snapshot(ctx, settings)
	if err != nil {
		return nil, err
	}
	isInstalled := func(entry world.Entry) bool { return entry.Installed }
	switch {
	case !settings.ReuseInstalled:
		snapshot = snapshot.Overlay(&world.Snapshot{}, isInstalled)
	case settings.Source == "git":
		today, err := s.snapshot(ctx, worldSettings{Source: "worktree", Exclude: settings.Exclude})
		if err != nil {
			return nil, err
		}
		snapshot = withInstalled(snapshot, today)
	}
	return &World{snapshot, settings.Setup, settings.SetupTimeout, settings.Source, settings.Ref, settings.Exclude}, nil
}

// withInstalled lends a commit today's dependencies, but for those that it has committed.
func withInstalled(commit, today *world.Snapshot) *world.Snapshot {
	return commit.Overlay(today, func(entry world.Entry) bool {
		for dir := entry.Path; entry.Installed && dir != "."; dir = filepath.ToSlash(filepath.Dir(dir)) {
			if own, found := commit.Entry(dir); found {
				return !own.Installed
			}
		}
		return entry.Installed
	})
}

func (s *Session) snapshot(ctx context.Context, settings worldSettings) (*world.Snapshot, error) {
	take := sync.OnceValues(func() (*world.Snapshot, error) {
		switch settings.Source {
		case "git":
			return s.Store.CaptureRef(ctx, settings.Ref)
		case "armed":
			snapshot, err := s.Store.Load(world.Armed)
			if errors.Is(err, fs.ErrNotExist) {
				err = errors.New("nothing is armed in this checkout: run `cupel arm` before the fix")
			}
			return snapshot, err
		}
		return s.Store.Capture(ctx, settings.Exclude...)
	})
	first, _ := s.snapshots.LoadOrStore(fmt.Sprintf("%s %q %q", settings.Source, settings.Ref, settings.Exclude), take)
	return first.(func() (*world.Snapshot, error))()
}

// Open makes a private copy of a world and runs its setup. Close it after use.
func (s *Session) Open(ctx context.Context, from *World) (*world.Workspace, error) {
	workspace, err := s.Store.Checkout(ctx, from.Snapshot, len(from.Setup) > 0)
	if err != nil {
		return nil, err
	}
	if err := s.Setup(ctx, from, workspace); err != nil {
		return nil, errors.Join(err, workspace.Close())
	}
	return workspace, nil
}

// Setup runs a world's setup commands in a workspace, and keeps what they made.
func (s *Session) Setup(ctx context.Context, from *World, workspace *world.Workspace) error {
	if len(from.Setup) == 0 {
		return nil
	}
	for _, command := range from.Setup {
		spec := process.Spec{Args: command, Dir: workspace.Dir, Env: s.Environ(workspace), Timeout: from.SetupTimeout.Duration}
		if _, err := process.Output(ctx, spec); err != nil {
			return fmt.Errorf("the world's setup failed: %w", err)
		}
	}
	return workspace.Keep()
}

// Environ returns the environment for the project's processes: cupel's own,
// without the reports' tokens, and with the workspace's temporary folder.
func (s *Session) Environ(workspace *world.Workspace) []string {
	// Under a git hook these would lead a test's git to the user's repository.
	hidden := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "OLDPWD"}
	hidden = append(hidden, s.Plugins.tokenNames(s.Policy)...)
	return append(process.Without(os.Environ(), hidden...),
		"TMPDIR="+workspace.Temp, "TMP="+workspace.Temp, "TEMP="+workspace.Temp,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(workspace.Dir), fmt.Sprint(workerVariable, "=", workspace.Number), process.Tag())
}

// workerVariable lets tests give each worker its own share of something outside.
const workerVariable = "CUPEL_WORKER"
