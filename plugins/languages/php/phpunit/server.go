package phpunit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/cupel/cupel/engine/process"
)

// redirect moves cupel's pipes to descriptors 3 and 4, which PHP can't do for
// itself, and leaves the tests an empty input and a file for their output.
const redirect = `log=$1; shift; exec "$@" 3<&0 4>&1 </dev/null >>"$log" 2>&1`

// outputKept is how much of a trial's output is read, in bytes.
const outputKept = 16 << 10

// A server is a PHPUnit process that waits, and forks for each trial.
type server struct {
	*launcher
	process *process.Process
	replies *json.Decoder
	// loaded has the project's files that it has compiled. No fork reads these again.
	loaded map[string]bool
}

// serve returns nil where PHP can't fork, or forks would share what the project's start-up opened.
func (l *launcher) serve(ctx context.Context, asked request) (*server, error) {
	if runtime.GOOS == "windows" {
		return nil, nil
	}
	if err := l.post(asked); err != nil {
		return nil, err
	}
	spec := l.Process(append([]string{"/bin/sh", "-c", redirect, "sh", l.scratch("output.log")}, l.command(asked)...)...)
	limit := cmp.Or(spec.Timeout, 10*time.Minute)
	spec.Timeout = 0
	started, err := process.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return nil, err
	}
	s := &server{launcher: l, process: started, replies: json.NewDecoder(started.Stdout), loaded: map[string]bool{}}
	var ready struct{ Files []string }
	if _, err := s.await(ctx, &ready, limit); err != nil {
		return nil, context.Cause(ctx)
	}
	for _, name := range ready.Files {
		if file, inside := l.relative(name); inside {
			s.loaded[file] = true
		}
	}
	return s, nil
}

// await reads a reply. Without one, the server is stopped.
func (s *server) await(ctx context.Context, reply any, limit time.Duration) (timedOut bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	unwatch := context.AfterFunc(limited, s.stop)
	err = s.replies.Decode(reply)
	if overran := !unwatch(); overran || err != nil {
		s.stop()
		return overran && ctx.Err() == nil, fmt.Errorf("PHPUnit's server ended: %w", cmp.Or(limited.Err(), err))
	}
	return false, nil
}

// fork runs a request in a fork, and reports whether the server is still there.
func (s *server) fork(ctx context.Context, asked request, timeout time.Duration) (r *record, alive bool, err error) {
	if err := s.post(asked); err != nil {
		return nil, true, err
	}
	_, _ = io.WriteString(s.process.Stdin, "\n") // If it is gone, await says so.
	var reply struct{ Exit int }
	timedOut, err := s.await(ctx, &reply, cmp.Or(timeout, s.Timeout.Duration, 10*time.Minute))
	if err != nil && !timedOut {
		return nil, false, err
	}
	if r, err = s.readJournal(); err != nil {
		return nil, !timedOut, err
	}
	if r.leave != nil {
		reply.Exit = r.leave.Code
	}
	s.conclude(r, process.Result{ExitCode: reply.Exit, TimedOut: timedOut, Output: s.takeOutput()})
	return r, !timedOut, nil
}

// takeOutput returns the end of the log, and empties it.
func (s *server) takeOutput() string {
	log, err := os.OpenFile(s.scratch("output.log"), os.O_RDWR, 0)
	if err != nil {
		return ""
	}
	defer log.Close()
	_, _ = log.Seek(-outputKept, io.SeekEnd) // A shorter log is read from its start.
	text, _ := io.ReadAll(log)
	_ = log.Truncate(0)
	return string(text)
}

func (s *server) stop() {
	if s != nil {
		s.process.Stop()
	}
}
