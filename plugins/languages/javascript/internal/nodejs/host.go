package nodejs

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/cupel/cupel/engine/process"
)

const (
	hostStartLimit = 2 * time.Minute
	hostLifetime   = 365 * 24 * time.Hour
)

// A host is a process that runs the posted job each time it is asked. They talk
// over a loopback socket, as standard input and output belong to the tests.
type host struct {
	conn  net.Conn
	lines *bufio.Reader
	stop  func()
}

func startHost(ctx context.Context, spec process.Spec) (*host, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	address := fmt.Sprintf("%d:%s", listener.Addr().(*net.TCPAddr).Port, rand.Text())
	spec.Env, spec.Timeout = append(spec.Env, "CUPEL_CHANNEL="+address), hostLifetime

	alive, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	var result process.Result
	go func() {
		defer close(ended)
		// If it can't start at all, the cold run that follows will say.
		result, _ = process.Run(alive, spec)
		listener.Close()
	}()
	h := &host{stop: func() { cancel(); <-ended }}

	deadline := time.Now().Add(hostStartLimit)
	for err = listener.SetDeadline(deadline); err == nil; {
		if h.conn, err = listener.Accept(); err != nil {
			break
		}
		h.lines = bufio.NewReader(h.conn)
		_ = h.conn.SetDeadline(deadline)
		if greeting, _ := h.lines.ReadSlice('\n'); string(greeting) == address+"\n" {
			return h, nil
		}
		h.conn.Close()
	}
	h.stop()
	return nil, errors.New(cmp.Or(process.Tail(result.Output, 3), "it did not answer"))
}

// ask has the host run the job, and reports whether it can run another.
func (h *host) ask(limit time.Duration) (clean, overran bool) {
	_ = h.conn.SetDeadline(time.Now().Add(limit))
	_, _ = h.conn.Write([]byte("run\n"))
	answer, err := h.lines.ReadString('\n')
	return answer == "clean\n", errors.Is(err, os.ErrDeadlineExceeded)
}

func (h *host) close() {
	h.stop()
	h.conn.Close()
}
