package worker

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"

	"github.com/cupel/cupel/engine/process"
)

// A Transport starts a server's process and connects to it. The context bounds only that.
type Transport func(context.Context, process.Spec) (*Server, error)

// Pipes talks over the server's standard input and output. The tests must not get that input.
func Pipes(ctx context.Context, spec process.Spec) (*Server, error) {
	spec.Timeout = 0
	running, err := process.Start(context.WithoutCancel(ctx), spec)
	if err != nil {
		return nil, err
	}
	return &Server{requests: running.Stdin, replies: bufio.NewReaderSize(running.Stdout, 32<<10), stop: running.Stop}, nil
}

// Socket talks over the loopback interface, for a platform that can't take the standard streams from
// its tests. The server finds "PORT:SECRET" in CUPEL_CHANNEL, connects, and sends that text as a line.
func Socket(ctx context.Context, spec process.Spec) (*Server, error) {
	listener, err := cmp.Or(spec.Launcher, process.Direct).Listen()
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	address := fmt.Sprintf("%d:%s", listener.Addr().(*net.TCPAddr).Port, rand.Text())
	spec.Env, spec.Timeout = append(spec.Env, "CUPEL_CHANNEL="+address), process.Never

	alive, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	ended := make(chan struct{})
	var result process.Result
	go func() {
		defer close(ended)
		// If it can't start at all, the new process that follows will say why.
		result, _ = process.Run(alive, spec)
		listener.Close()
	}()
	stop := func() process.Result {
		cancel()
		<-ended
		return result
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			return nil, silence(stop())
		}
		// The process ends first: one that found its socket closed would run its exit handlers.
		context.AfterFunc(alive, func() { <-ended; conn.Close() })
		replies := bufio.NewReader(conn)
		if greeting, _ := replies.ReadSlice('\n'); string(greeting) == address+"\n" {
			return &Server{requests: conn, replies: replies, stop: stop}, nil
		}
		conn.Close()
	}
}
