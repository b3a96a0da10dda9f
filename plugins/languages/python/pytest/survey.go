package pytest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
)

// A survey is what the traced trial learned about the suite.
type survey struct {
	// These are the mutants reached while pytest loads its plugins, while it
	// loads the first conftest.py, while it collects, and later outside any one test.
	Early, Configuring, Collecting, Shared numbers
	// Plain has the files that ran without their switches, and Read those that were read as text.
	Plain, Read []string
	// Hazard says that collecting made a thread, process or file, which forks can't share.
	Hazard bool
	// OwnEnding says that the project has hooks that run after the last test.
	OwnEnding bool
	// Unwatchable says that the state that tests share costs too much to read.
	Unwatchable bool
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
	// durations are those of the tests, by ID.
	durations map[string]time.Duration
	// disturbing has the IDs of the tests that change shared state.
	disturbing map[string]bool
	// duration is that of the run, and startup its part outside the tests.
	duration, startup time.Duration
}

// numbers are those of mutants, sorted.
type numbers []int

func (n numbers) has(number int) bool {
	_, found := slices.BinarySearch(n, number)
	return found
}

// explore runs the whole suite in a new process, in which sites note that they ran.
func (w *worker) explore(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if err := os.WriteFile(w.marks, nil, 0o600); err != nil {
		return nil, err
	}
	began := time.Now()
	record, err := w.runOnce(ctx, w.process(trial), request{Role: surveyor, FailFast: trial.FailFast})
	if err != nil {
		return nil, err
	}
	found := record.survey
	switch {
	case record.Failure != nil:
		return &record.TestRun, nil
	case found == nil:
		return nil, errors.New("pytest's process ended without running its exit handlers")
	case found.Shadow != "":
		return nil, fmt.Errorf("the tests import %s, an installed copy of the project: install the project with `pip install -e`, or set pytest's `pythonpath`", found.Shadow)
	}

	found.tests, found.disturbing = slices.Clone(record.Tests), record.disturbing
	found.duration = time.Since(began)
	found.startup, found.durations = found.duration, map[string]time.Duration{}
	for _, test := range record.Tests {
		found.durations[test.ID] = test.Duration
		found.startup -= test.Duration
	}
	startup := slices.Concat(found.Early, found.Configuring, found.Collecting, found.Shared)
	for _, body := range w.bodies {
		// A function that could not be marked may have run at any time.
		if _, marked := w.woven.Slots[body.Mark]; !marked {
			startup = append(startup, body.Mark)
		}
	}
	slices.Sort(startup)
	record.Startup = map[string][]int{group: slices.Compact(startup)}
	// Each trial has the mutant of a plain file written.
	found.Read = slices.DeleteFunc(found.Read, func(file string) bool { return slices.Contains(found.Plain, file) })
	record.Read = map[string][]string{group: found.Read}
	w.survey.Store(found)
	return &record.TestRun, nil
}

// note names the dearest shortcut that the suite rules out, if any.
func (s *survey) note() string {
	switch {
	case len(s.Plain) > 0:
		return fmt.Sprintf("The tests run some files, such as %s, other than by importing them. Each trial of their mutants starts pytest anew, which is slower.", s.Plain[0])
	case s.Hazard:
		return "Collecting the tests starts a thread or a process, or leaves a file open or written, so each trial collects them again, which is slower."
	case s.Unwatchable:
		return "The state that the tests share is too large or can't be read, so the whole suite runs before a mutant survives, which is slower."
	}
	return ""
}

func (s *survey) durationOf(ids []string) (total time.Duration) {
	for _, id := range ids {
		total += s.durations[id]
	}
	return total
}

// stepLimit is far beyond what tests count without a mutant. It allows for the
// whole suite's steps, since a test that runs alone fills the caches itself.
func (s *survey) stepLimit(trial engine.Trial) int64 {
	return 1_000_000 + 20*trial.Steps + 2*s.Steps
}
