//go:build unix && !linux

package memory

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Limit watches the group, since macOS does not enforce a limit on mapped memory.
func Limit(group int, limit uint64) (stop func()) {
	return every(time.Second, func() {
		table, _ := exec.Command("/bin/ps", "-axo", "pid=,pgid=,rss=").Output()
		for row := range strings.Lines(string(table)) {
			var pid, pgid int
			var kibibytes uint64
			if _, err := fmt.Sscan(row, &pid, &pgid, &kibibytes); err == nil && pgid == group && kibibytes<<10 > limit {
				_ = syscall.Kill(pid, syscall.SIGKILL) // It may be gone already.
			}
		}
	})
}
