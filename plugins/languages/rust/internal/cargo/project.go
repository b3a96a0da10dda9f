// Package cargo runs cargo in a workspace.
//
// Each workspace builds into a folder of its cache, which outlasts the run (target.go, dates.go). Dependencies are
// fetched first, outside the sandbox, and all else is offline and inside it (fetch.go). cupel's own program
// stands between cargo and the compiler, to add flags, and between cargo and the tests, to learn how they are started (package standin).
package cargo

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/standin"
)

// A Project is a suite with what cargo says of it.
type Project struct {
	engine.Suite
	Command Command
	// Root is the absolute path of cargo's workspace, and Output that of its target folder.
	Root, Output string
	// Flags are added to the compiler's for the project's own crates, and DocFlags to rustdoc's.
	Flags, DocFlags []string

	targets []*Target
	// program is cupel's own.
	program string
	fetched fetched
	// forgotten says that the next build is to take no crate of the project for fresh.
	forgotten bool
}

// A Target is one crate of a package.
type Target struct {
	Name string
	// Kind is "lib", "bin", "test", "bench" or "example".
	Kind string
	// File is the crate's first, relative to the project.
	File string
	// Tested says that `cargo test` builds it as a test, Documented that it looks for documentation tests there,
	// and Harness that libtest runs its tests.
	Tested, Documented, Harness bool
}

// Flag chooses the target, and those of its name in other packages.
func (t *Target) Flag() string {
	if t.Kind == "lib" {
		return "--lib"
	}
	return "--" + t.Kind + "=" + t.Name
}

// Open reads a suite's command and packages, and fetches their dependencies.
func Open(ctx context.Context, suite engine.Suite) (_ *Project, err error) {
	p := &Project{Suite: suite}
	if len(suite.Command) > 0 {
		p.Command, err = Parse(suite.Command)
	} else {
		p.Command, err = DefaultCommand(suite.Workspace.Snapshot.ReadFile, suite.Dir)
	}
	if err != nil {
		return nil, err
	}
	if p.program, err = os.Executable(); err != nil {
		return nil, err
	}
	if suite.Mutating {
		p.Flags, p.DocFlags = []string{"--cap-lints=warn"}, []string{"--cap-lints=allow"}
	}
	if err := p.readMetadata(ctx); err != nil {
		return nil, err
	}
	return p, p.fetch(ctx)
}

func (p *Project) readMetadata(ctx context.Context) error {
	text, err := process.Output(ctx, p.Tool(p.cargo("metadata", "--no-deps", "--format-version=1")...))
	if err != nil {
		return err
	}
	var metadata struct {
		Root     string `json:"workspace_root"`
		Packages []struct {
			Manifest string `json:"manifest_path"`
			Targets  []targetMessage
		}
	}
	if err := json.Unmarshal(text, &metadata); err != nil {
		return fmt.Errorf("reading the output of cargo metadata: %w", err)
	}
	root, inside := p.Workspace.Relative(metadata.Root)
	if !inside {
		return fmt.Errorf("cargo's workspace is %s, outside the copy of the project: run cupel in the workspace's own folder", metadata.Root)
	}
	// Cargo takes packages at the same place in two workspaces for the same.
	p.Root, p.Output = metadata.Root, filepath.Join(p.Workspace.Cache, "cargo", fmt.Sprintf("%.4x", sha256.Sum256([]byte(root))))
	for _, member := range metadata.Packages {
		file, _ := p.Workspace.Relative(member.Manifest)
		// Cargo has just read it.
		manifest, _ := ReadManifest(p.Workspace.Snapshot.ReadFile, path.Dir(file))
		for _, target := range member.Targets {
			if kind := target.kind(); kind != "custom-build" {
				first, _ := p.Workspace.Relative(target.Source)
				p.targets = append(p.targets, &Target{
					Name: target.Name, Kind: kind, File: first,
					Tested: target.Test, Documented: target.Doctest, Harness: manifest.hasHarness(kind, target.Name),
				})
			}
		}
	}
	return nil
}

type targetMessage struct {
	Name          string
	Kind          []string
	Source        string `json:"src_path"`
	Test, Doctest bool
}

func (t targetMessage) kind() string {
	if len(t.Kind) == 1 && slices.Contains([]string{"bin", "test", "bench", "example", "custom-build"}, t.Kind[0]) {
		return t.Kind[0]
	}
	return "lib"
}

// Targets are those of all packages of the workspace.
func (p *Project) Targets() []*Target { return p.targets }

// File returns a path as the compiler gives it as one of the project.
func (p *Project) File(name string) (file string, inside bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.Root, name)
	}
	file, inside = p.relative(name)
	_, known := p.Workspace.Snapshot.Entry(file)
	return file, inside && known
}

// relative also takes a path of the user's own tree, in which the judge tries tests that fail in a copy.
func (p *Project) relative(name string) (file string, inside bool) {
	if file, inside = p.Workspace.Relative(name); inside {
		return file, true
	}
	return p.Workspace.Relative(strings.Replace(name, p.Workspace.Origin, p.Workspace.Dir, 1))
}

func (p *Project) cargo(subcommand string, args ...string) []string {
	return slices.Concat(p.Command.Cargo, []string{subcommand}, p.Command.Global, args)
}

// Rustc is the command of the compiler that cargo uses.
func (p *Project) Rustc(args ...string) []string { return p.tool("rustc", args) }

func (p *Project) tool(name string, args []string) []string {
	if chosen := process.Getenv(p.Environ, strings.ToUpper(name)); chosen != "" {
		return append([]string{chosen}, args...)
	}
	beside := filepath.Join(filepath.Dir(p.Command.Cargo[0]), name)
	return slices.Concat([]string{beside}, p.Command.Cargo[1:], args)
}

// Line is a subcommand for the suite's packages, which needs no network.
func (p *Project) Line(subcommand string, args ...string) []string {
	own := []string{"--color=never"}
	if !slices.Contains(p.Command.Global, "--offline") {
		own = append(own, "--offline")
	}
	return p.cargo(subcommand, slices.Concat(own, p.Command.Packages, args)...)
}

// Run runs cargo, with the project's target folder.
func (p *Project) Run(ctx context.Context, spec process.Spec) (result process.Result, err error) {
	wrapping, err := json.Marshal(standin.Wrapping{Project: p.Workspace.Dir, Flags: p.Flags, Stamp: Stamp(p.Suite), Rustdoc: p.tool("rustdoc", p.DocFlags)})
	if err != nil {
		return result, err
	}
	if len(p.DocFlags) > 0 && slices.Contains(spec.Args, "--doc") {
		spec.Env = append(spec.Env, "RUSTDOC="+p.program)
	}
	if p.Mutating {
		// It takes much of the time to build and to link.
		spec.Env = append([]string{"CARGO_PROFILE_DEV_DEBUG=0", "CARGO_PROFILE_TEST_DEBUG=0"}, spec.Env...)
	}
	spec.Env = append(spec.Env, "CARGO_TARGET_DIR="+p.Output, "CARGO_BUILD_BUILD_DIR="+p.Output, "RUSTC_WRAPPER="+p.program, standin.WrappingVariable+"="+string(wrapping))
	err = p.inOutput(func() (built bool, err error) {
		result, err = process.Run(ctx, spec)
		return result.ExitCode == 0 && slices.Contains(spec.Args, "--no-run"), err
	})
	return result, err
}

// Stamp is a file that exists once the compiler has run in a workspace.
func Stamp(suite engine.Suite) string { return filepath.Join(suite.Workspace.Scratch, "compiled") }
