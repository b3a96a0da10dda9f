// Package process runs programs within limits of time, memory and output, and
// ends all that they started.
package process

import (
	"context"
	"io"
	"time"
)

// Unlimited, as Spec.Memory, is for programs that reserve more than they use
// and watch their own memory, such as libFuzzer.
const Unlimited = ^uint64(0)

// A Spec describes a process.
type Spec struct {
	// Args[0] is looked up in Env's PATH, or relative to Dir if it has a slash.
	Args []string
	Dir  string
	// Env is the whole environment, or nil for cupel's own. The last entry of a name wins.
	Env   []string
	Stdin io.Reader
	// Stdout, when set, takes standard output, and Result.Output has only standard error.
	Stdout io.Writer
	// Timeout is ten minutes when zero.
	Timeout time.Duration
	// Memory caps each process, in bytes. It is 4 GiB when zero.
	Memory uint64
}

// A Result says how a process ended.
type Result struct {
	// ExitCode is -1 after a signal.
	ExitCode int
	TimedOut bool
	// Output has the start and the end of what was printed.
	Output   string
	Duration time.Duration
}

// Run runs a process to its end. A failing exit or a timeout is no error; a
// program that can't start, or the end of the context, is.
func Run(ctx context.Context, spec Spec) (Result, error) { panic("pending") }

// Output runs a process that should succeed, and returns its standard output.
// The error of one that does not quotes what it printed.
func Output(ctx context.Context, spec Spec) ([]byte, error) { panic("pending") }

// LookPath finds a program as Run would.
func LookPath(name, dir string, env []string) (string, error) { panic("pending") }

// Getenv returns the value of a name in an environment.
func Getenv(env []string, name string) string { panic("pending") }

// A Process is a program that cupel talks to while it runs.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader
}

// Start starts a process with pipes to its standard input and output. It has
// no time limit unless the Spec gives one: the caller times each request.
func Start(ctx context.Context, spec Spec) (*Process, error) { panic("pending") }

// Stop ends the process and all that it started. It may be called again.
func (p *Process) Stop() Result { panic("pending") }
