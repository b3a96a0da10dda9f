// Package driverkit has what the languages' drivers and printers for `cupel suggest` share.
package driverkit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// MutantVariable tells a driver's process which mutant to start with.
const MutantVariable = "CUPEL_SUGGEST_MUTANT"

type channel struct {
	io.Reader
	io.Writer
	// stop returns what the process printed.
	stop func() string
}

// Close returns the last words of the process as an error, for a caller that did not expect its end.
func (c channel) Close() error { return errors.New(process.Tail(c.stop(), 12)) }

// Pipes starts a driver that speaks over its standard input and output.
func Pipes(ctx context.Context, spec process.Spec, mutant int) (io.ReadWriteCloser, error) {
	spec.Timeout, spec.Env = 0, append(spec.Env, MutantVariable+"="+strconv.Itoa(mutant))
	running, err := process.Start(ctx, spec)
	if err != nil {
		return nil, err
	}
	return channel{running.Stdout, running.Stdin, func() string { return running.Stop().Output }}, nil
}

// AsTest starts a driver that is a test file, so that the project's own loaders serve it. It connects
// to the port in CUPEL_SUGGEST_PORT on the loopback interface, and sends CUPEL_SUGGEST_KEY as a line.
func AsTest(ctx context.Context, suite engine.Suite, runner *engine.Runner, file, key string, mutant int) (io.ReadWriteCloser, error) {
	listener, err := cmp.Or(suite.Process().Launcher, process.Direct).Listen()
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	suite.Timeout.Duration = process.Never
	suite.Environ = append(suite.Environ[:len(suite.Environ):len(suite.Environ)],
		fmt.Sprint("CUPEL_SUGGEST_PORT=", listener.Addr().(*net.TCPAddr).Port), "CUPEL_SUGGEST_KEY="+key, fmt.Sprint(MutantVariable, "=", mutant))

	alive, cancel := context.WithCancel(ctx)
	ended, said := make(chan struct{}), ""
	go func() {
		defer close(ended)
		defer listener.Close()
		run, err := runner.Run(alive, suite, engine.Selection{Files: []string{file}, FailFast: true})
		if said = run.Complaint(); err != nil && alive.Err() == nil {
			said = err.Error()
		}
	}()
	stop := func() string {
		cancel()
		<-ended
		return said
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			return nil, fmt.Errorf("the driver did not start in the place of %s: %s", file, process.Tail(stop(), 12))
		}
		go func() { <-ended; conn.Close() }()
		greeting := make([]byte, len(key)+1)
		if _, err := io.ReadFull(conn, greeting); err == nil && string(greeting) == key+"\n" {
			return channel{conn, conn, stop}, nil
		}
		conn.Close()
	}
}

// Record runs tests that log their calls in a folder, each process in a file of its own, and returns those.
// The tests may fail or be cut short: what they logged until then is as good.
func Record(ctx context.Context, drive engine.Drive, folder string, tests func(context.Context) error) ([]witness.Recorded, error) {
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o700)); err != nil {
		return nil, err
	}
	if err := tests(drive.Recording); err != nil && drive.Recording.Err() == nil || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	logs, err := os.ReadDir(folder)
	var calls []witness.Recorded
	last := 0
	for _, log := range logs {
		text, readErr := os.ReadFile(filepath.Join(folder, log.Name()))
		err = errors.Join(err, readErr)
		first := last
		for line := range bytes.Lines(text) {
			var next witness.Recorded
			if json.Unmarshal(line, &next) != nil {
				continue
			}
			step := witness.Case{next.Call}
			tree.Renumber(step, func(id int) int { return first + id })
			next.ID, next.Call = first+next.ID, step[0]
			calls, last = append(calls, next), max(last, next.ID)
		}
	}
	return calls, err
}
