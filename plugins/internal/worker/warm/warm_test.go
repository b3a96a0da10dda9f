package warm

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const ready, passed = `echo '{"ready": true}'`, `echo '{"ran": 1}'`

// newWorker's helper takes one reply as it starts, and one for each request.
func newWorker(t *testing.T, replies ...string) (*Worker, *fixture.Tool) {
	suite := engine.Suite{Environ: os.Environ()}
	helper := fixture.StandIn(t, &suite, "helper", `note start; reply; while read -r request; do note "$request"; reply; done`)
	helper.Will(replies...)
	w := &Worker{}
	w.Spec.Args = []string{helper.Path}
	t.Cleanup(func() { testcheck.Must(t, w.Close()) })
	return w, helper
}

func TestATrialAndItsRunCrossTheWire(t *testing.T) {
	t.Parallel()
	w, helper := newWorker(t, ready, fixture.Print(`{"tests": [{"id": "a", "status": "failed", "failure": {"kind": "crash"}, "seconds": 0.25, "end_line": 3, "reached": [2]}, {"id": "b"}], `+
		`"output": "printed", "startup": {"g": [1]}, "contained": true, "entered": [9], "followed": true}`))
	w.Detail = func(trial engine.Trial) any { return trial.Mutant * 2 }
	run, err := w.Run(t.Context(), engine.Trial{Mutant: 4, FailFast: true, Steps: 7, Timeout: 90500 * time.Millisecond})
	testcheck.Must(t, err)
	fixture.Expect(t, helper.Notes(), "start",
		`{"mutant":4,"tests":[],"whole":false,"trace":false,"follow":false,"fail_fast":true,"fresh":false,"probe":false,"steps":7,"timeout":90.5,"detail":8}`)
	fixture.Equal(t, run, &engine.TestRun{
		Tests: []engine.TestResult{{ID: "a", Status: engine.TestFailed, Failure: &engine.Failure{Kind: engine.Crash}, Duration: 250 * time.Millisecond, EndLine: 3, Reached: []int{2}}, {ID: "b"}},
		Ran:   2, Output: "printed", Startup: map[string][]int{"g": {1}}, Contained: true, Entered: []int{9}, Followed: true,
	})
}

func TestTheTrialAfterAMishapGetsAHelperThatWorks(t *testing.T) {
	t.Parallel()
	type list = []string
	for name, c := range map[string]struct {
		replies   list
		inProcess bool
		timeout   time.Duration
		problem   string
		want      list
	}{
		"it stays warm":         {replies: list{ready, passed}, timeout: time.Nanosecond},
		"it can't tell":         {replies: list{ready, `echo '{"error": "no such test"}'`}, problem: "no such test"},
		"it retires":            {replies: list{ready, `echo '{"retire": true}'`, ready}},
		"it dies":               {replies: list{ready, "echo oops >&2; exit 3", ready}, problem: "it exited 3: oops"},
		"it dies in the tests":  {replies: list{ready, "exit 3", ready}, inProcess: true, timeout: time.Minute, want: list{`run crash "it exited 3: "`}},
		"it writes nonsense":    {replies: list{ready, "echo nonsense", ready}, problem: `the test helper wrote "nonsense\n"`},
		"it does not start":     {replies: list{"exit 3", ready}, problem: "the test helper did not start: it exited 3"},
		"the tests do not load": {replies: list{`echo '{"failure": {"kind": "build"}}'`, ready}, want: list{`run build ""`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, helper := newWorker(t, append(c.replies, passed)...)
			w.InProcess = c.inProcess
			if run, err := w.Run(t.Context(), engine.Trial{Timeout: c.timeout}); c.problem != "" {
				fixture.Refused(t, err, c.problem)
			} else {
				testcheck.Must(t, err)
				fixture.Equal(t, fixture.Outcomes(run), c.want)
			}
			run, err := w.Run(t.Context(), engine.Trial{Timeout: time.Minute})
			testcheck.Must(t, err)
			fixture.Equal(t, run.Ran, 1)
			fixture.Equal(t, len(helper.Notes()), len(c.replies)+1)
		})
	}
}

func TestAHelperThatHangsIsEnded(t *testing.T) {
	t.Parallel()
	w, _ := newWorker(t, ready, "sleep 600")
	w.InProcess = true
	run, err := w.Run(t.Context(), engine.Trial{Timeout: time.Millisecond})
	testcheck.Must(t, err)
	fixture.Expect(t, fixture.Outcomes(run), `run clock "it passed its time limit"`)

	w, _ = newWorker(t, "sleep 600", "sleep 600")
	w.Spec.Timeout = time.Millisecond
	_, err = w.Run(t.Context(), engine.Trial{})
	fixture.Refused(t, err, "did not start: it passed its time limit")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = w.Run(ctx, engine.Trial{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted trial gave %v", err)
	}

	w.Spec.Args = []string{"./absent"}
	_, err = w.Run(t.Context(), engine.Trial{})
	fixture.Refused(t, err, "absent")
}
