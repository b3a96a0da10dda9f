package process

import (
	"net"
	"os"
	"os/exec"
	"time"
)

// A Launcher starts processes: here, or in a sandbox.
type Launcher interface {
	Launch(Command) (Child, error)
	// Listen opens a free TCP port on the loopback interface that its processes see.
	Listen() (net.Listener, error)
}

// A Watcher is a Launcher that can tell early that its processes will not end within a time limit.
type Watcher interface {
	// Watch calls stuck if so, until stop is called.
	Watch(limit time.Duration, stuck func()) (stop func())
}

// A Command is a process, ready to start.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
	Memory    uint64
	// User, if it is set, is whom the process runs as.
	User *User
	// Stdio is its standard input, output and error.
	Stdio [3]*os.File
}

// A User is an account of a Unix system.
type User struct{ UID, GID uint32 }

// A Child is a process, with all that it starts.
type Child interface {
	// Wait returns the exit code of the process itself, or -1 after a signal.
	Wait() int
	// Interrupt asks them to end, where the system has a way to. Kill ends them.
	Interrupt()
	Kill()
}

// Direct is the Launcher without a sandbox.
var Direct Launcher = direct{}

type direct struct{}

func (direct) Listen() (net.Listener, error) { return net.Listen("tcp4", "127.0.0.1:0") }

func (direct) Launch(command Command) (Child, error) {
	cmd := &exec.Cmd{
		Path: command.Path, Args: command.Args, Env: command.Env, Dir: command.Dir,
		Stdin: command.Stdio[0], Stdout: command.Stdio[1], Stderr: command.Stdio[2],
	}
	group, err := startGroup(cmd, command)
	return child{group, cmd}, err
}

type child struct {
	*group
	cmd *exec.Cmd
}

func (c child) Wait() int {
	_ = c.cmd.Wait() // The exit code says it all.
	return c.cmd.ProcessState.ExitCode()
}
