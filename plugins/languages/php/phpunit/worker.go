package phpunit

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// A trial is endless past this many times its usual steps, and this many more.
const (
	stepFactor = 50
	spareSteps = 2_000_000
)

// shared is what the workers of one run have in common.
type shared struct {
	program *phpweave.Program
	// declared has, by file, the probes that fire as it loads.
	declared map[string][]int
	survey   atomic.Pointer[survey]

	rehearsal sync.Once
	// switched has the files that PHPUnit loads with its suite, in the form that
	// can switch a mutant on. It is nil if no server may wait there.
	switched map[string][]byte
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	common := &shared{program: preparation.Weaving.Plan.(*phpweave.Program)}
	common.declared = declaredProbes(common.program)
	common.survey.Store(&survey{})
	fast := &engine.FastPath{NotViable: map[int]string{}}
	for number, mutant := range common.program.Mutants {
		if !mutant.Own {
			continue
		}
		complaint, err := phpproject.Lint(ctx, preparation.Suite, common.program.Mutated(number))
		if err != nil {
			return nil, err
		}
		if complaint != "" {
			fast.NotViable[number], mutant.Switchable = complaint, false
		}
	}
	fast.Start = func(_ context.Context, suite engine.Suite) (engine.Worker, error) {
		l, err := newLauncher(suite)
		return &worker{launcher: l, shared: common, servers: map[start]*server{}}, err
	}
	return fast, nil
}

// A worker runs each trial from the latest point that has not yet run the mutant's code.
type worker struct {
	*launcher
	*shared
	// servers has nil for a start at which none can wait.
	servers map[start]*server
	// traced has the files with probes.
	traced map[string][]byte
	// note says why a server is missing.
	note string
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if trial.Trace {
		return w.trace(ctx, trial)
	}
	learned, mutant := w.survey.Load(), w.program.Mutants[trial.Mutant]
	from, err := w.startFor(ctx, trial)
	if err != nil {
		return nil, err
	}
	asked := request{
		StepLimit: stepFactor*(trial.Steps+learned.outsideSteps) + spareSteps,
		Quiet:     mutant != nil,
		failFast:  trial.FailFast,
	}
	if !trial.Whole {
		asked.Tests = trial.Tests
	}
	var source []byte
	if mutant != nil {
		asked.SwitchOn, source = trial.Mutant, w.program.Mutated(trial.Mutant)
		restore, err := w.write(map[string][]byte{mutant.File: source})
		if err != nil {
			return nil, err
		}
		defer restore()
	}

	r, err := w.runFrom(ctx, from, asked, trial.Timeout)
	if err != nil {
		return nil, err
	}
	_, failure := r.FirstFailure()
	if failure == nil && r.suite != nil && len(r.suite.Unmatched) > 0 {
		return nil, fmt.Errorf("PHPUnit has no test %s", r.suite.Unmatched[0])
	}
	r.Tests, r.Note = distinct(r.Tests), w.note
	if r.Failure != nil && r.Failure.Kind == engine.Build && mutant != nil {
		// PHP reports a name that is declared twice as it does a syntax error.
		if complaint, err := phpproject.Lint(ctx, w.Suite, source); err == nil && complaint == "" {
			r.Failure.Kind = engine.Crash
		}
	}
	return &r.TestRun, nil
}

func (w *worker) Close() error {
	for _, s := range w.servers {
		s.stop()
	}
	return nil
}
