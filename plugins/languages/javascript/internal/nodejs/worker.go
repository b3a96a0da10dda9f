package nodejs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A worker runs trials in a warm host where that is sound, and else cold.
type worker struct {
	*session
	baseline *baseline
	trust    *trust
	// life ends the hosts, which outlive a trial's context.
	life  context.Context
	hosts map[int]*host
	// mutants are indexed by their number less one.
	mutants []schema.Mutant
	// note says why some trials get no host.
	note string
}

func (w *worker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	next := job{Mutant: trial.Mutant, Trace: trial.Trace, Follow: trial.Follow, FailFast: trial.FailFast, StepLimit: w.baseline.stepLimit(trial)}
	if len(trial.Tests) == 0 {
		return w.runAll(ctx, trial, next)
	}
	step, file := w.locate(trial.Tests[0])
	if !trial.Whole {
		next.Tests = trial.Tests
	}
	if !trial.Whole || !w.OneProcess {
		next.Files = w.filesOf(trial.Tests)
	}
	group := w.group(step, file)

	heard, err := w.tryWarm(ctx, trial, step, group, next)
	if heard == nil && err == nil {
		heard, err = w.cold(ctx, step, next, w.baseline.timeLimit(trial, true))
	}
	if err != nil {
		return nil, err
	}
	heard.Followed, heard.Note = trial.Follow, w.note
	if trial.Whole && trial.Mutant != 0 && (heard.Ran > 0 || heard.reached) {
		// A mutant may rename or remove tests that are made from the project's data.
		return &heard.TestRun, nil
	}
	return &heard.TestRun, unmatched(&heard.TestRun, trial.Tests)
}

// runAll runs the whole suite with the framework's own command.
func (w *worker) runAll(ctx context.Context, trial engine.Trial, next job) (*engine.TestRun, error) {
	whole, began := &engine.TestRun{Followed: trial.Follow, Read: map[string][]string{}}, time.Now()
	next.Reading = trial.Trace
	var early []int
	var idleSteps int64
	for step := range w.tests {
		limit := trial.Timeout
		if !trial.Trace {
			limit = w.baseline.timeLimit(trial, true) + 2*w.baseline.overhead
		}
		heard, err := w.cold(ctx, step, next, limit)
		if err != nil {
			return nil, err
		}
		// Every test depends on what the build, a global setup or a configuration ran.
		for _, group := range groupsOf(heard.Tests) {
			heard.Startup[group] = sorted(slices.Concat(heard.Startup[group], heard.early, w.baseline.built))
		}
		w.addReading(whole, heard)
		absorb(whole, &heard.TestRun)
		early, idleSteps = append(early, heard.early...), idleSteps+heard.idleSteps
	}
	if trial.Trace {
		addEndLines(w.root, whole.Tests)
	}
	if trial.Trace && w.baseline.early == nil {
		w.baseline.learn(whole, time.Since(began))
		w.baseline.early, w.baseline.idleSteps = map[int]bool{}, idleSteps
		for _, number := range early {
			w.baseline.early[number] = true
		}
	}
	return whole, nil
}

// addReading adds the files that each group read, or of which it printed a function.
func (w *worker) addReading(whole *engine.TestRun, heard *transcript) {
	maps.Copy(whole.Read, heard.Read)
	for group, numbers := range heard.printed {
		for _, number := range numbers {
			if number > 0 && number <= len(w.mutants) {
				whole.Read[group] = append(whole.Read[group], w.mutants[number-1].File)
			}
		}
	}
	for group, files := range whole.Read {
		slices.Sort(files)
		whole.Read[group] = slices.Compact(files)
	}
}

func groupsOf(tests []engine.TestResult) []string {
	var groups []string
	for _, test := range tests {
		groups = append(groups, test.Group)
	}
	return slices.Compact(groups)
}

// tryWarm returns nil, with the workspace put back, unless a host gave an
// answer that a new process would give too.
func (w *worker) tryWarm(ctx context.Context, trial engine.Trial, step int, group string, next job) (*transcript, error) {
	trusted, known := w.trust.of(group)
	if known && !trusted || w.baseline.early[trial.Mutant] {
		return nil, nil
	}
	heard, err := w.warm(ctx, step, next, w.baseline.timeLimit(trial, w.hosts[step] == nil || !known))
	if err == nil && !known {
		trusted, err = w.rehearse(ctx, step, next)
		w.trust.set(group, trusted)
		if !trusted && w.note == "" {
			w.note = fmt.Sprintf("Some tests, such as those of %s, do not pass in a process that was used before. Each of their trials starts %s anew, which is slower.", w.filesOf(trial.Tests)[0], w.Name)
		}
	}
	if err != nil {
		return nil, err
	}
	if trusted && heard != nil {
		// Without the mutant's code, neither a failure nor a pass says anything of it.
		_, failure := heard.FirstFailure()
		if trial.Mutant == 0 && failure == nil || heard.reached {
			return heard, nil
		}
	}
	_, err = w.suite.Workspace.Reset()
	return nil, err
}

// rehearse reports whether a job's whole group passes in a host that has run it before.
func (w *worker) rehearse(ctx context.Context, step int, next job) (bool, error) {
	whole := job{Files: next.Files, FailFast: true}
	if w.OneProcess {
		whole.Files = nil
	}
	if _, err := w.suite.Workspace.Reset(); err != nil {
		return false, err
	}
	heard, err := w.warm(ctx, step, whole, 10*time.Second+3*w.baseline.wall)
	if heard == nil {
		return false, err
	}
	_, failure := heard.FirstFailure()
	return failure == nil && heard.Ran > 0, nil
}

// warm returns nil if the host did not start, or died without a verdict.
func (w *worker) warm(ctx context.Context, step int, next job, limit time.Duration) (*transcript, error) {
	if err := w.post(step, next); err != nil {
		return nil, err
	}
	if w.hosts[step] == nil {
		started, err := startHost(w.life, w.launch(step, nil, true))
		if err != nil {
			w.note = fmt.Sprintf("%s could not be kept running, so each trial starts it anew, which is slower: %s", w.Name, err)
			return nil, context.Cause(ctx)
		}
		w.hosts[step] = started
	}
	host := w.hosts[step]
	defer context.AfterFunc(ctx, host.stop)()
	clean, overran := host.ask(limit)
	if !clean {
		host.close()
		delete(w.hosts, step)
	}
	heard, err := w.listen(step)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if _, failure := heard.FirstFailure(); failure == nil && overran {
		heard.conclude(process.Result{TimedOut: true})
	} else if failure == nil && !heard.left {
		return nil, nil
	}
	return heard, nil
}

func (w *worker) Close() error {
	for step, host := range w.hosts {
		host.close()
		delete(w.hosts, step)
	}
	return nil
}
