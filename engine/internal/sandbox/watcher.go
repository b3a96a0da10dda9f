//go:build linux && (amd64 || arm64)

package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/samber/lo"
	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/engine/internal/proc"
	"github.com/cupel/cupel/schema"
)

// maxRefusals bounds what is kept of a process that tries without end.
const maxRefusals = 200

// A watcher answers the seccomp notifications of one box. It runs in cupel, which sees the host as it is.
type watcher struct {
	plan       Plan
	layers     []string
	supervisor int
	// exposed says that a process has reached a socket of the host.
	exposed atomic.Bool

	mutex    sync.Mutex
	refusals []Refusal
	sharing  bool
	// added has what the box's processes have made in the caches since the last reset.
	added map[string]bool
}

// A notification is the kernel's seccomp_notif, and a response its seccomp_notif_resp.
type notification struct {
	id                 uint64
	thread, flags      uint32
	call               int32
	architecture       uint32
	instructionPointer uint64
	args               [6]uint64
}

type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

func newWatcher(plan Plan, layers []string, supervisor int) *watcher {
	return &watcher{plan: plan, layers: layers, supervisor: supervisor, added: map[string]bool{}}
}

// check fails where a process may not read its descendants' memory, and so their calls' arguments.
func (w *watcher) check() error {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", w.supervisor))
	if err != nil {
		return fmt.Errorf("can't follow what its processes ask for (see kernel.yama.ptrace_scope): %w", err)
	}
	return memory.Close()
}

// listen serves a listener until the last process with its filter has ended.
func (w *watcher) listen(listener int) {
	// From Linux 6.6, caller and watcher then take turns on one core.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	go func() {
		defer unix.Close(listener)
		for {
			waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
			if _, err := unix.Poll(waiting, -1); err == nil && waiting[0].Revents&unix.POLLIN == 0 {
				return
			} else if err == nil {
				w.answer(listener)
			}
		}
	}()
}

func (w *watcher) answer(listener int) {
	var asked notification
	// Both calls fail if the caller has died meanwhile.
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&asked))); errno != 0 {
		return
	}
	reply := response{id: asked.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	if !w.allows(&asked) {
		reply = response{id: asked.id, errno: -int32(unix.EACCES)}
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply)))
}

func (w *watcher) allows(asked *notification) bool {
	switch asked.call {
	case unix.SYS_KILL:
		return w.allowsSignal(int(int32(asked.args[0])), asked.args[1])
	case unix.SYS_CONNECT:
		w.noteConnection(asked, asked.read(asked.args[1], asked.args[2]))
		return true
	case unix.SYS_SENDTO:
		w.noteConnection(asked, asked.read(asked.args[4], asked.args[5]))
		return true
	case unix.SYS_BIND:
		path, _ := unixAddress(asked.read(asked.args[1], asked.args[2]))
		return path == "" || path[0] == '@' || w.allowsWrite(asked.resolve(unix.AT_FDCWD, path, false), creates)
	}
	return w.allowsCall(asked, fileCalls[asked.call])
}

// allowsSignal takes a negative target for a group, and -1 for every process.
func (w *watcher) allowsSignal(target int, signal uint64) bool {
	pid := max(target, -target)
	// Signal 0 only asks whether a process lives, as each JVM does of all others when it starts.
	if signal == 0 || target == 0 || target != -1 && !w.isOutside(pid) {
		return true
	}
	w.note(Refusal{Signal, lo.Ternary(target == -1, "every process", fmt.Sprint("process ", pid))})
	// A namespace would let it through to the box's other processes, and so would a kernel before 6.12.
	return false
}

func (w *watcher) isOutside(pid int) bool {
	if w.plan.Level == schema.Namespaces {
		_, inside := os.Stat(fmt.Sprintf("/proc/%d/root/proc/%d", w.supervisor, pid))
		return pid == 1 || inside != nil && proc.StatOf(pid).Parent != 0
	}
	parent := proc.StatOf(pid).Parent
	if parent == 0 {
		return pid == 1
	}
	for parent > 1 && parent != w.supervisor {
		parent = proc.StatOf(parent).Parent
	}
	// With no parent, one of them has just ended.
	return parent == 1
}

// read returns what the caller has at an address, or less where its memory ends.
func (n *notification) read(address, size uint64) []byte {
	buffer := make([]byte, min(size, unix.PathMax))
	if len(buffer) == 0 {
		return nil
	}
	local := unix.Iovec{Base: &buffer[0]}
	local.SetLen(len(buffer))
	got, _ := unix.ProcessVMReadv(int(n.thread), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buffer)}}, 0)
	return buffer[:max(got, 0)]
}

func (n *notification) text(address uint64) string {
	text, _, _ := bytes.Cut(n.read(address, unix.PathMax), []byte{0})
	return string(text)
}

func (w *watcher) note(refusal Refusal) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.refusals) < maxRefusals && !slices.Contains(w.refusals, refusal) {
		w.refusals = append(w.refusals, refusal)
	}
}

func (w *watcher) take() (refusals []Refusal) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	refusals, w.refusals = w.refusals, nil
	return refusals
}
