package pytest

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// A role is what a pytest process does on the fast path.
type role string

const (
	surveyor role = "survey"
	// oneTrial is a new process. It is the slowest way to run a trial, and always right.
	oneTrial role = "trial"
	// started forks when pytest has loaded its plugins, and none of the project.
	started role = "started"
	// configured forks when it is about to collect the tests.
	configured role = "configured"
	// collected forks when it has collected the tests.
	collected role = "collected"
)

// A worker runs each trial in the latest fork that comes before the mutant's first use.
type worker struct {
	*build
	*launch
	// suite is as the stage gave it.
	suite engine.Suite
	// marks is the file in which its processes note what they run.
	marks   string
	servers map[role]*server
	// forks is false where a server can't run.
	forks bool
	// controls has the state that tests leave without a mutant, by a hash of their IDs.
	controls map[uint64]state
	// probed has the tests that were probed with the mutant numbered probedWith.
	probed     map[string]bool
	probedWith int
	// note says why forks is false.
	note string
}

func (b *build) start(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
	w := &worker{build: b, suite: suite, servers: map[role]*server{}, forks: canFork, controls: map[uint64]state{}, probed: map[string]bool{}}
	w.marks = filepath.Join(suite.Workspace.Scratch, "pytest-marks")
	var err error
	w.launch, err = w.newLaunch(ctx)
	return w, err
}

func (w *worker) newLaunch(ctx context.Context) (*launch, error) {
	l, err := newLaunch(ctx, w.suite)
	if err == nil {
		l.Preload("_cupel.switch")
		l.Set("CUPEL_PYTHON_BUILD", w.code)
		l.Set("CUPEL_PYTHON_MARKS", w.marks)
	}
	return l, err
}

func (w *worker) Close() error {
	var err error
	for _, server := range w.servers {
		err = errors.Join(err, server.Close())
	}
	return err
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	survey := w.survey.Load()
	if survey == nil || trial.Trace && len(trial.Tests) == 0 {
		return w.explore(ctx, trial)
	}
	w.rehearse(ctx, survey)
	if trial.Whole {
		trial.Tests = nil
	}
	if trial.Mutant != 0 && slices.Contains(survey.Plain, w.mutants[trial.Mutant-1].File) {
		return w.runWritten(ctx, trial, survey)
	}

	record, err := w.follow(trial, survey, func() (*record, error) {
		switch as := w.roleFor(trial, survey); {
		case as == collected && trial.Probe && len(trial.Tests) > 0:
			return w.probe(ctx, trial, survey)
		case as != collected && trial.Mutant != 0 && len(trial.Tests) > 0:
			return w.runNarrow(ctx, as, trial, survey)
		default:
			return w.runAs(ctx, as, trial, survey)
		}
	})
	if err != nil {
		return nil, err
	}
	record.Note = cmp.Or(w.note, survey.note())
	return &record.TestRun, record.checkKnown()
}

// mark is reached wherever a trial's mutant can make a difference.
func (b *build) mark(trial engine.Trial) int {
	return cmp.Or(b.watches[trial.Mutant].Mark, trial.Mutant)
}

func (w *worker) roleFor(trial engine.Trial, survey *survey) role {
	// A fork of the collected tests would share with its server what the project's own ending takes down.
	toTheEnd := len(trial.Tests) == 0 && (survey.Shared.has(w.mark(trial)) || survey.OwnEnding)
	switch {
	case !w.forks || survey.Early.has(w.mark(trial)):
		return oneTrial
	case survey.Hazard || survey.Configuring.has(w.mark(trial)) || toTheEnd && survey.OwnEnding:
		return started
	case toTheEnd || survey.Collecting.has(w.mark(trial)):
		return configured
	}
	return collected
}

func (w *worker) runAs(ctx context.Context, as role, trial engine.Trial, survey *survey) (*record, error) {
	asked := trial
	trial.Steps = survey.stepLimit(trial)
	if as != collected {
		trial.Timeout += 3 * survey.startup
	}
	if as == oneTrial {
		wanted := request{Role: as, Tests: trial.Tests, FailFast: trial.FailFast, Steps: trial.Steps, Deselected: survey.Deselected}
		if trial.Trace {
			wanted.Role = surveyor
		}
		return w.runOnce(ctx, w.process(trial), wanted)
	}

	server, err := w.server(ctx, as, survey)
	if err != nil {
		return nil, err
	}
	record, err := server.run(ctx, trial)
	if err != nil && ctx.Err() == nil && !server.answered {
		// The command does not pass on its standard streams, say.
		w.forks = false
		w.note = "pytest could not be kept running, so each trial starts it anew, which is slower: " + process.Tail(err.Error(), 3)
		return w.runAs(ctx, oneTrial, asked, survey)
	}
	return record, err
}

// process describes a new pytest process for a trial.
func (w *worker) process(trial engine.Trial) process.Spec {
	spec, mode := w.command(), strconv.Itoa(trial.Mutant)
	if trial.Trace {
		mode = "trace"
	}
	spec.Env, spec.Timeout = append(spec.Env, "CUPEL_PYTHON_TRIAL="+mode), trial.Timeout
	return spec
}

// runWritten writes the mutant into its file, and runs the tests on plain source.
func (w *worker) runWritten(ctx context.Context, trial engine.Trial, survey *survey) (*engine.TestRun, error) {
	suite, mutant := w.suite, w.mutants[trial.Mutant-1]
	source, err := suite.Workspace.Snapshot.ReadFile(mutant.File)
	if err == nil {
		err = suite.Workspace.Write(mutant.File, slices.Concat(source[:mutant.Start], []byte(mutant.Replacement), source[mutant.End:]))
	}
	if err != nil {
		return nil, err
	}
	suite.Timeout.Duration = trial.Timeout + 3*survey.startup
	result, err := run(ctx, suite, engine.Selection{IDs: trial.Tests, FailFast: trial.FailFast})
	if err == nil {
		result.Note = survey.note()
	}
	return result, err
}
