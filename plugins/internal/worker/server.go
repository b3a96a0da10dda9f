package worker

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
)

// tag follows the zero byte that starts a reply.
const tag = "cupel "

// grace lets a server that keeps time report a timeout itself, and so stay warm.
const grace = 5 * time.Second

// A reply is a server's answer to one line.
type reply struct {
	// KeepsTime says that the server ends a trial at its limit. Like Files, it comes only in the first reply.
	KeepsTime bool
	Files     []string

	Exit     int
	TimedOut bool
	// Spent says that the server can run no further trial.
	Spent bool
}

// A Server is a helper process that runs one trial after another.
type Server struct {
	// Files are those that it had loaded when it got ready, if it says.
	Files []string

	requests io.Writer
	replies  *bufio.Reader
	stop     func() process.Result

	launcher process.Launcher
	// startup is how long it took to get ready.
	startup   time.Duration
	point     StartPoint
	keepsTime bool
	stopped   bool
}

// Start starts a server, and waits for as long as the Spec's Timeout until it is ready. It lives until Stop.
// name is what the user knows the program by, for the Unavailable of one that does not get ready.
func Start(ctx context.Context, name string, spec process.Spec, connect Transport) (*Server, error) {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(spec.Timeout, defaultLimit))
	defer cancel()
	began := time.Now()
	server, err := connect(limited, spec)
	if err == nil {
		ready, result, answered := server.exchange(limited, 0)
		if answered {
			server.Files, server.keepsTime = ready.Files, ready.KeepsTime
			server.launcher, server.startup = spec.Launcher, time.Since(began)
			return server, nil
		}
		err = silence(result)
	}
	note := fmt.Sprintf("%s could not be kept running, so each trial starts it anew, which is slower: %s", name, err)
	return nil, cmp.Or(context.Cause(ctx), error(Unavailable(note)))
}

// silence explains a server that ended before it was ready.
func silence(result process.Result) error {
	return errors.New(cmp.Or(process.Tail(result.Output, 3), "it did not answer"))
}

// Point returns where its trials start. A nil server stands for a new process.
func (s *Server) Point() StartPoint {
	if s == nil {
		return NewProcess
	}
	return s.point
}

// Run has the server run the trial in the request's file. If it gives no answer, the
// result is that of the server's own process, which died or was stopped at the limit.
func (s *Server) Run(ctx context.Context, limit time.Duration) (result process.Result, answered bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit+lo.Ternary(s.keepsTime, grace, 0))
	defer cancel()
	// To end a stuck trial early costs the server, which may take longer to replace than to wait for.
	if watcher, ok := s.launcher.(process.Watcher); ok && (!s.keepsTime || s.startup < limit/4) {
		defer watcher.Watch(limit, cancel)()
	}
	answer, result, answered := s.exchange(limited, limit)
	if answer.Spent {
		s.Stop()
	}
	return result, answered, context.Cause(ctx)
}

// exchange writes a line and reads the reply. Without one, it stops the server.
func (s *Server) exchange(ctx context.Context, limit time.Duration) (answer reply, result process.Result, answered bool) {
	began := time.Now()
	unwatch := context.AfterFunc(ctx, func() { s.stop() })
	// A server that is gone shows in the reply.
	_, _ = fmt.Fprintf(s.requests, "{\"timeout\": %g}\n", limit.Seconds())
	var output process.Window
	answer, err := readReply(s.replies, &output)
	inTime := unwatch()
	if err == nil {
		answer.Spent = answer.Spent || !inTime
		return answer, process.Result{ExitCode: answer.Exit, TimedOut: answer.TimedOut, Output: output.String(), Duration: time.Since(began)}, true
	}
	ended := s.Stop()
	return reply{}, process.Result{ExitCode: ended.ExitCode, TimedOut: !inTime, Output: output.String() + ended.Output, Duration: time.Since(began)}, false
}

// readReply copies what comes before the next reply to output.
func readReply(from *bufio.Reader, output *process.Window) (answer reply, err error) {
	for {
		chunk, err := from.ReadSlice(0)
		if err != nil {
			_, _ = output.Write(chunk)
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			return answer, err
		}
		_, _ = output.Write(chunk[:len(chunk)-1])
		if next, _ := from.Peek(len(tag)); string(next) == tag {
			break
		}
		_, _ = output.Write([]byte{0})
	}
	line, err := from.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line[len(tag):], &answer)
	}
	return answer, err
}

// Stop ends the server and all that it started. It may be called again.
func (s *Server) Stop() process.Result {
	s.stopped = true
	return s.stop()
}
