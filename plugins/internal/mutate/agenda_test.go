package mutate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// A sandboxed worker runs a real shell line before each trial.
type sandboxed struct {
	engine.Worker
	suite engine.Suite
	line  func(engine.Trial) string
}

func (w sandboxed) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	spec := w.suite.Process("sh", "-c", w.line(trial))
	spec.Timeout = trial.Timeout
	if ended, err := process.Run(ctx, spec); err != nil || ended.TimedOut {
		return &engine.TestRun{Failure: &engine.Failure{Kind: engine.Clock, Message: lo.Ternary(ended.Duration < spec.Timeout, "stuck", "late")}}, err
	}
	return w.Worker.Run(ctx, trial)
}

func (p *project) inSandbox(line func(engine.Trial) string) {
	prepare := p.Runner.Prepare
	p.Runner.Prepare = func(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
		fast, err := prepare(ctx, preparation)
		start := fast.Start
		fast.Start = func(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
			worker, err := start(ctx, suite)
			return sandboxed{worker, suite, line}, err
		}
		return fast, err
	}
}

// A meeting holds trials back until so many have come, or a minute has passed.
type meeting struct {
	mutex   sync.Mutex
	missing int
	met     chan struct{}
}

func (m *meeting) attend() bool {
	m.mutex.Lock()
	if m.missing--; m.missing == 0 {
		close(m.met)
	}
	m.mutex.Unlock()
	select {
	case <-m.met:
		return true
	case <-time.After(time.Minute):
		return false
	}
}

// It is not parallel, since the work of other tests would keep the cores busy.
func TestMoreTrialsThanCoresWaitAtOnce(t *testing.T) {
	project := newProject(t, "f", "a")
	project.jobs = 0
	var all *meeting
	_, err := project.measure(t, func(analysis *Analysis) error {
		all = &meeting{missing: analysis.Session.Jobs + 2, met: make(chan struct{})}
		return nil
	})
	testcheck.Must(t, errors.Join(err, project.Write(lines(strings.Repeat("f; ", all.missing)+"f"), []string{"a 9s" + checks(all.missing+1)})))
	project.inSandbox(func(trial engine.Trial) string {
		if trial.Mutant != 0 && !all.attend() {
			t.Error("a trial waited for others in vain")
		}
		return "true"
	})
	testcheck.Equal(t, detected(project.judge(t, Method{})), project.Truth())
}

func checks(count int) (steps string) {
	for function := range count {
		steps += fmt.Sprint(" check:", function+1)
	}
	return steps
}

func TestSuitesAreTracedSideBySide(t *testing.T) {
	t.Parallel()
	project, both := monorepo(t), &meeting{missing: 2, met: make(chan struct{})}
	project.jobs = 2
	project.inSandbox(func(trial engine.Trial) string {
		if len(trial.Tests) == 0 && !both.attend() {
			t.Error("one suite was traced alone")
		}
		return "true"
	})
	testcheck.Equal(t, verdicts(project.judge(t, Method{})), []string{"Killed by t3", "Survived", "Survived", "NoCoverage", "Killed by t2"})
}

func TestAMutantThatWaitsForGoodOrSpinsIsStuckAndOneThatSleepsIsNot(t *testing.T) {
	t.Parallel()
	testcheck.Slow(t)
	project := newProject(t, "f; f; f", "a touch:1 touch:2 touch:3")
	project.inSandbox(func(trial engine.Trial) string {
		return []string{"true", "sleep 9999 | cat", "while :; do :; done", "sleep 1.5"}[trial.Mutant]
	})
	analysis := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(analysis), []string{"Timeout", "Timeout", "Survived"})
	testcheck.Equal(t, analysis.Mutants[0].Reason, "stuck")
}

func TestARunWithATimeLimitStartsWithCheapLikelyFindings(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f", "a check:1 9s; b touch:2 1ms; c check:3 1s")
	first := func(ctx context.Context) int {
		_, err := project.measure(t, func(analysis *Analysis) error { return analysis.Test(ctx, analysis.Mutants, Method{}) })
		testcheck.Must(t, err)
		run, _ := lo.Find(project.Runs, func(run toy.Run) bool { return run.Mutant != 0 })
		return run.Mutant
	}
	limited, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	testcheck.Equal(t, []int{first(limited), first(context.Background())}, []int{2, 1})
}
