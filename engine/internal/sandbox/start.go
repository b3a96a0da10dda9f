//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/schema"
)

// supervisorName, as its only argument, makes any program that has this package a supervisor.
const supervisorName = "cupel-supervisor"

func startSupervisor(plan Plan) (*exec.Cmd, *channel, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	theirs := os.NewFile(uintptr(pair[1]), "channel")
	defer theirs.Close()
	channel, err := newChannel(os.NewFile(uintptr(pair[0]), "channel"))
	if err != nil {
		return nil, nil, err
	}
	supervisor := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{supervisorName}, Dir: "/", Env: []string{"GOMAXPROCS=1"},
		ExtraFiles: []*os.File{theirs}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if plan.Level == schema.Namespaces {
		addNamespaces(supervisor.SysProcAttr, plan.OwnNetwork)
	}
	if err := supervisor.Start(); err != nil {
		channel.socket.Close()
		return nil, nil, fmt.Errorf("can't start a process in it: %w", err)
	}
	return supervisor, channel, nil
}

// addNamespaces keeps the user's ids, so that tests see the owners and rights that they always do.
func addNamespaces(attributes *syscall.SysProcAttr, ownNetwork bool) {
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if ownNetwork {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	if os.Geteuid() == 0 {
		groups, _ := os.ReadFile("/proc/self/setgroups")
		attributes.UidMappings, attributes.GidMappings = allIDs("/proc/self/uid_map"), allIDs("/proc/self/gid_map")
		attributes.GidMappingsEnableSetgroups = strings.HasPrefix(string(groups), "allow")
		return
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	// Only root keeps its capabilities over an exec. Overlays work with those of whoever mounted them.
	attributes.AmbientCaps = []uintptr{
		unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP, unix.CAP_DAC_OVERRIDE, unix.CAP_DAC_READ_SEARCH, unix.CAP_FOWNER, unix.CAP_CHOWN,
	}
}

// allIDs maps each id that this process's namespace has to itself.
func allIDs(table string) (ranges []syscall.SysProcIDMap) {
	text, _ := os.ReadFile(table) // Without any, the start fails and says so.
	for line := range strings.Lines(string(text)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}
