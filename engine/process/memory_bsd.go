//go:build unix && !linux

package process

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// limitMemory watches the group, since macOS does not enforce a limit on mapped memory.
func limitMemory(group int, bytes uint64) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for bytes != Unlimited {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
			table, _ := exec.CommandContext(ctx, "/bin/ps", "-axo", "pid=,pgid=,rss=").Output()
			for row := range strings.Lines(string(table)) {
				var pid, pgid int
				var kibibytes uint64
				if _, err := fmt.Sscan(row, &pid, &pgid, &kibibytes); err == nil && pgid == group && kibibytes<<10 > bytes {
					_ = syscall.Kill(pid, syscall.SIGKILL) // It may be gone already.
				}
			}
		}
	}()
	return stop
}
