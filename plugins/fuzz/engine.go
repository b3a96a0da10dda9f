// Package fuzz is the stage that asks whether an input that nobody wrote breaks
// the code. It shares out time, keeps corpora and confirms findings. An Engine
// does the fuzzing.
package fuzz

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// An Engine drives one fuzzer.
type Engine struct {
	Name string
	// Usual are the patterns of the files in which its targets are looked for.
	Usual []string
	// Extensions are those of the other files that a block may name as targets.
	Extensions []string
	// Find returns the targets in one file. The path is relative to the project.
	Find func(test engine.Test, path string, source []byte) []Target
	// Build makes one target ready to run.
	Build func(context.Context, Job) (Fuzzer, error)
	// Decode returns the bytes that one of the fuzzer's files stands for. It is nil
	// where the file is the bytes.
	Decode func(file []byte) []byte
}

// A Target is one thing to fuzz.
type Target struct {
	// ID is a path that is unique in the project.
	ID string
	// Name is shown in place of the ID unless two targets have it.
	Name string
	File string
	// SeedFolder is where in the project a file becomes one of its seeds.
	SeedFolder string
}

// A Job is a target in a workspace of its own.
type Job struct {
	Suite  engine.Suite
	Target Target
	// Timeout and Memory are the limits for one input.
	Timeout time.Duration
	Memory  schema.Size
	// Args are further flags for the fuzzer.
	Args []string
	// Seed is nil unless the user gave one.
	Seed *uint64
}

// A Fuzzer runs one target, in one process at a time. An input is the content
// of one of the fuzzer's files.
type Fuzzer interface {
	// Fuzz tries inputs until one fails or the time is over. It starts from the
	// project's seeds and the corpus folder, whose name is the last element of the
	// target's ID, and adds to that folder. With an error, the Round has what is known.
	Fuzz(ctx context.Context, corpus string, limit time.Duration) (Round, error)
	// Replay runs one input in a new process. The failure is nil if it passed.
	Replay(ctx context.Context, input []byte) (*Failure, error)
	// Minimize returns the smallest input that it finds to crash in the same way, or
	// nil where it can't try.
	Minimize(ctx context.Context, input []byte, failure Failure) ([]byte, error)
}

// A Round is one stretch of fuzzing.
type Round struct {
	Runs int64
	// Time leaves out what it took to load and instrument the code.
	Time time.Duration
	// StartCoverage is what the seeds and the corpus reached, and Coverage what was
	// reached in the end.
	StartCoverage, Coverage int
	// Failure is set when Input failed.
	Failure *Failure
	Input   []byte
}

// A Failure says how an input failed.
type Failure struct {
	Kind schema.FindingKind
	// Type is the class of a crash's error, without anything of the input.
	Type string
	// Message is one line, and Output is all that the fuzzer said about it. A
	// failure that only passed a limit needs no Message.
	Message, Output string
	// Frame is the innermost place in the project, where known.
	engine.Frame
}

// Like reports whether two failures are of one sort, in one place.
func (f Failure) Like(other Failure) bool {
	return f.Kind == other.Kind && f.Type == other.Type && f.Frame == other.Frame
}
