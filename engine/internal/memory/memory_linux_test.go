package memory

import (
	"bufio"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"testing"
)

func TestAGroupsMemoryIsThatOfAllItsProcesses(t *testing.T) {
	// dd fills its buffer, and then waits for a reader that never reads.
	shell := exec.Command("sh", "-c", "for i in 1 2; do dd if=/dev/zero bs=30M count=1 | { head -c 1 >/dev/null; echo $$; sleep 600; } & done; wait")
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := shell.StdoutPipe()
	if err := errors.Join(err, shell.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL), shell.Wait() })
	var group int
	if _, err := fmt.Fscan(bufio.NewReader(output), &group, &group); err != nil {
		t.Fatal(err)
	}
	if bytes := resident(group); bytes < 60<<20 || bytes > 200<<20 {
		t.Errorf("%d bytes", bytes)
	}
}
