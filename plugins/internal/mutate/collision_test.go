package mutate

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// A port is what a toy suite holds while it runs. The first test of a run that finds it taken fails.
type port struct {
	users   atomic.Int32
	message string
}

func (p *port) hold(tests func() (*engine.TestRun, error)) (*engine.TestRun, error) {
	taken := p.users.Add(1) > 1
	defer p.users.Add(-1)
	time.Sleep(10 * time.Millisecond)
	run, err := tests()
	if taken && err == nil {
		run.Tests[0].Status, run.Tests[0].Failure = engine.TestFailed, &engine.Failure{Kind: engine.Assertion, Message: p.message}
	}
	return run, err
}

type portWorker struct {
	engine.Worker
	*port
}

func (w portWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	return w.hold(func() (*engine.TestRun, error) { return w.Worker.Run(ctx, trial) })
}

func (p *port) bind(runner *engine.Runner) {
	plain, prepare := runner.Run, runner.Prepare
	runner.Run = func(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
		return p.hold(func() (*engine.TestRun, error) { return plain(ctx, suite, selection) })
	}
	runner.Prepare = func(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
		fast, err := prepare(ctx, preparation)
		start := fast.Start
		fast.Start = func(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
			worker, err := start(ctx, suite)
			return portWorker{worker, p}, err
		}
		return fast, err
	}
}

func TestJobsThatCollideKillNothingAndGoOnOneAtATime(t *testing.T) {
	t.Parallel()
	for _, message := range []string{"bind: address already in use", "want 1 row, got 2"} {
		for _, method := range []Method{remember, {Reference: true}} {
			project := newProject(t, "f; f; f; f; f; f", "a check:1 touch:2 touch:3 touch:4 touch:5 touch:6")
			project.jobs = 2
			(&port{message: message}).bind(project.Runner)
			analysis := project.judge(t, method)
			testcheck.Equal(t, detected(analysis), project.Truth())
			mentions(t, analysis.Notes, "one at a time, as with --jobs 1")
			mentions(t, analysis.Notes, message)

			project.jobs = 1
			testcheck.Must(t, project.Add("README", ""))
			testcheck.Equal(t, detected(project.judge(t, method)), project.Truth())
		}
	}
}

func TestAFlakyTestIsNoCollision(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f", "a touch:1 touch:2 touch:3 touch:4 flaky; b check:1")
	project.jobs = 2
	analysis := project.judge(t, Method{})
	testcheck.Equal(t, detected(analysis), []bool{true, false, false, false})
	testcheck.Equal(t, slices.ContainsFunc(analysis.Notes, func(note string) bool { return strings.Contains(note, "collide") }), false)
}
