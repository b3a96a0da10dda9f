package gotest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A builder makes the test binaries of one woven workspace.
type builder struct {
	*gotool.Project
	plan *gotool.Plan
	// folder has the request for the switchboard, its events, and the binaries.
	folder  string
	goflags string
	// binaries has the path of each group's.
	binaries sync.Map
	builds   int
	// note names a shortcut that was given up here.
	note string
}

func newBuilder(suite engine.Suite, plan *gotool.Plan) (*builder, error) {
	project, err := gotool.Open(suite)
	if err != nil {
		return nil, err
	}
	b := &builder{Project: project, plan: plan, folder: filepath.Join(suite.Workspace.Scratch, "go")}
	// The files stay, for tests that build and run the project themselves.
	for file, text := range plan.Settings(b.folder) {
		err = errors.Join(err, suite.Workspace.Write(file, text))
	}
	return b, errors.Join(err, os.MkdirAll(b.folder, 0o700), suite.Workspace.Keep())
}

// build makes the groups' test binaries. It returns a run that says why it could not.
func (b *builder) build(ctx context.Context, groups []*group) (*engine.TestRun, error) {
	for len(groups) > 0 {
		// One call writes all its binaries to one folder, so their names must differ.
		var batch, rest []*group
		for _, g := range groups {
			clashes := slices.ContainsFunc(batch, func(other *group) bool { return strings.EqualFold(binaryName(other), binaryName(g)) })
			if clashes || g.Target.Dir != groups[0].Target.Dir {
				rest = append(rest, g)
			} else {
				batch = append(batch, g)
			}
		}
		if failed, err := b.buildBatch(ctx, batch); failed != nil || err != nil {
			return failed, err
		}
		groups = rest
	}
	return nil, nil
}

func (b *builder) buildBatch(ctx context.Context, batch []*group) (*engine.TestRun, error) {
	into := b.newFolder()
	args := append([]string{"-c", "-vet=off", "-o", into + string(filepath.Separator)}, b.quickFlags(batch)...)
	for _, g := range batch {
		args = append(args, g.ImportPath)
	}
	spec := b.Go(batch[0].Target, "test", args...)
	// The suite's limit is for its tests.
	spec.Timeout = 0
	built, err := process.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	if built.ExitCode != 0 {
		return &engine.TestRun{Failure: buildFailure(b.Project, spec.Dir, built.Output), Output: built.Output}, nil
	}
	for _, g := range batch {
		b.binaries.Store(g, filepath.Join(into, binaryName(g)))
	}
	return nil, nil
}

func (b *builder) newFolder() string {
	b.builds++
	return filepath.Join(b.folder, strconv.Itoa(b.builds))
}

// quickFlags leave out debugging information, unless the user has flags for that tool.
func (b *builder) quickFlags(batch []*group) []string {
	var quick []string
	given := strings.Join(b.Command.Build, " ") + b.goflags
	if !strings.Contains(given, "-ldflags") {
		quick = append(quick, "-ldflags=-s -w")
	}
	if !strings.Contains(given, "-gcflags") {
		quick = append(quick, "-gcflags="+batch[0].Module.Path+"/...=-dwarf=false")
	}
	return quick
}

// binaryName is the name that go test -c gives: the last part of the import
// path that is no major version.
func binaryName(g *group) string {
	parent, name := path.Split(g.ImportPath)
	if major, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil && major > 1 && name == "v"+strconv.Itoa(major) && parent != "" {
		name = path.Base(parent)
	}
	if runtime.GOOS == "windows" {
		return name + ".test.exe"
	}
	return name + ".test"
}

// binary returns a group's test binary for this workspace. A binary names its
// source files and the folder of its request, and nothing else of a workspace.
// So where those paths are as long as in the first, a copy with the paths
// replaced is what a build would give. macOS would find its signature broken.
func (b *builder) binary(ctx context.Context, g *group, first *builder) (string, error) {
	if own, ok := b.binaries.Load(g); ok {
		return own.(string), nil
	}
	original, built := first.binaries.Load(g)
	if !built || runtime.GOOS == "darwin" || len(b.folder) != len(first.folder) || len(b.Workspace.Dir) != len(first.Workspace.Dir) {
		if built {
			b.note = "Test binaries can't be shared between workspaces on macOS, or where their paths differ in length. So some jobs build their own, which is slower."
		}
		failed, err := b.build(ctx, []*group{g})
		if failed != nil {
			err = errors.New(failed.Output)
		}
		if err != nil {
			return "", err
		}
		return b.binary(ctx, g, first)
	}
	program, err := os.ReadFile(original.(string))
	if err != nil {
		return "", err
	}
	program = bytes.ReplaceAll(program, []byte(first.folder), []byte(b.folder))
	program = bytes.ReplaceAll(program, []byte(filepath.ToSlash(first.Workspace.Dir)), []byte(filepath.ToSlash(b.Workspace.Dir)))
	own := filepath.Join(b.newFolder(), binaryName(g))
	if err := errors.Join(os.MkdirAll(filepath.Dir(own), 0o700), os.WriteFile(own, program, 0o700)); err != nil {
		return "", err
	}
	b.binaries.Store(g, own)
	return own, nil
}
