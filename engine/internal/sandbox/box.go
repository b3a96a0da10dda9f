//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A Box is an open sandbox. As a process.Launcher it starts tests.
type Box struct {
	channel *channel
	watcher *watcher
	// gone is closed once the supervisor is.
	gone chan struct{}
	used atomic.Bool

	mutex   sync.Mutex
	lastID  int
	waiting map[int]chan answer

	// scratch is the file system that takes the overlays' writes, and free its free inodes
	// when it had none. So one call tells whether anything was written.
	scratch *os.File
	free    uint64
	sharing bool
}

type answer struct {
	message
	files []int
}

var errGone = errors.New("the sandbox's supervisor has ended")

// Open starts a sandbox. Its error says why the system does not allow the plan.
func Open(plan Plan) (*Box, error) {
	var layers []string
	if plan.Level == schema.Namespaces {
		layers = findLayers(plan)
	}
	supervisor, channel, err := startSupervisor(plan)
	if err != nil {
		return nil, err
	}
	b := &Box{channel: channel, watcher: newWatcher(plan, layers, supervisor.Process.Pid), gone: make(chan struct{}), waiting: map[int]chan answer{}}
	go func() {
		b.deliver()
		channel.socket.Close()
		b.watcher.note(Refusal{Supervisor, "its supervisor ended"})
		close(b.gone)
		_ = supervisor.Wait() // Whatever its exit code, it is gone.
	}()
	ready, _, err := b.ask(message{Op: opSetUp, Plan: plan, Layers: layers})
	if err == nil {
		b.watcher.listen(ready.files[0])
		if len(ready.files) > 1 {
			b.scratch = os.NewFile(uintptr(ready.files[1]), "overlays")
			b.free = b.freeInodes()
		}
		err = b.watcher.check()
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Box) deliver() {
	for {
		m, files, err := b.channel.receive()
		if err != nil {
			return
		}
		b.mutex.Lock()
		b.waiting[m.ID] <- answer{m, files}
		if m.Op != opLaunch || m.Problem != "" {
			delete(b.waiting, m.ID)
		}
		b.mutex.Unlock()
	}
}

// ask returns the first answer to a request, and where a second would come.
func (b *Box) ask(request message, files ...int) (answer, <-chan answer, error) {
	answers := make(chan answer, 2)
	b.mutex.Lock()
	b.lastID++
	request.ID, b.waiting[b.lastID] = b.lastID, answers
	b.mutex.Unlock()
	if b.channel.send(request, files...) != nil {
		return answer{}, nil, errGone
	}
	select {
	case <-b.gone:
		return answer{}, nil, errGone
	case first := <-answers:
		switch {
		case first.Errno != 0:
			return first, nil, first.Errno
		case first.Problem != "":
			return first, nil, errors.New(first.Problem)
		}
		return first, answers, nil
	}
}

// Launch starts a process that the box confines.
func (b *Box) Launch(command process.Command) (process.Child, error) {
	b.used.Store(true)
	return b.launch(command, false)
}

// Servers starts processes that share the tests' network, but see the real files and are out of the tests' reach.
func (b *Box) Servers() process.Launcher { return servers{b} }

type servers struct{ *Box }

func (s servers) Launch(command process.Command) (process.Child, error) {
	return s.launch(command, true)
}

func (b *Box) launch(c process.Command, server bool) (process.Child, error) {
	defer runtime.KeepAlive(c.Stdio)
	if c.Dir == "" {
		c.Dir, _ = os.Getwd() // Without it, the process starts at the root.
	}
	started, answers, err := b.ask(
		message{Op: opLaunch, Path: c.Path, Dir: c.Dir, Args: c.Args, Env: c.Env, Memory: c.Memory, User: c.User, Server: server},
		int(c.Stdio[0].Fd()), int(c.Stdio[1].Fd()), int(c.Stdio[2].Fd()))
	for _, listener := range started.files {
		b.watcher.listen(listener)
	}
	return &child{box: b, group: started.Group, ended: answers}, err
}

type child struct {
	box   *Box
	group int
	ended <-chan answer
	// reaped says that the supervisor has ended the whole group.
	reaped atomic.Bool
}

func (c *child) Wait() int {
	select {
	case last := <-c.ended:
		c.reaped.Store(true)
		return last.Exit
	case <-c.box.gone:
		return -1
	}
}

func (c *child) Interrupt() { c.signal(syscall.SIGINT) }
func (c *child) Kill()      { c.signal(syscall.SIGKILL) }

func (c *child) signal(signal syscall.Signal) {
	if c.reaped.Load() {
		return
	}
	_ = c.box.channel.send(message{Op: opSignal, Group: c.group, Signal: signal}) // A supervisor that is gone took its processes along.
}

// Listen opens a port inside the box.
func (b *Box) Listen() (net.Listener, error) {
	opened, _, err := b.ask(message{Op: opListen})
	if err != nil {
		return nil, err
	}
	socket := os.NewFile(uintptr(opened.files[0]), "listener")
	defer socket.Close()
	return net.FileListener(socket)
}

// Answers reports whether a server inside the box takes connections on a port.
func (b *Box) Answers(port int) bool {
	_, _, err := b.ask(message{Op: opDial, Port: port})
	return err == nil
}

// Refusals returns those since the last call.
func (b *Box) Refusals() []Refusal { return b.watcher.take() }

// Sealed reports whether no process outside the box can have been at the other end of a socket.
func (b *Box) Sealed() bool { return b.watcher.plan.OwnNetwork && !b.watcher.exposed.Load() }

// Used reports whether it has started tests.
func (b *Box) Used() bool { return b.used.Load() }

// Sharing is what ShareCaches was last given.
func (b *Box) Sharing() bool { return b.sharing }

// ShareCaches decides whether writes to the plan's Caches are real. No test may be running.
func (b *Box) ShareCaches(share bool) error {
	if share == b.sharing {
		return nil
	}
	b.sharing = share
	b.watcher.shareCaches(share)
	if b.scratch == nil {
		return nil
	}
	clean := b.freeInodes() == b.free
	_, _, err := b.ask(message{Op: opShare, Share: share})
	if b.free = 0; clean {
		b.free = b.freeInodes()
	}
	return err
}

// Reset drops what was written to the overlays, and reports whether there was anything. No test may be running.
func (b *Box) Reset() (files, caches bool, err error) {
	b.watcher.forgetAdded()
	if b.scratch == nil || b.freeInodes() == b.free {
		return false, false, nil
	}
	done, _, err := b.ask(message{Op: opReset})
	if err != nil {
		return true, true, fmt.Errorf("can't put the sandbox back: %w", err)
	}
	b.free = b.freeInodes()
	return done.Wrote, done.WroteCaches, nil
}

func (b *Box) freeInodes() uint64 {
	var status unix.Statfs_t
	_ = unix.Fstatfs(int(b.scratch.Fd()), &status) // It can't fail on an open tmpfs.
	return status.Ffree
}

// Broken reports whether the supervisor has ended, and with it all of the box's processes.
func (b *Box) Broken() bool {
	select {
	case <-b.gone:
		return true
	default:
		return false
	}
}

// Close ends every process in the box.
func (b *Box) Close() {
	_ = b.channel.socket.CloseWrite() // It fails if the supervisor has ended.
	<-b.gone
	b.scratch.Close()
}
