package trial

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestOnlyAnIdleMachineConfirmsATimeout(t *testing.T) {
	for name, c := range map[string]struct {
		control, mutant time.Duration
		timesOut        bool
	}{
		"idle, endless": {time.Second, time.Hour, true},
		"busy, endless": {20 * time.Second, time.Hour, true},
		"busy, finite":  {20 * time.Second, 30 * time.Second, false},
	} {
		e := Experiment{Expected: time.Second, Run: func(_ context.Context, mutated bool, limit time.Duration) (Result, error) {
			limit = max(limit, TimeLimit(time.Second))
			if !mutated {
				return Result{TestRun: &engine.TestRun{}, Elapsed: c.control}, nil
			}
			if c.mutant > limit {
				return Result{TestRun: &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock}}, Elapsed: limit}, nil
			}
			return Result{TestRun: &engine.TestRun{}, Elapsed: c.mutant}, nil
		}}
		first, _ := e.Run(t.Context(), true, 0)
		if last, err := e.RuleOutLoad(t.Context(), first); err != nil || last.Failed() != c.timesOut {
			t.Errorf("%s: %+v, %v", name, last, err)
		}
	}
}

func TestABusyMachineGivesAMutantLongerUntilItIsFarPastTheControl(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	for _, test := range []struct {
		control, first time.Duration
		want           string
	}{
		{2100 * ms, 9000 * ms, "[0s]"},
		{2101 * ms, 9000 * ms, "[0s 39.212s 0s]"},
		// A stuck trial ends early, so its time says nothing of its limit.
		{3000 * ms, 300 * ms, "[0s 50s 0s]"},
	} {
		var limits []time.Duration
		timedOut := &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock}}
		e := Experiment{Expected: time.Second, Run: func(_ context.Context, mutated bool, limit time.Duration) (Result, error) {
			if limits = append(limits, limit); mutated {
				return Result{TestRun: timedOut, Elapsed: test.first}, nil
			}
			return Result{TestRun: &engine.TestRun{}, Elapsed: test.control}, nil
		}}
		_, err := e.RuleOutLoad(t.Context(), Result{TestRun: timedOut, Elapsed: test.first})
		testcheck.Must(t, err)
		testcheck.Equal(t, fmt.Sprint(limits), test.want)
	}
	e := Experiment{Run: func(context.Context, bool, time.Duration) (Result, error) { return Result{}, errors.New("broken") }}
	_, err := e.RuleOutLoad(t.Context(), Result{TestRun: &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock}}})
	testcheck.Equal(t, fmt.Sprint(err), "broken")
}
