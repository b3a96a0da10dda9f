//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"

	"github.com/cupel/cupel/engine/internal/memory"
)

// A group is a process and all that it starts.
type group struct {
	id         int
	stopLimits func()
}

func startGroup(cmd *exec.Cmd, command Command) (*group, error) {
	// In a session of its own a test can't read the user's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if user := command.User; user != nil {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: user.UID, Gid: user.GID}
	}
	guardian := guardian()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	id := cmd.Process.Pid
	fmt.Fprintln(guardian, "add", id)
	return &group{id, memory.Limit(id, command.Memory)}, nil
}

func (g *group) Interrupt() { _ = syscall.Kill(-g.id, syscall.SIGINT) }

func (g *group) Kill() {
	g.stopLimits()
	_ = syscall.Kill(-g.id, syscall.SIGKILL) // The group may be gone already.
	fmt.Fprintln(guardian(), "remove", g.id)
}

// guardianScript ends the groups that are still listed when its input closes, and then,
// where there is a /proc, whatever left its group but kept the Tag.
const guardianScript = `live=
while read -r verb id; do
	if [ "$verb" = add ]; then live="$live $id"; continue; fi
	rest=
	for other in $live; do [ "$other" = "$id" ] || rest="$rest $other"; done
	live=$rest
done
for id in $live; do kill -s KILL -- "-$id"; done
for _ in 1 2 3 4 5; do
	strays=$(grep -lF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3)
	[ -n "$strays" ] || break
	kill -s KILL $strays
done`

// guardian outlives a cupel that is killed, just long enough to end its tests.
var guardian = sync.OnceValue(func() io.Writer {
	cmd := exec.Command("/bin/sh", "-c", guardianScript, "guardian", Tag())
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard
	}
	return input
})

func sameName(a, b string) bool { return a == b }
