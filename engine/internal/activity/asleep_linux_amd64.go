package activity

import (
	"time"

	"golang.org/x/sys/unix"
)

var olderWaits = map[uint64]timeout{
	unix.SYS_EPOLL_WAIT: milliseconds(3),
	unix.SYS_POLL:       milliseconds(2),
	unix.SYS_SELECT:     pointedTo(4, time.Microsecond),
	unix.SYS_PAUSE:      untimed,
}
