package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A Process is a program that cupel talks to while it runs.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader

	stdout *os.File
	child  Child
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

// Ended is closed once the process has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Interrupt asks the process to end, and stops it if it has not in some time.
func (p *Process) Interrupt(patience time.Duration) Result {
	select {
	case <-p.ended:
	default:
		p.child.Interrupt()
	}
	defer time.AfterFunc(patience, p.kill).Stop()
	<-p.ended
	return p.Stop()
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
	command := Command{
		Path: path, Args: append([]string{path}, spec.Args[1:]...), Env: environment(spec), Dir: spec.Dir,
		Memory: cmp.Or(spec.Memory, defaultMemory), User: spec.User,
	}
	running := &Process{ended: make(chan struct{})}
	var output Window
	var pipes pipes
	var printed io.Writer = &output
	if spec.Tee != nil {
		printed = io.MultiWriter(&output, spec.Tee)
	}
	var err error
	if command.Stdio, err = running.connect(&pipes, printed, spec, interactive); err == nil {
		running.child, err = cmp.Or(spec.Launcher, Direct).Launch(command)
	}
	began := time.Now()
	closeAll(pipes.childEnds)
	if err != nil {
		running.stdout.Close()
		pipes.input.Close()
		return nil, err
	}

	running.kill = sync.OnceFunc(running.child.Kill)
	var timedOut atomic.Bool
	stopTimer := atLimit(spec.Launcher, cmp.Or(spec.Timeout, Never), func() { timedOut.Store(true); running.kill() })
	unwatch := context.AfterFunc(ctx, running.kill)
	go func() {
		defer close(running.ended)
		code := running.child.Wait()
		elapsed := time.Since(began)
		stopTimer()
		unwatch()
		running.kill()
		pipes.drain()
		running.result = Result{code, timedOut.Load(), output.String(), elapsed}
	}()
	return running, nil
}

// environment has each name once.
func environment(spec Spec) []string {
	cmd := exec.Cmd{Dir: spec.Dir, Env: spec.Env}
	if spec.Env != nil && spec.Dir != "" {
		cmd.Env = append(slices.Clip(spec.Env), "PWD="+spec.Dir)
	}
	return cmd.Environ()
}

func (p *Process) connect(pipes *pipes, output io.Writer, spec Spec, interactive bool) (stdio [3]*os.File, err error) {
	if stdio[0], err = pipes.openInput(interactive || spec.Stdin != nil); err != nil {
		return stdio, err
	}
	if stdio[2] = spec.Log; spec.Log == nil {
		if stdio[2], err = pipes.copyTo(output); err != nil {
			return stdio, err
		}
	}
	if interactive {
		p.stdout, stdio[1], err = pipes.open()
		p.Stdin, p.Stdout = pipes.input, p.stdout
		return stdio, err
	}
	if spec.Stdin != nil {
		go func() {
			_, _ = io.Copy(pipes.input, spec.Stdin) // A process need not read it all.
			pipes.input.Close()
		}()
	}
	if stdio[1] = stdio[2]; spec.Stdout != nil {
		stdio[1], err = pipes.copyTo(spec.Stdout)
	}
	return stdio, err
}

// atLimit calls over at a time limit, or as soon as a launcher's processes are stuck, until stop is called.
func atLimit(launcher Launcher, limit time.Duration, over func()) (stop func()) {
	timer, unwatch := time.AfterFunc(limit, over), func() {}
	if watcher, ok := launcher.(Watcher); ok && limit < Never {
		unwatch = watcher.Watch(limit, over)
	}
	return func() { timer.Stop(); unwatch() }
}
