//go:build unix

package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

func shell(script string) Spec { return Spec{Args: []string{"sh", "-c", script}} }

func mustRun(t *testing.T, spec Spec) Result {
	t.Helper()
	result, err := Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// waitForEnd fails unless the process whose id is in the text goes away.
func waitForEnd(t *testing.T, text string) {
	t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		t.Fatal(err)
	}
	for range 600 {
		state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		if errors.Is(err, exec.ErrNotFound) {
			t.Fatal(err)
		}
		if err != nil || strings.HasPrefix(strings.TrimSpace(string(state)), "Z") {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("process %d is still running", pid)
}

func TestRunGivesCodeAndBothStreams(t *testing.T) {
	result := mustRun(t, shell("echo out; echo err >&2; exit 7"))
	if result.ExitCode != 7 || result.Output != "out\nerr\n" || result.TimedOut {
		t.Fatalf("%+v", result)
	}
}

func TestATestThatWaitsForInputGetsNone(t *testing.T) {
	if result := mustRun(t, shell("read line")); result.ExitCode != 1 {
		t.Fatalf("%+v", result)
	}
}

func TestBackgroundChildrenEndWithTheProcess(t *testing.T) {
	waitForEnd(t, mustRun(t, shell("sleep 600 & echo $!")).Output)
}

func TestTimeoutEndsTheProcess(t *testing.T) {
	spec := shell("sleep 600")
	spec.Timeout = 50 * time.Millisecond
	if result := mustRun(t, spec); !result.TimedOut || result.ExitCode != -1 {
		t.Fatalf("%+v", result)
	}
}

func TestTheEndOfTheContextIsAnError(t *testing.T) {
	stop := errors.New("stop")
	ctx, cancel := context.WithCancelCause(t.Context())
	time.AfterFunc(20*time.Millisecond, func() { cancel(stop) })
	if _, err := Run(ctx, shell("sleep 600")); !errors.Is(err, stop) {
		t.Fatal(err)
	}
	if _, err := Start(ctx, shell("sleep 600")); !errors.Is(err, stop) {
		t.Fatal("a process started after the end:", err)
	}
}

func TestAFloodKeepsItsStartAndEnd(t *testing.T) {
	output := mustRun(t, shell("echo first; head -c 5000000 /dev/zero; echo last")).Output
	dropped := fmt.Sprintf("[%d bytes left out]", 5000011-headSize-tailSize)
	if len(output) > headSize+tailSize+100 || !strings.HasPrefix(output, "first\n") || !strings.HasSuffix(output, "last\n") || !strings.Contains(output, dropped) {
		t.Fatalf("%d bytes", len(output))
	}
}

func TestMemoryIsCapped(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere the cap is polled, and the test would have to hold the memory")
	}
	// The first line waits until the cap is in place.
	spec := shell("read line; exec dd if=/dev/zero of=/dev/null bs=200M count=1")
	for memory, succeeds := range map[uint64]bool{64 << 20: false, 512 << 20: true} {
		spec.Memory = memory
		running, err := Start(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(running.Stdin)
		<-running.ended
		if result := running.Stop(); (result.ExitCode == 0) != succeeds {
			t.Errorf("with %d bytes: %+v", memory, result)
		}
	}
}

func TestProgramsAreFoundOnTheSpecsOwnPath(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "greet"), []byte("#!/bin/sh\necho \"$WORD\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	output, err := Output(t.Context(), Spec{Args: []string{"greet"}, Env: []string{"PATH=/none", "WORD=a", "PATH=" + dir, "WORD=b"}})
	if string(output) != "b\n" || err != nil {
		t.Fatal(string(output), err)
	}
	if _, err := Run(t.Context(), Spec{Args: []string{"greet"}}); !errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
}

func TestKillingCupelEndsItsProcesses(t *testing.T) {
	if os.Getenv("PLAY_CUPEL") != "" {
		running, err := Start(t.Context(), shell("sleep 600 & echo $!; wait"))
		if err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(running.Stdout).ReadString('\n')
		fmt.Print(line)
		<-running.ended
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^TestKillingCupelEndsItsProcesses$")
	parent.Env = append(os.Environ(), "PLAY_CUPEL=1")
	stdout, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	grandchild, err := bufio.NewReader(stdout).ReadString('\n')
	if err := errors.Join(err, parent.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // It was killed.
	waitForEnd(t, grandchild)
}
