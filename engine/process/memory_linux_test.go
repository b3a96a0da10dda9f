package process

import (
	"bufio"
	"fmt"
	"testing"
)

func TestAGroupsMemoryIsThatOfAllItsProcesses(t *testing.T) {
	// dd fills its buffer, and then waits for a reader that never reads.
	running, err := Start(t.Context(), shell("for i in 1 2; do dd if=/dev/zero bs=30M count=1 | { head -c 1 >/dev/null; echo $$; sleep 600; } & done; wait"))
	if err != nil {
		t.Fatal(err)
	}
	defer running.Stop()
	var group int
	if _, err := fmt.Fscan(bufio.NewReader(running.Stdout), &group, &group); err != nil {
		t.Fatal(err)
	}
	if bytes := resident(group); bytes < 60<<20 || bytes > 200<<20 {
		t.Errorf("%d bytes", bytes)
	}
}
