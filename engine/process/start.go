package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// drainTime is how long a process that left its group may hold the output open.
const drainTime = 2 * time.Second

// A Process is a program that cupel talks to while it runs.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader

	stdout *os.File
	kill   func()
	ended  chan struct{}
	result Result
}

// Start starts a process with pipes to its standard input and output. It has
// no time limit unless the Spec gives one: the caller times each request.
func Start(ctx context.Context, spec Spec) (*Process, error) {
	return start(ctx, spec, true)
}

// Stop ends the process and all that it started. It may be called again.
func (p *Process) Stop() Result {
	p.kill()
	<-p.ended
	if p.stdout != nil {
		p.stdout.Close()
	}
	return p.result
}

func start(ctx context.Context, spec Spec, interactive bool) (*Process, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if len(spec.Args) == 0 {
		return nil, errors.New("the command is empty")
	}
	path, err := LookPath(spec.Args[0], spec.Dir, spec.Env)
	if err != nil {
		return nil, err
	}
	// Another goroutine's child holds a program that was just written open until its own exec.
	for pause := time.Millisecond; ; pause *= 2 {
		running, err := launch(ctx, path, spec, interactive)
		if err == nil {
			return running, nil
		}
		if !errors.Is(err, syscall.ETXTBSY) || pause > time.Second {
			return nil, fmt.Errorf("can't start %s: %w", spec.Args[0], err)
		}
		time.Sleep(pause)
	}
}

func launch(ctx context.Context, path string, spec Spec, interactive bool) (*Process, error) {
	cmd := exec.Command(path, spec.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = spec.Dir, spec.Stdin, drainTime
	if spec.Env != nil {
		cmd.Env = spec.Env
		if spec.Dir != "" {
			cmd.Env = append(spec.Env[:len(spec.Env):len(spec.Env)], "PWD="+spec.Dir)
		}
	}
	running := &Process{ended: make(chan struct{})}
	var output Window
	var pipes pipes
	var printed io.Writer = &output
	if spec.Tee != nil {
		printed = io.MultiWriter(&output, spec.Tee)
	}
	err := running.connect(cmd, &pipes, printed, spec.Stdout, interactive)
	began := time.Now()
	var group *group
	if err == nil {
		group, err = startGroup(cmd, cmp.Or(spec.Memory, defaultMemory))
	}
	pipes.closeChildEnds()
	if err != nil {
		running.stdout.Close()
		return nil, err
	}

	running.kill = sync.OnceFunc(group.kill)
	var timedOut atomic.Bool
	timer := time.AfterFunc(cmp.Or(spec.Timeout, 1<<62), func() { timedOut.Store(true); running.kill() })
	unwatch := context.AfterFunc(ctx, running.kill)
	go func() {
		defer close(running.ended)
		_ = cmd.Wait() // The exit code says it all.
		elapsed := time.Since(began)
		timer.Stop()
		unwatch()
		running.kill()
		pipes.drain()
		running.result = Result{cmd.ProcessState.ExitCode(), timedOut.Load(), output.String(), elapsed}
	}()
	return running, nil
}

func (p *Process) connect(cmd *exec.Cmd, pipes *pipes, output, stdout io.Writer, interactive bool) (err error) {
	if cmd.Stderr, err = pipes.copyTo(output); err != nil {
		return err
	}
	switch {
	case interactive:
		if p.stdout, cmd.Stdout, err = pipes.open(); err != nil {
			return err
		}
		p.Stdout, cmd.Stdin = p.stdout, nil
		p.Stdin, err = cmd.StdinPipe()
	case stdout != nil:
		cmd.Stdout, err = pipes.copyTo(stdout)
	default:
		cmd.Stdout = cmd.Stderr
	}
	return err
}

// pipes carry a process's output. Those of os/exec would make Wait wait for
// every descendant, and these must be ended first.
type pipes struct {
	childEnds, copied []*os.File
	copying           sync.WaitGroup
}

func (p *pipes) open() (read, write *os.File, err error) {
	read, write, err = os.Pipe()
	p.childEnds = append(p.childEnds, write)
	return read, write, err
}

func (p *pipes) copyTo(destination io.Writer) (*os.File, error) {
	read, write, err := p.open()
	if err != nil {
		return nil, err
	}
	p.copied = append(p.copied, read)
	p.copying.Go(func() {
		defer read.Close()
		if _, err := io.Copy(destination, read); err != nil {
			_, _ = io.Copy(io.Discard, read) // A full pipe would block the process.
		}
	})
	return write, nil
}

func (p *pipes) closeChildEnds() {
	for _, end := range p.childEnds {
		end.Close()
	}
}

func (p *pipes) drain() {
	giveUp := time.AfterFunc(drainTime, func() {
		for _, end := range p.copied {
			end.Close()
		}
	})
	p.copying.Wait()
	giveUp.Stop()
}
