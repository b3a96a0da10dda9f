//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"syscall"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/schema"
)

// A spawner is a thread that forks, and whose children inherit what it was restricted to.
// Processes that run at one time come from different spawners, so they can't signal each other.
type spawner struct{ work chan func() }

func newSpawner(restrict func() error) (*spawner, error) {
	s, ready := &spawner{make(chan func())}, make(chan error)
	go func() {
		// It is never unlocked, so no other goroutine gets this thread.
		runtime.LockOSThread()
		ready <- restrict()
		for work := range s.work {
			work()
		}
	}()
	return s, <-ready
}

func (s *spawner) fork(request message, stdio []int) (pid int, err error) {
	attributes := &syscall.ProcAttr{
		Dir: request.Dir, Env: request.Env, Files: []uintptr{uintptr(stdio[0]), uintptr(stdio[1]), uintptr(stdio[2])},
		Sys: &syscall.SysProcAttr{Setsid: true},
	}
	if user := request.User; user != nil {
		attributes.Sys.Credential = &syscall.Credential{Uid: user.UID, Gid: user.GID}
	}
	done := make(chan struct{})
	s.work <- func() {
		pid, err = syscall.ForkExec(request.Path, request.Args, attributes)
		close(done)
	}
	<-done
	return pid, err
}

// confineThread restricts the calling thread for good, and returns the listener of its seccomp filter.
func confineThread(plan Plan) (listener int, err error) {
	if plan.Level == schema.Namespaces {
		err = dropCapabilities()
	}
	if err := errors.Join(err, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), applyLandlock(plan)); err != nil {
		return 0, err
	}
	if listener, err = installFilter(plan); err != nil {
		return 0, fmt.Errorf("seccomp: %w", err)
	}
	return listener, nil
}

// dropCapabilities keeps the thread's children, root's too, from undoing the mounts.
func dropCapabilities() error {
	return errors.Join(
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
		unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_SYS_ADMIN, 0, 0, 0))
}

// The versions of Landlock that allow a move between folders, and that know of truncation and signals.
const (
	withRefer    = 2
	withTruncate = 3
	withSignals  = 6
)

const (
	fileWrites = landlock.AccessFSWriteFile | landlock.AccessFSTruncate
	allWrites  = fileWrites | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile | landlock.AccessFSRefer |
		landlock.AccessFSMakeChar | landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSock |
		landlock.AccessFSMakeFifo | landlock.AccessFSMakeBlock | landlock.AccessFSMakeSym
)

// devices are what any program expects to write to. Semaphores live in /dev/shm.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}

// applyLandlock confines signals where the kernel can, and files where no overlay does.
func applyLandlock(plan Plan) error {
	version, err := landlock.LandlockGetABIVersion()
	var handled landlock.RulesetAttr
	switch {
	case plan.Level != schema.Landlock || plan.Learn:
	case err != nil:
		return fmt.Errorf("the kernel does not offer it: %w", err)
	case version < withRefer:
		return errors.New("it needs Linux 5.19")
	case version < withTruncate:
		handled.HandledAccessFS = allWrites &^ landlock.AccessFSTruncate
	default:
		handled.HandledAccessFS = allWrites
	}
	if err == nil && version >= withSignals {
		handled.Scoped = landlock.ScopeSignal
	}
	if handled == (landlock.RulesetAttr{}) {
		return nil
	}
	rules, err := landlock.LandlockCreateRuleset(&handled, 0)
	if err != nil {
		return err
	}
	defer unix.Close(rules)
	if handled.HandledAccessFS != 0 {
		for _, path := range slices.Concat(devices, plan.Own, plan.Writable, plan.Caches) {
			err = errors.Join(err, allow(rules, path, handled.HandledAccessFS))
		}
	}
	return errors.Join(err, landlock.LandlockRestrictSelf(rules, 0))
}

func allow(rules int, path string, rights uint64) error {
	file, err := openPath(path)
	if err != nil {
		return nil // What is not there needs no rule.
	}
	defer unix.Close(file)
	var status unix.Stat_t
	if unix.Fstat(file, &status) == nil && status.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileWrites
	}
	return landlock.LandlockAddPathBeneathRule(rules, &landlock.PathBeneathAttr{AllowedAccess: rights, ParentFd: file}, 0)
}

func openPath(path string) (int, error) { return unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0) }
