package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// A baseline is what the traced trial learned about the suite.
type baseline struct {
	worker.Baseline
	// These are the mutants reached before each of the three start points, and later outside any one test.
	Early, Configuring, Collecting, Shared numbers
	// Plain has the files that ran without their switches, and Read those that were read as text.
	Plain, Read []string
	// Hazard says that collecting made a thread, process or file, which forks can't share.
	Hazard bool
	// Databases is "kept" if Django made some that forks can't share, "copied" if it made others, and else empty.
	Databases string
	// Program has the arguments of the process that ran the tests.
	Program []string
	// ReachedOut says that collecting dealt with another process.
	ReachedOut bool
	// Warm is nil if the first test does what forks can't share.
	Warm *warmth
	// OwnEnding says that the project has hooks that run after the last test.
	OwnEnding bool
	// Unwatchable says that the state that tests share costs too much to read.
	Unwatchable bool
	// Busy is the processor time of the tests, which load does not change.
	Busy time.Duration
	// Memory is the peak of the process, in bytes.
	Memory int64
	// Steps counts the loop steps of the whole run.
	Steps int64
	// Modules are the standard ones that it imported, and Patterns the regular expressions that it compiled, with their flags.
	Modules  []string
	Patterns [][]any
	// Deselected has the test functions that were collected, and of which no test runs.
	Deselected []string
	// Shadow is an installed copy of a project file, if the tests ran only such copies.
	Shadow string

	tests []engine.TestResult
	// early counts, by file, the mutants that run before the tests are loaded.
	early map[string]int
	// durations are those of the tests, by ID.
	durations map[string]time.Duration
	// disturbing has the IDs of the tests that change shared state.
	disturbing map[string]bool
}

const kept = "kept"

// numbers are those of mutants, sorted.
type numbers []int

func (n numbers) has(number int) bool {
	_, found := slices.BinarySearch(n, number)
	return found
}

// trace runs the whole suite in a new process, in which sites note that they ran.
func (w *warmWorker) trace(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if err := os.WriteFile(w.marks, nil, 0o600); err != nil {
		return nil, err
	}
	began := time.Now()
	asked := request{Request: worker.Request{Trace: true, FailFast: trial.FailFast}, Woven: true}
	// What watching the shared state can save grows with the number of mutants.
	asked.WatchSeconds = min(0.2+0.01*float64(w.count), 10)
	log, err := w.runOnce(ctx, w.process(trial, trial.Timeout), asked)
	if err != nil {
		return nil, err
	}
	found := log.baseline
	switch {
	case log.Failure != nil:
		return &log.TestRun, nil
	case found == nil:
		return nil, errors.New("the tests' process ended without running its exit handlers")
	case log.suites > 1:
		return nil, errors.New("the command runs several suites, one after another: give each a test block of its own")
	case found.Shadow != "":
		return nil, fmt.Errorf("the tests import %s, an installed copy of the project: install the project with `pip install -e`, or set pytest's `pythonpath`", found.Shadow)
	}

	found.tests, found.disturbing = slices.Clone(log.Tests), log.disturbing
	found.durations = map[string]time.Duration{}
	startupSteps := found.Steps
	for _, test := range log.Tests {
		found.durations[test.ID] = test.Duration
		startupSteps -= test.Steps
	}
	found.Baseline = worker.NewBaseline(log.Tests, time.Since(began), startupSteps)
	found.ReachedAfter(worker.NewProcess, found.Early)
	found.ReachedAfter(worker.Started, found.Configuring)
	found.ReachedAfter(worker.Configured, found.Collecting)
	found.early = map[string]int{}
	for _, number := range slices.Concat(found.Configuring, found.Collecting) {
		if number <= len(w.mutants) {
			found.early[w.mutants[number-1].File]++
		}
	}
	startup := slices.Concat(found.Early, found.Configuring, found.Collecting, found.Shared)
	for _, body := range w.bodies {
		// A function that could not be marked may have run at any time.
		if _, marked := w.woven.Slots[body.Mark]; !marked {
			startup = append(startup, body.Mark)
		}
	}
	slices.Sort(startup)
	log.Startup = map[string][]int{group: slices.Compact(startup)}
	// Each trial has the mutant of a plain file written.
	found.Read = slices.DeleteFunc(found.Read, func(file string) bool { return slices.Contains(found.Plain, file) })
	log.Read = map[string][]string{group: found.Read}
	w.baseline.Store(found)
	return &log.TestRun, nil
}

// note names the dearest shortcut that the suite rules out, if any.
func (b *baseline) note() string {
	switch {
	case len(b.Plain) > 0:
		return fmt.Sprintf("The tests run some files, such as %s, other than by importing them. Each trial of their mutants starts Python anew, which is slower.", b.Plain[0])
	case b.Hazard:
		return "Collecting the tests starts a thread or a process, or leaves a file open or written, so each trial collects them again, which is slower."
	case b.Databases == kept:
		return "Django's test database is not in memory, so each trial creates it again, which is slower."
	case b.Unwatchable && b.Databases == "":
		return "The state that the tests share is too large or can't be read, so the whole suite runs before a mutant survives, which is slower."
	}
	return ""
}

func (b *baseline) ids() []string {
	return lo.FilterMap(b.tests, func(test engine.TestResult, _ int) (string, bool) { return test.ID, test.Status != engine.TestFailed })
}

func (b *baseline) durationOf(ids []string) (total time.Duration) {
	for _, id := range ids {
		total += b.durations[id]
	}
	return total
}
