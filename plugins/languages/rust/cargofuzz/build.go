package cargofuzz

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/libfuzzer"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

// instrumentation is that of `cargo fuzz build --sanitizer none`.
var instrumentation = []string{
	"-Cpasses=sancov-module",
	"-Cllvm-args=-sanitizer-coverage-level=4",
	"-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
	"-Cllvm-args=-sanitizer-coverage-pc-table",
	"-Cllvm-args=-sanitizer-coverage-trace-compares",
	"-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
	"--cfg=fuzzing", "-Cdebug-assertions", "-Ccodegen-units=1",
}

//go:embed helper/signals.c
var signals []byte

func build(ctx context.Context, job fuzz.Job) (fuzz.Fuzzer, error) {
	if runtime.GOOS == "windows" {
		return nil, fmt.Errorf("on Windows, libFuzzer links only with a sanitizer: %w", errors.ErrUnsupported)
	}
	home, name := path.Dir(job.Target.ID), path.Base(job.Target.ID)
	project, err := open(ctx, job.Suite, home, name)
	if err != nil {
		return nil, err
	}
	program, err := compile(ctx, project, name)
	if err != nil {
		return nil, err
	}
	// cargo-fuzz is run in the package that is fuzzed.
	job.Suite.Dir = path.Dir(home)
	spec := job.Suite.Process(program)
	if _, chosen := job.Suite.Env["RUST_BACKTRACE"]; !chosen {
		// A panic in a dependency names no line of the project. Errors that carry a backtrace would slow every input.
		spec.Env = append(spec.Env, "RUST_BACKTRACE=1", "RUST_LIB_BACKTRACE=0")
	}
	return &libfuzzer.Fuzzer{
		Job: job, Fuzzing: spec, Replaying: spec,
		Explain: func(output string) *fuzz.Failure { return explain(project, spec.Dir, output) },
	}, nil
}

// open opens the package in a folder, with the features that one of its programs requires.
func open(ctx context.Context, suite engine.Suite, home, name string) (*cargo.Project, error) {
	manifest, err := cargo.ReadManifest(suite.Workspace.Snapshot.ReadFile, home)
	if err != nil {
		return nil, err
	}
	// The suite's flags are for other packages, but its toolchain is for all.
	tool := []string{"cargo"}
	if len(suite.Command) > 0 {
		if command, err := cargo.Parse(suite.Command); err == nil {
			tool = command.Cargo
		}
	}
	suite.Dir, suite.Command = home, slices.Concat(tool, []string{"test", "--release", `--config=profile.release.debug="line-tables-only"`})
	if program, _ := lo.Find(manifest.Bin, func(program cargo.Declared) bool { return program.Name == name }); len(program.RequiredFeatures) > 0 {
		suite.Command = append(suite.Command, "--features="+strings.Join(program.RequiredFeatures, ","))
	}
	return cargo.Open(ctx, suite)
}

// compile returns the path of the program.
func compile(ctx context.Context, project *cargo.Project, name string) (string, error) {
	helper := filepath.Join(project.Workspace.Scratch, "signals.c")
	if err := os.WriteFile(helper, signals, 0o600); err != nil {
		return "", err
	}
	// With --target, build scripts and macros get none of the flags. The linker is a C compiler, which takes a source file too.
	built, err := project.Build(ctx, []string{"CARGO_ENCODED_RUSTFLAGS=" + strings.Join(rustFlags(project.Environ), "\x1f")},
		"rustc", "--target="+project.Platform(), "--bin="+name, "--", "-Clink-arg="+helper)
	if err != nil {
		return "", err
	}
	if err := built.Err(); err != nil {
		return "", fmt.Errorf("it does not build:\n%w", err)
	}
	artifact, found := lo.Find(built.Artifacts, func(artifact cargo.Artifact) bool { return artifact.Program != "" })
	if !found {
		return "", fmt.Errorf("cargo built no program %s: %s", name, process.Tail(built.Output, 10))
	}
	return artifact.Program, nil
}

// rustFlags puts the user's last, where they win.
func rustFlags(environ []string) []string {
	flags := slices.Clone(instrumentation)
	if runtime.GOOS == "linux" {
		flags = append(flags, "-Cllvm-args=-sanitizer-coverage-stack-depth")
	}
	if encoded := process.Getenv(environ, "CARGO_ENCODED_RUSTFLAGS"); encoded != "" {
		return append(flags, strings.Split(encoded, "\x1f")...)
	}
	return append(flags, strings.Fields(process.Getenv(environ, "RUSTFLAGS"))...)
}
