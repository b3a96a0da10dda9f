package junit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

// spareSteps take a fraction of a second.
const spareSteps = 1_000_000

type trialWorker struct {
	*plan
	*places
	// installed are the files that the workspace has between trials.
	installed build.Files
	groups    []*group
	pool      worker.Pool
	// warmth has what is known of each server.
	warmth map[*worker.Server]warmth
	// probed is the last trial, if that was a probe that passed. The judge often goes on to ask for more tests of its classes.
	probed probed
}

func (p *plan) start(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
	project, err := build.Open(ctx, suite)
	if err != nil {
		return nil, err
	}
	w := &trialWorker{plan: p, places: newPlaces(project), groups: groupsOf(project), warmth: map[*worker.Server]warmth{}}
	if w.installed, err = p.withRuntime(ctx, project); err != nil {
		return nil, err
	}
	_, err = project.Install(w.installed)
	return w, err
}

func (w *trialWorker) Close() error {
	w.pool.Close()
	return nil
}

func (w *trialWorker) Run(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	mutant := w.mutants[trial.Mutant]
	if mutant == nil && trial.Mutant != 0 {
		return nil, fmt.Errorf("mutant %d is not woven", trial.Mutant)
	}
	if !trial.Probe {
		w.probed = probed{}
	}
	// An overlay's classes have no probes.
	run := &engine.TestRun{Startup: map[string][]int{}, Read: map[string][]string{}, Readers: map[string][]string{}, Followed: trial.Follow && (mutant == nil || mutant.Switched)}
	for _, g := range w.groups {
		if _, failure := run.FirstFailure(); failure != nil && trial.FailFast || trial.Group != "" && trial.Group != g.name {
			continue
		}
		if err := w.runGroup(ctx, trial, g, run); err != nil {
			return nil, err
		}
	}
	run.Note = lo.CoalesceOrEmpty(w.pool.Note, run.Note)
	return run, absent(trial.Tests, run)
}

// An attempt is one group's part of a trial.
type attempt struct {
	request
	group *group
	known *knowledge
	// mutant is nil for none.
	mutant *build.Mutant
	trial  engine.Trial
}

func (w *trialWorker) runGroup(ctx context.Context, trial engine.Trial, g *group, run *engine.TestRun) error {
	a, some := w.attempt(trial, g)
	if !some {
		return nil
	}
	var r *report
	var err error
	switch {
	case trial.Trace && len(trial.Tests) == 0:
		r, err = w.traceGroup(ctx, a, run)
	case trial.Probe && len(a.Tests) > 0:
		r, run.Contained, err = w.probe(ctx, a)
	default:
		r, err = w.settle(ctx, a)
	}
	if err != nil {
		return err
	}
	if class := a.known.coldAmong(g.classes); class != "" {
		run.Note = fmt.Sprintf("Some tests, such as those of %s, need a JVM of their own, so each trial of them starts one, which is slower.", class)
	}
	w.translate(a, r, run)
	r.join(run)
	return nil
}

func (w *trialWorker) attempt(trial engine.Trial, g *group) (a attempt, some bool) {
	a = attempt{request: newRequest(w.project, g), group: g, known: w.about(g), mutant: w.mutants[trial.Mutant]}
	first := a.known.trace()
	var tests []string
	if len(trial.Tests) > 0 {
		tests, a.Classes = g.pick(trial.Tests)
	} else if first.tests != nil && !trial.Trace {
		a.Classes = lo.Filter(a.Classes, func(class string, _ int) bool { return first.tests[outermost(class)] > 0 })
	}
	a.trial, a.Request = trial, first.baseline.Request(trial, spareSteps)
	a.Probe = false
	a.Tests, a.Sites, a.Bodies = lo.Ternary(trial.Whole, nil, tests), w.woven.Sites, w.woven.BodySites
	if a.mutant != nil && a.mutant.Switched {
		a.Site, a.Switched = a.mutant.Site, true
	}
	return a, len(a.Classes) > 0
}

// withoutMutant returns the control of an attempt.
func (a attempt) withoutMutant() attempt {
	a.mutant, a.Mutant, a.Site, a.Switched, a.StepLimit, a.Follow = nil, 0, 0, false, 0, false
	return a
}

// translate turns sites into the judge's marks.
func (w *trialWorker) translate(a attempt, r *report, run *engine.TestRun) {
	if !a.Trace {
		bodies := lo.Filter(r.outside, func(site, _ int) bool { return site <= w.woven.BodySites && len(w.marks[site]) > 0 })
		run.Entered, run.Followed = append(run.Entered, lo.UniqMap(bodies, func(site, _ int) int { return w.marks[site][0] })...), run.Followed && r.Done
		return
	}
	first := a.known.trace()
	for i := range r.Tests {
		test := &r.Tests[i]
		// Whichever test comes first initialises a class, so that makes it depend on no other.
		own, others := lo.FilterReject(r.initialising[test.ID], func(site, _ int) bool { return first.sites == nil || first.reaches(test.ID, site) })
		test.Reached, r.outside = w.marksOf(lo.Union(test.Reached, own)), append(r.outside, others...)
	}
	run.Startup[a.group.name], run.Followed = append(w.marksOf(lo.Uniq(r.outside)), w.unseen(w.project, a.group.task)...), false
}

// execute has the classes of an attempt in the workspace while it runs, and reads its report.
func (w *trialWorker) execute(a attempt, start func() (*report, error)) (*report, error) {
	files := w.installed
	if a.mutant != nil && !a.mutant.Switched {
		files = files.With(a.mutant.Overlay)
		if _, err := w.project.Install(files); err != nil {
			return nil, err
		}
	}
	err := a.write(w.project)
	var r *report
	if err == nil {
		began := time.Now()
		if r, err = start(); err == nil {
			r.elapsed = time.Since(began)
		}
	}
	wrote, putBackErr := w.project.Install(files)
	if a.mutant != nil && !a.mutant.Switched && putBackErr == nil {
		_, putBackErr = w.project.Install(w.installed)
	}
	if err = errors.Join(err, putBackErr); err == nil && wrote {
		r.State = ""
	}
	return r, err
}
