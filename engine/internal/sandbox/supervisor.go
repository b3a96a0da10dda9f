//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/internal/memory"
	"github.com/cupel/cupel/engine/internal/port"
	"github.com/cupel/cupel/engine/internal/proc"
	"github.com/cupel/cupel/schema"
)

// init takes over before main, so that neither a team's own build nor a test has to call anything.
// It also keeps the first thread, by which signals are checked, from becoming a confined spawner.
func init() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		// Off that thread, each message saves a switch of threads.
		done := make(chan struct{})
		go func() { supervise(); close(done) }()
		<-done
		syscall.Exit(0)
	}
}

// A supervisor starts and reaps the processes of one box, until cupel hangs up or dies.
type supervisor struct {
	channel *channel
	plan    Plan
	mounts  *mounts
	servers *spawner

	// mutex also keeps a process from being reaped before it is in running.
	mutex   sync.Mutex
	idle    []*spawner
	running map[int]running
}

type running struct {
	id         int
	spawner    *spawner
	stopLimits func()
}

func supervise() {
	channel, err := newChannel(os.NewFile(3, "channel"))
	if err != nil {
		return
	}
	s := &supervisor{channel: channel, running: map[int]running{}}
	// Where the kernel lets a test signal its parent, that must not end the box.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGABRT)
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	go func() {
		for range ended {
			s.reap()
		}
	}()
	for {
		request, files, err := channel.receive()
		if err != nil {
			break
		}
		s.serve(request, files)
	}
	s.killAll()
	// cupel need not wait for the kernel to take the mounts down.
	channel.socket.Close()
}

func (s *supervisor) serve(request message, given []int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	reply := message{ID: request.ID, Op: request.Op}
	var files []int
	var err error
	switch request.Op {
	case opSetUp:
		files, err = s.setUp(request.Plan, request.Layers)
	case opLaunch:
		reply.Group, files, err = s.launch(request, given)
		reply.Errno, _ = errors.AsType[syscall.Errno](err)
	case opSignal:
		if _, alive := s.running[request.Group]; alive {
			_ = unix.Kill(-request.Group, request.Signal) // It may be gone already.
		}
		return
	case opShare:
		err = s.mounts.shareCaches(request.Share)
	case opReset:
		reply.Wrote, reply.WroteCaches, err = s.mounts.reset()
	case opListen:
		files, err = listenOnLoopback()
	case opDial:
		err = port.Dial(request.Port)
	}
	if err != nil {
		reply.Problem = err.Error()
	}
	_ = s.channel.send(reply, files...) // If cupel is gone, the next receive says so.
	for _, file := range append(files, given...) {
		unix.Close(file)
	}
}

// setUp returns the listener of the first spawner, and with namespaces the file system of the overlays.
func (s *supervisor) setUp(plan Plan, layers []string) (files []int, err error) {
	s.plan = plan
	// A daemon that leaves its group still ends up as a child of this process.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, err
	}
	limitFileSize(plan.Own)
	if plan.Servers {
		if s.servers, err = newSpawner(func() error { return prepareForServers(plan) }); err != nil {
			return nil, err
		}
	}
	if plan.Level == schema.Namespaces {
		if s.mounts, err = enterNamespaces(plan, layers); err != nil {
			return nil, err
		}
		scratch, err := unix.Dup(s.mounts.scratch)
		if err != nil {
			return nil, err
		}
		files = []int{scratch}
	}
	listener, err := s.addSpawner()
	if err != nil {
		return nil, err
	}
	return append([]int{listener}, files...), nil
}

// limitFileSize keeps one endless file from filling the disk under the other jobs and the results.
func limitFileSize(own []string) {
	var disk unix.Statfs_t
	if len(own) > 0 && unix.Statfs(own[0], &disk) == nil {
		limit := max(disk.Bavail*uint64(disk.Bsize)/4, 64<<20)
		_ = unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: limit}) // It fails if the user's own is lower.
	}
}

func (s *supervisor) addSpawner() (listener int, err error) {
	next, err := newSpawner(func() (err error) {
		listener, err = confineThread(s.plan)
		return err
	})
	if err == nil {
		s.idle = append(s.idle, next)
	}
	return listener, err
}

// launch returns the listener of a new spawner, if it took one.
func (s *supervisor) launch(request message, stdio []int) (pid int, listeners []int, err error) {
	from := s.servers
	if !request.Server {
		if len(s.idle) == 0 {
			listener, err := s.addSpawner()
			if err != nil {
				return 0, nil, err
			}
			listeners = []int{listener}
		}
		from = s.idle[len(s.idle)-1]
	}
	if pid, err = from.fork(request, stdio); err != nil {
		return 0, listeners, err
	}
	if !request.Server {
		s.idle = s.idle[:len(s.idle)-1]
	}
	s.running[pid] = running{request.ID, from, memory.Limit(pid, request.Memory)}
	return pid, listeners, nil
}

func (s *supervisor) reap() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		ended, known := s.running[pid]
		if !known {
			continue
		}
		delete(s.running, pid)
		ended.stopLimits()
		_ = unix.Kill(-pid, unix.SIGKILL) // It may have been the last of its group.
		if ended.spawner != s.servers {
			s.idle = append(s.idle, ended.spawner)
		}
		_ = s.channel.send(message{ID: ended.id, Op: opSignal, Exit: status.ExitStatus()}) // cupel may be gone.
	}
}

// killAll ends each child, and then those that it leaves behind.
func (s *supervisor) killAll() {
	s.mutex.Lock()
	for group := range s.running {
		_ = unix.Kill(-group, unix.SIGKILL) // It may be gone already.
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if pid > 0 {
			continue
		}
		for _, child := range proc.All() {
			// A child keeps its id until it is reaped, so this can't meet another process.
			if proc.StatOf(child).Parent == os.Getpid() {
				_ = unix.Kill(child, unix.SIGKILL)
			}
		}
		time.Sleep(time.Millisecond)
	}
}

func listenOnLoopback() ([]int, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	file, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	copied, err := unix.Dup(int(file.Fd()))
	return []int{copied}, err
}
