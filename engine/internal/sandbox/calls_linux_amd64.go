package sandbox

import "golang.org/x/sys/unix"

const ownArchitecture = unix.AUDIT_ARCH_X86_64

var olderCalls = map[int32]call{
	unix.SYS_OPEN:    {operands: []operand{{opens, cwd, 0}}, flags: 1},
	unix.SYS_CREAT:   on(replaces, cwd, 0),
	unix.SYS_MKDIR:   on(creates, cwd, 0),
	unix.SYS_MKNOD:   on(creates, cwd, 0),
	unix.SYS_SYMLINK: on(creates, cwd, 1),
	unix.SYS_LINK:    {operands: []operand{{creates, cwd, 1}, {modifies, cwd, 0}}},
	unix.SYS_UNLINK:  on(removes, cwd, 0),
	unix.SYS_RMDIR:   on(removes, cwd, 0),
	unix.SYS_RENAME:  {operands: []operand{{removes, cwd, 0}, {replaces, cwd, 1}}},
	unix.SYS_CHMOD:   on(modifies, cwd, 0),
	unix.SYS_CHOWN:   on(modifies, cwd, 0),
	unix.SYS_UTIME:   on(touches, cwd, 0),
	unix.SYS_UTIMES:  on(touches, cwd, 0),
}
