//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/schema"
)

// enterNamespaces furnishes those that the supervisor was started in.
func enterNamespaces(plan Plan, layers []string) (*mounts, error) {
	mounts, err := newMounts(plan, layers)
	if err != nil {
		return nil, err
	}
	scatterProcessIDs()
	if plan.OwnNetwork {
		if err := raiseLoopback(); err != nil {
			return nil, fmt.Errorf("can't start a loopback interface: %w", err)
		}
	}
	return mounts, nil
}

// scatterProcessIDs keeps the boxes from all counting from 2, since tests make unique names from their ids.
func scatterProcessIDs() {
	text, _ := os.ReadFile("/proc/sys/kernel/pid_max")
	if most, _ := strconv.Atoi(strings.TrimSpace(string(text))); most > 4 {
		_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(strconv.Itoa(most/2+rand.IntN(most/4))), 0) // Not every kernel has it.
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// prepareForServers gives the calling thread mounts of its own, before there are overlays. What a
// server leaves in shared memory then ends with the box.
func prepareForServers(plan Plan) error {
	if plan.Level != schema.Namespaces {
		return nil
	}
	if err := unix.Unshare(unix.CLONE_FS | unix.CLONE_NEWNS); err != nil {
		return err
	}
	return errors.Join(makePrivate(), mountProc(), unix.Mount("tmpfs", "/dev/shm", "tmpfs", 0, ""), dropCapabilities())
}

func makePrivate() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") }

func mountProc() error {
	return unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
}
