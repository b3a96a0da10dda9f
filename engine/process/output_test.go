//go:build unix

package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOutputSaysHowAProcessFailed(t *testing.T) {
	slow := shell("sleep 600")
	slow.Timeout = time.Millisecond
	var lastLines []string
	for line := 11; line <= 40; line++ {
		lastLines = append(lastLines, fmt.Sprint(line))
	}
	for _, test := range []struct {
		spec         Spec
		stdout, want string
	}{
		{shell("echo out; echo ' no luck' >&2; exit 2"), "out\n", "exited 2: no luck"},
		{shell("echo ' out'; echo >&2; exit 3"), " out\n", "exited 3: out"},
		{shell("seq 40 >&2; exit 1"), "", "exited 1: " + strings.Join(lastLines, "\n")},
		{slow, "", "sh -c sleep 600 did not end within 1ms"},
		{Spec{}, "", "the command is empty"},
	} {
		if stdout, err := Output(t.Context(), test.spec); string(stdout) != test.stdout || !strings.HasSuffix(fmt.Sprint(err), test.want) {
			t.Errorf("%q: %q, %v", test.spec.Args, stdout, err)
		}
	}
}

type refusal struct{}

func (refusal) Write([]byte) (int, error) { return 0, errors.New("no more") }

func TestALargeOutputArrivesWholeOrIsDrained(t *testing.T) {
	spec := shell("head -c 300000 /dev/zero")
	if stdout, err := Output(t.Context(), spec); len(stdout) != 300000 || err != nil {
		t.Error(len(stdout), err)
	}
	spec.Stdout = refusal{}
	if result := mustRun(t, spec); result.ExitCode != 0 {
		t.Errorf("%+v", result)
	}
}

type slowly struct{ bytes.Buffer }

func (s *slowly) Write(chunk []byte) (int, error) {
	time.Sleep(5 * time.Millisecond)
	return s.Buffer.Write(chunk)
}

func TestATeeHasAllThatWasPrintedWhenTheRunEnds(t *testing.T) {
	var tee slowly
	spec := shell("cat; echo err >&2")
	spec.Tee, spec.Stdin = &tee, strings.NewReader("in\n")
	if result := mustRun(t, spec); result.Output != "in\nerr\n" || tee.String() != result.Output {
		t.Errorf("%q and %q", result.Output, tee.String())
	}
}

func TestAWindowKeepsBothEndsInBoundedMemory(t *testing.T) {
	var text []byte
	for line := 0; len(text) < 400<<10; line++ {
		text = fmt.Appendln(text, line)
	}
	for _, size := range []int{64 << 10, 64<<10 + 1, len(text)} {
		var kept Window
		for chunk := range slices.Chunk(text[:size], 1000) {
			if n, _ := kept.Write(chunk); n != len(chunk) || len(kept.tail) > 96<<10 {
				t.Fatalf("it took %d bytes, and holds %d", n, len(kept.tail))
			}
		}
		want := string(text[:size])
		if size > 64<<10 {
			want = fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:16<<10], size-64<<10, text[size-48<<10:size])
		}
		if kept.String() != want {
			t.Errorf("%d bytes are shown wrongly", size)
		}
	}
	if got := Tail("a\nb\nc\r\n", 2); got != "b\nc" {
		t.Errorf("the tail is %q", got)
	}
}

func TestAProgramWithASlashIsFoundFromTheSpecsFolder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"greet": "#!/bin/sh\necho hello\n", "garbage": "no program"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, spec := range []Spec{{Args: []string{"./greet"}, Dir: dir}, {Args: []string{"greet"}, Dir: dir, Env: []string{"PATH=."}}} {
		if output, err := Output(t.Context(), spec); string(output) != "hello\n" {
			t.Error(spec, err)
		}
	}
	if _, err := Run(t.Context(), Spec{Args: []string{"./garbage"}, Dir: dir}); !strings.HasPrefix(fmt.Sprint(err), "can't start ./garbage: ") {
		t.Error(err)
	}
}

func TestAProgramThatIsStillOpenForWritingIsWaitedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fresh")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o755)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(file, "#!/bin/sh\nexit 5\n")
	time.AfterFunc(5*time.Millisecond, func() { file.Close() })
	if result := mustRun(t, Spec{Args: []string{path}}); result.ExitCode != 5 {
		t.Errorf("%+v", result)
	}
}

func TestAnEnvironmentIsTheSpecsWithItsFolderOrElseCupels(t *testing.T) {
	t.Setenv("INHERITED", "yes")
	env, err := exec.LookPath("env")
	if err != nil {
		t.Fatal(err)
	}
	dir, given := t.TempDir(), []string{"A=1", "PWD=elsewhere", "B=2"}
	for _, test := range []struct {
		spec Spec
		want string
	}{
		{Spec{Env: Without(given, "A")}, "PWD=elsewhere\nB=2\n"},
		{Spec{Env: given[:2], Dir: dir}, "A=1\nPWD=" + dir + "\n"},
		{Spec{Dir: dir}, "INHERITED=yes\n"},
	} {
		test.spec.Args = []string{env}
		if output, err := Output(t.Context(), test.spec); !strings.Contains(string(output), test.want) {
			t.Errorf("%q, %v", output, err)
		}
	}
	if !slices.Equal(given, []string{"A=1", "PWD=elsewhere", "B=2"}) {
		t.Errorf("the caller's list became %q", given)
	}
}

func TestStopEndsAConversationAndMayBeRepeated(t *testing.T) {
	running, err := Start(t.Context(), shell(`echo log >&2; read word; echo "$word!"; sleep 600`))
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(running.Stdin, "hi")
	answer := make([]byte, 4)
	if _, err := io.ReadFull(running.Stdout, answer); string(answer) != "hi!\n" {
		t.Errorf("%q, %v", answer, err)
	}
	if result := running.Stop(); result.ExitCode != -1 || result.Output != "log\n" || result != running.Stop() {
		t.Errorf("%+v", result)
	}
	if _, err := running.Stdout.Read(answer); !errors.Is(err, os.ErrClosed) {
		t.Error(err)
	}
}
