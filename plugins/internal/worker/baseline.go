package worker

import (
	"cmp"
	"time"

	"github.com/cupel/cupel/engine"
)

// A StartPoint is how far the tests' process has come when a trial's mutant is switched on.
// The later that is, the less each trial has to do again.
type StartPoint int

const (
	// NewProcess is the slowest start, and always right.
	NewProcess StartPoint = iota
	// Started is a framework that is up, and has run as little of the project as it can.
	Started
	// Configured has also run the project's global setup.
	Configured
	// Loaded has also loaded the tests.
	Loaded
)

// MarshalText gives the name by which helpers know the point.
func (p StartPoint) MarshalText() ([]byte, error) {
	return []byte([...]string{"", "started", "configured", "loaded"}[p]), nil
}

// defaultLimit is for a trial or a start that was given no time limit.
const defaultLimit = 10 * time.Minute

// A Baseline is what a traced run showed. The zero value serves until there is one.
type Baseline struct {
	// Duration is that of the run, and Startup its part outside the tests.
	Duration, Startup time.Duration

	groups int
	// groupSteps are those of the tests of the largest group.
	groupSteps, startupSteps int64
	// latest has the start point of each mark that is reached before the tests are loaded.
	latest map[int]StartPoint
}

// NewBaseline takes a traced run's tests, its duration, and its steps outside any test.
func NewBaseline(tests []engine.TestResult, duration time.Duration, startupSteps int64) Baseline {
	b := Baseline{Duration: duration, Startup: duration, startupSteps: startupSteps, latest: map[int]StartPoint{}}
	steps := map[string]int64{}
	for _, test := range tests {
		steps[test.Group] += test.Steps
		b.groupSteps = max(b.groupSteps, steps[test.Group])
		b.Startup = max(b.Startup-test.Duration, 0)
	}
	b.groups = len(steps)
	return b
}

// ReachedAfter notes mutants or marks that were reached after a start point, and before the runner's next.
func (b *Baseline) ReachedAfter(point StartPoint, marks []int) {
	for _, mark := range marks {
		b.latest[mark] = min(point, b.StartPoint(mark))
	}
}

// StartPoint returns the latest that comes before the first use of a mutant or a mark.
func (b *Baseline) StartPoint(mark int) StartPoint {
	if point, early := b.latest[mark]; early {
		return point
	}
	return Loaded
}

// Request describes a trial, with its step limit. Without a mutant no loop is endless, so there is none.
func (b *Baseline) Request(trial engine.Trial, spareSteps int64) Request {
	request := Request{Mutant: trial.Mutant, Trace: trial.Trace, Follow: trial.Follow, Probe: trial.Probe, FailFast: trial.FailFast}
	if !trial.Whole {
		request.Tests = trial.Tests
	}
	if trial.Mutant != 0 {
		request.StepLimit = 50*(trial.Steps+b.startupSteps) + 2*b.groupSteps + spareSteps
	}
	return request
}

// TimeLimit adds to a trial's own limit the part of the start-up that it has to repeat.
func (b *Baseline) TimeLimit(trial engine.Trial, from StartPoint) time.Duration {
	limit := cmp.Or(trial.Timeout, defaultLimit)
	if from < Loaded {
		limit += 3 * b.Startup / time.Duration(max(b.groups, 1))
	}
	if from == NewProcess {
		limit += min(2*b.Startup, time.Minute)
	}
	return limit
}

// Widen gives a trial more tests than the judge asked for, or with nil their whole group, and the budget for them.
func (b *Baseline) Widen(trial engine.Trial, tests []string) engine.Trial {
	trial.Tests, trial.Timeout = tests, trial.Timeout+4*b.Duration
	if tests == nil {
		trial.Steps = b.groupSteps
	}
	return trial
}

// Rehearsal is the trial that puts a shortcut to the test: a whole group, without a mutant.
func (b *Baseline) Rehearsal() engine.Trial {
	return b.Widen(engine.Trial{FailFast: true, Timeout: 10 * time.Second}, nil)
}
