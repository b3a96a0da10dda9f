package cargotest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// A program is one that runs tests.
type program struct {
	// Launch has no Args for a documentation test that is only compiled.
	cargo.Launch
	// tests are in the order in which they run. Without a harness there is one, which the exit code decides.
	tests   []*test
	harness bool
	// partial says that it has further tests, which are not to run.
	partial bool
	// isDoc says that it is a documentation test, and mustFail that it should panic.
	isDoc, mustFail bool
}

// A test is one as it is known before it runs. Its Status is set only if it has no need to.
type test struct {
	engine.TestResult
	// filter is its name to libtest.
	filter string
}

// listPrograms returns those of a build. targets are the flags that it was built with.
func listPrograms(ctx context.Context, project *cargo.Project, build *cargo.Build, targets []string) ([]*program, error) {
	built := lo.Filter(build.Artifacts, func(a cargo.Artifact, _ int) bool { return a.Test && a.Program != "" && a.Target != nil })
	if len(built) == 0 {
		return nil, nil
	}
	if len(targets) == 0 {
		targets = []string{"--tests"}
	}
	launches, printed, err := project.Record(ctx, filepath.Join(project.Workspace.Scratch, "tests"), targets...)
	if err != nil {
		return nil, err
	}
	if len(launches) == 0 {
		return nil, fmt.Errorf("cargo starts the tests by a runner of its settings, which needs the `command` runner: %s", process.Tail(printed, 5))
	}
	var programs []*program
	for _, launch := range launches {
		artifact, found := lo.Find(built, func(a cargo.Artifact) bool { return a.Program == launch.Args[0] })
		if !found {
			return nil, fmt.Errorf("cargo starts %s, which it did not say that it built", launch.Args[0])
		}
		next := &program{Launch: launch, harness: artifact.Target.Harness}
		if err := next.list(ctx, project, artifact.Target); err != nil {
			return nil, err
		}
		programs = append(programs, next)
	}
	return programs, nil
}

// A listError is that of a program which fails before any test.
type listError struct{ error }

func (p *program) list(ctx context.Context, project *cargo.Project, target *cargo.Target) error {
	add := func(name, file string, line, endLine int) {
		next := &test{engine.TestResult{ID: target.File + ":" + name, Name: name, Group: target.File, File: file, Line: line, EndLine: endLine}, name}
		if project.Command.Apart {
			next.Group = next.ID
		}
		if project.Mutating && project.IsUnsafe(next.ID, name, name[strings.LastIndexByte(name, ':')+1:], file) {
			p.partial = true
		} else {
			p.tests = append(p.tests, next)
		}
	}
	if !p.harness {
		add(target.Name, target.File, 0, 0)
		return nil
	}
	listing, err := process.Output(ctx, p.process(project.Suite, project.Command, slices.Concat(project.Command.Filters, []string{"--list", "--format=terse"})))
	if err != nil {
		return errors.Join(context.Cause(ctx), listError{err})
	}
	crate := rustsyntax.Crate(project.Workspace.Snapshot.ReadFile, target.File)
	for line := range strings.Lines(string(listing)) {
		name, isTest := strings.CutSuffix(strings.TrimSpace(line), ": test")
		if name, isBenchmark := strings.CutSuffix(name, ": benchmark"); isTest || isBenchmark {
			file, line, endLine := rustsyntax.Locate(crate, name)
			add(name, file, line, endLine)
		}
	}
	return nil
}

// process describes a run of the program, with some arguments for libtest.
func (p *program) process(suite engine.Suite, command cargo.Command, args []string) process.Spec {
	spec := suite.Process(p.Args...)
	if p.harness {
		spec.Args = slices.Concat(p.Args, command.Harness, []string{"--test-threads=1", "--color=never"}, args)
	} else if !p.isDoc {
		spec.Args = slices.Concat(p.Args, command.Harness, command.Filters)
	}
	spec.Dir, spec.Env = p.Dir, append(testEnviron(suite), p.Env...)
	if command.Apart {
		spec.Env = append(spec.Env, "NEXTEST=1", "NEXTEST_EXECUTION_MODE=process-per-test")
	}
	return spec
}

// testEnviron asks for backtraces only where they are read, as each takes longer than most tests.
func testEnviron(suite engine.Suite) []string {
	environ := process.Without(suite.Environ, "RUST_TEST_NOCAPTURE", "RUST_TEST_SHUFFLE", "RUST_TEST_SHUFFLE_SEED")
	if _, chosen := suite.Env["RUST_BACKTRACE"]; chosen {
		return environ
	}
	if suite.Mutating {
		return append(environ, "RUST_BACKTRACE=0")
	}
	return append(environ, "RUST_BACKTRACE=1", "RUST_LIB_BACKTRACE=0")
}
