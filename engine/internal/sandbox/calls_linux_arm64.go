package sandbox

import "golang.org/x/sys/unix"

const ownArchitecture = unix.AUDIT_ARCH_AARCH64

var olderCalls map[int32]call
