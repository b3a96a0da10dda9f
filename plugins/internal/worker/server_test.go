package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// TestMain lets this binary be a server, for the mishaps that no real helper has on demand.
func TestMain(m *testing.M) {
	if file := os.Getenv("WORKER_REQUEST"); file != "" {
		serve(file)
		return
	}
	os.Exit(m.Run())
}

// serve does for each line what the request's file says, which is mostly to print its text.
func serve(file string) {
	var in io.Reader = os.Stdin
	var out io.Writer = os.Stdout
	if address := os.Getenv("CUPEL_CHANNEL"); address != "" {
		port, _, _ := strings.Cut(address, ":")
		conn, err := net.Dial("tcp4", "127.0.0.1:"+port)
		if err != nil {
			panic(err)
		}
		in, out = conn, conn
		fmt.Fprintln(out, address)
	}
	for lines := bufio.NewScanner(in); lines.Scan(); {
		switch text, _ := os.ReadFile(file); string(text) {
		case "die":
			fmt.Fprint(os.Stderr, "last words")
			os.Exit(3)
		case "hang":
			time.Sleep(time.Hour)
		default:
			_, _ = out.Write(text)
		}
	}
}

func answer(fields string) string { return "\x00cupel {" + fields + "}\n" }

// A rig is a pool of such servers.
type rig struct {
	Pool
	t         *testing.T
	file      string
	transport Transport
	greeting  string
	starts    int
}

func newRig(t *testing.T, transport Transport) *rig {
	r := &rig{t: t, file: filepath.Join(t.TempDir(), "request"), transport: transport, greeting: answer(`"files": ["a"]`)}
	t.Cleanup(r.Close)
	return r
}

// latest has servers at every point but Configured.
func (r *rig) latest(name string, point StartPoint) *Server {
	server, err := r.Latest(r.t.Context(), name, point, func(point StartPoint) (*Server, error) {
		if point == Configured {
			return nil, nil
		}
		r.starts++
		testcheck.Must(r.t, Overwrite(r.file, []byte(r.greeting)))
		spec := process.Spec{Args: os.Args[:1], Env: append(os.Environ(), "WORKER_REQUEST="+r.file), Memory: process.Unlimited}
		return Start(r.t.Context(), "toy", spec, r.transport)
	})
	testcheck.Must(r.t, err)
	return server
}

func (r *rig) run(ctx context.Context, request string, limit time.Duration) (process.Result, bool, error) {
	server := r.latest("", Loaded)
	testcheck.Must(r.t, Overwrite(r.file, []byte(request)))
	return server.Run(ctx, limit)
}

func eachTransport(t *testing.T, test func(*testing.T, *rig)) {
	for name, transport := range map[string]Transport{"pipes": Pipes, "socket": Socket} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, transport))
		})
	}
}

func TestTheTrialAfterAMishapGetsAServerThatWorks(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 40_000)
	eachTransport(t, func(t *testing.T, r *rig) {
		testcheck.Equal(t, r.latest("", Loaded).Files, []string{"a"})
		for _, c := range []struct {
			why, request      string
			want              process.Result
			answered, restart bool
		}{
			{"output", "a\x00b" + long + answer(`"exit": 1`), process.Result{ExitCode: 1, Output: "a\x00b" + long}, true, false},
			{"its own timeout", answer(`"timedOut": true`), process.Result{TimedOut: true}, true, false},
			{"spent", answer(`"spent": true`), process.Result{}, true, true},
			{"death", "die", process.Result{ExitCode: 3, Output: "last words"}, false, true},
			{"nonsense", answer("?"), process.Result{ExitCode: -1}, false, true},
			{"a hang", "hang", process.Result{ExitCode: -1, TimedOut: true}, false, true},
		} {
			limit, starts := time.Minute, r.starts
			if c.request == "hang" {
				limit = time.Millisecond
			}
			got, answered, err := r.run(t.Context(), c.request, limit)
			testcheck.Must(t, err)
			got.Duration = 0
			if got != c.want || answered != c.answered {
				t.Errorf("%s gives %.80v, answered %t", c.why, got, answered)
			}
			_, answered, err = r.run(t.Context(), answer(""), time.Minute)
			if err != nil || !answered || (r.starts > starts) != c.restart {
				t.Errorf("after %s: answered %t with %d more starts: %v", c.why, answered, r.starts-starts, err)
			}
		}
	})
}

func TestAServerThatKeepsTimeMayAnswerAfterTheLimit(t *testing.T) {
	t.Parallel()
	r := newRig(t, Pipes)
	r.greeting = answer(`"keepsTime": true`)
	if _, answered, err := r.run(t.Context(), answer(""), time.Nanosecond); !answered || err != nil {
		t.Errorf("answered %t: %v", answered, err)
	}
}

func TestAServerThatNeverGetsReadyIsGivenUpWithANote(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, r *rig) {
		r.greeting = "die"
		for range 2 {
			testcheck.Equal(t, r.latest("", Started).Point(), NewProcess)
		}
		testcheck.Equal(t, r.starts, 1)
		testcheck.Equal(t, r.Note, "toy could not be kept running, so each trial starts it anew, which is slower: last words")

		_, err := Start(t.Context(), "toy", process.Spec{Args: []string{"sleep", "600"}, Timeout: time.Millisecond}, r.transport)
		fixture.Refused(t, err, "it did not answer")
	})
}

func TestAnInterruptedTrialIsNoTimeout(t *testing.T) {
	t.Parallel()
	interrupted := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(interrupted)
	if _, _, err := newRig(t, Pipes).run(ctx, "hang", time.Minute); !errors.Is(err, interrupted) {
		t.Errorf("got %v", err)
	}
}

func TestATrialGetsTheLatestServerThatIsNotTooLate(t *testing.T) {
	t.Parallel()
	r := newRig(t, Pipes)
	for point, want := range map[StartPoint]StartPoint{Loaded: Loaded, Configured: Started, Started: Started, NewProcess: NewProcess} {
		testcheck.Equal(t, r.latest("", point).Point(), want)
	}
	testcheck.Equal(t, r.starts, 2)
	testcheck.Equal(t, r.Note, "")
}

func TestOnlySoManyServersWait(t *testing.T) {
	t.Parallel()
	r := newRig(t, Pipes)
	first := r.latest("first", Loaded)
	for i := range maxServers {
		testcheck.Equal(t, first.stopped, false)
		r.latest(fmt.Sprint(i), Loaded)
	}
	testcheck.Equal(t, first.stopped, true)
	testcheck.Equal(t, r.latest("first", Loaded).stopped, false)
}
