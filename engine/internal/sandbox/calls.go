//go:build linux && (amd64 || arm64)

package sandbox

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/samber/lo"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/cupel/cupel/schema"
)

// An effect is what a system call does to a path.
type effect int

const (
	opens effect = iota
	creates
	removes
	replaces
	modifies
	touches
)

// cwd stands for the argument with the folder, in a call that has none.
const cwd = -1

// An operand is a path among a call's arguments, which count from 0.
type operand struct {
	effect       effect
	folder, path int
}

// A call is a system call that can change files.
type call struct {
	operands []operand
	// flags is the argument with the flags of an open. It is 0 where the call always writes.
	flags int
}

func on(effect effect, folder, path int) call {
	return call{operands: []operand{{effect, folder, path}}}
}

var renameAt = call{operands: []operand{{removes, 0, 1}, {replaces, 2, 3}}}

var fileCalls = lo.Assign(olderCalls, map[int32]call{
	unix.SYS_OPENAT:      {operands: []operand{{opens, 0, 1}}, flags: 2},
	unix.SYS_OPENAT2:     on(opens, 0, 1),
	unix.SYS_MKDIRAT:     on(creates, 0, 1),
	unix.SYS_MKNODAT:     on(creates, 0, 1),
	unix.SYS_SYMLINKAT:   on(creates, 1, 2),
	unix.SYS_LINKAT:      {operands: []operand{{creates, 2, 3}, {modifies, 0, 1}}},
	unix.SYS_UNLINKAT:    on(removes, 0, 1),
	unix.SYS_RENAMEAT:    renameAt,
	unix.SYS_RENAMEAT2:   renameAt,
	unix.SYS_TRUNCATE:    on(modifies, cwd, 0),
	unix.SYS_FCHMODAT:    on(modifies, 0, 1),
	unix.SYS_FCHMODAT2:   on(modifies, 0, 1),
	unix.SYS_FCHOWNAT:    on(modifies, 0, 1),
	unix.SYS_SETXATTR:    on(modifies, cwd, 0),
	unix.SYS_REMOVEXATTR: on(modifies, cwd, 0),
	unix.SYS_UTIMENSAT:   on(touches, 0, 1),
})

const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// installFilter has the calling thread's children ask the watcher before each call that the plan could refuse.
func installFilter(plan Plan) (listener int, err error) {
	notify, pass := bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	// These are offsets into the kernel's seccomp_data.
	number, architecture := bpf.LoadAbsolute{Off: 0, Size: 4}, bpf.LoadAbsolute{Off: 4, Size: 4}
	argument := func(index int) bpf.Instruction { return bpf.LoadAbsolute{Off: uint32(16 + 8*index), Size: 4} }
	program := []bpf.Instruction{architecture, bpf.JumpIf{Cond: bpf.JumpEqual, Val: ownArchitecture, SkipTrue: 1}, pass, number}
	trap := func(call int32, decision ...bpf.Instruction) {
		program = append(append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(call), SkipFalse: uint8(len(decision))}), decision...)
	}
	ifAny := func(index int, bits uint32) []bpf.Instruction {
		return []bpf.Instruction{argument(index), bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: bits, SkipFalse: 1}, notify, pass}
	}

	if plan.Level == schema.Namespaces {
		// A namespace has no group of the host, and workers end a group for each trial.
		trap(unix.SYS_KILL, argument(0), bpf.JumpIf{Cond: bpf.JumpEqual, Val: ^uint32(0), SkipTrue: 1},
			bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: 1 << 31, SkipTrue: 1}, notify, pass)
		trap(unix.SYS_CONNECT, notify)
		// Only with an address.
		trap(unix.SYS_SENDTO, ifAny(5, ^uint32(0))...)
	} else {
		trap(unix.SYS_KILL, notify)
		trap(unix.SYS_BIND, notify)
		for _, number := range slices.Sorted(maps.Keys(fileCalls)) {
			if flags := fileCalls[number].flags; flags > 0 {
				trap(number, ifAny(flags, writingFlags)...)
			} else {
				trap(number, notify)
			}
		}
	}
	assembled, err := bpf.Assemble(append(program, pass))
	if err != nil {
		return 0, err
	}
	filter := unix.SockFprog{Len: uint16(len(assembled)), Filter: (*unix.SockFilter)(unsafe.Pointer(&assembled[0]))}
	// With the last flag, which needs Linux 5.19, a signal does not interrupt a call that waits for the watcher.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	file, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&filter)))
	if errno == unix.EINVAL {
		file, _, errno = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags&^unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, uintptr(unsafe.Pointer(&filter)))
	}
	if errno != 0 {
		return 0, errno
	}
	return int(file), nil
}
