//go:build linux && (amd64 || arm64)

package activity

import (
	"bufio"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// start runs Python under a shell, whose id it returns once the code is about to run.
func start(t *testing.T, code string) int {
	command := exec.Command("sh", "-c", `python3 -c "$0"; true`, "import os, select, signal, socket, threading, time\nprint(flush=True)\n"+code)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
	_, _ = bufio.NewReader(output).ReadString('\n')
	return command.Process.Pid
}

func eventually(holds func() bool) bool {
	for range 1000 {
		if holds() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func TestOnlyWaitsThatNothingWillEndInTimeAreAsleep(t *testing.T) {
	t.Parallel()
	for code, want := range map[string][2]bool{
		"threading.Event().wait()":                              {true, true},
		"threading.Event().wait(900)":                           {true, true},
		"threading.Event().wait(100)":                           {},
		"time.sleep(900)":                                       {true, true},
		"time.sleep(100)":                                       {},
		"os.read(os.pipe()[0], 1)":                              {true, true},
		"select.select([], [], [], 100)":                        {},
		"os.fork() and os.wait(); time.sleep(100)":              {},
		"s = socket.socketpair(); select.select(s, [], [])":     {true, false},
		"signal.signal(signal.SIGALRM, print); time.sleep(900)": {},
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			shell := start(t, code)
			eventually(func() bool { return Of(shell).Runnable == 0 && (!want[0] || Asleep(shell, 5*time.Minute, true)) })
			if got := [2]bool{Asleep(shell, 5*time.Minute, true), Asleep(shell, 5*time.Minute, false)}; got != want {
				t.Errorf("asleep when sealed and when not: %v", got)
			}
		})
	}
}

func TestAChildThatSpinsIsRunnableAndCountsItsTime(t *testing.T) {
	t.Parallel()
	shell := start(t, "while True: pass")
	first := Of(shell)
	if first.Runnable != 1 || first.Resident == 0 || Asleep(shell, time.Second, true) || !eventually(func() bool { return Of(shell).CPU > first.CPU }) {
		t.Errorf("first %+v, then %+v", first, Of(shell))
	}
}
