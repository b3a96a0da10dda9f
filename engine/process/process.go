// Package process runs programs within limits of time, memory and output, and
// ends all that they started.
package process

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"
)

const (
	defaultTimeout = 10 * time.Minute
	defaultMemory  = 4 << 30
	// maxCapture bounds what Output holds in memory.
	maxCapture = 512 << 20
)

// Unlimited, as Spec.Memory, is for programs that reserve more than they use
// and watch their own memory, such as libFuzzer.
const Unlimited = ^uint64(0)

// Never, as Spec.Timeout, is for a program that may wait for work as long as it likes.
const Never = time.Duration(math.MaxInt64)

// Tag returns an entry for a Spec's Env. On Linux, every process that inherits it is
// ended when this program ends, even a daemon that has left its group.
func Tag() string { return tag }

// It is in the name, so that a cupel among the tests adds its own and keeps this one.
var tag = "CUPEL_RUN_" + rand.Text() + "=1"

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
	// Tee, when set, gets all that goes into Result.Output, as it comes.
	Tee io.Writer
	// Log, when set, is the process's own standard output and error, and Result.Output is empty.
	Log *os.File
	// Timeout is ten minutes when zero.
	Timeout time.Duration
	// Memory caps each process, in bytes. It is 4 GiB when zero.
	Memory uint64
	// User, if it is set, is whom the process runs as.
	User *User
	// Launcher is Direct when nil.
	Launcher Launcher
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
func Run(ctx context.Context, spec Spec) (Result, error) {
	spec.Timeout = cmp.Or(spec.Timeout, defaultTimeout)
	running, err := start(ctx, spec, false)
	if err != nil {
		return Result{}, err
	}
	<-running.ended
	return running.result, context.Cause(ctx)
}

// Output runs a process that should succeed, and returns its standard output.
// The error of one that does not quotes what it printed.
func Output(ctx context.Context, spec Spec) ([]byte, error) {
	var stdout capture
	spec.Stdout = &stdout
	result, err := Run(ctx, spec)
	command := strings.Join(spec.Args, " ")
	switch {
	case err != nil:
		return nil, err
	case stdout.overflowed:
		return nil, fmt.Errorf("%s printed more than %d MiB", command, maxCapture>>20)
	case result.TimedOut:
		return nil, fmt.Errorf("%s did not end within %s", command, cmp.Or(spec.Timeout, defaultTimeout))
	case result.ExitCode != 0:
		printed := cmp.Or(strings.TrimSpace(result.Output), strings.TrimSpace(stdout.data.String()))
		return stdout.data.Bytes(), fmt.Errorf("%s exited %d: %s", command, result.ExitCode, Tail(printed, 30))
	}
	return stdout.data.Bytes(), nil
}

type capture struct {
	data       bytes.Buffer
	overflowed bool
}

func (c *capture) Write(chunk []byte) (int, error) {
	if c.overflowed = c.overflowed || c.data.Len()+len(chunk) > maxCapture; !c.overflowed {
		c.data.Write(chunk)
	}
	return len(chunk), nil
}
