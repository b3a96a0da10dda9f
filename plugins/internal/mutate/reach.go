package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// A mutant survives only if the tests ran it. A cache or a build can stand between
// a changed file and its tests, so each path checks that none does.

// reachedAgain has the marks that a trace after the first has reached. A switch
// changes no file, so a cache that outlives a trial lets only the first run the code.
type reachedAgain struct {
	marks sync.Map
	// wholeSuite is the one further trace of all tests.
	wholeSuite sync.Once
}

func (r *reachedAgain) add(run *engine.TestRun) {
	store := func(marks []int) {
		for _, mark := range marks {
			if !r.has(mark) {
				r.marks.Store(mark, true)
			}
		}
	}
	for _, marks := range run.Startup {
		store(marks)
	}
	for _, test := range run.Tests {
		store(test.Reached)
	}
}

func (r *reachedAgain) has(mark int) bool {
	_, reached := r.marks.Load(mark)
	return reached
}

// checkReach leaves a survivor undecided unless the tests still run its code.
func (x *execution) checkReach(ctx context.Context, job *job, mutant *Mutant) error {
	reached := &x.order.reached
	if covering := x.coverage.Covering(mutant.number); !reached.has(mutant.number) && len(covering) > 0 {
		if _, err := x.order.trace(ctx, &job.woven, coverage.Batch{coverage.Cheapest(covering)}); trial.Fatal(err) != nil {
			return err
		}
	}
	if !reached.has(mutant.number) {
		reached.wholeSuite.Do(func() {
			// Without an answer, the mutants that need it take the reference path.
			if run, err := job.woven.run(ctx, x.wholeTrace()); err == nil {
				reached.add(run.TestRun)
			}
		})
	}
	if reached.has(mutant.number) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return trial.Undecidedf("the tests ran its code only once, so a cache may hide it from a switch")
}

// checkFiles breaks each file whose mutants all survived the reference path. If the
// tests pass even so, they do not run that file, and its mutants are uncovered.
func (x *execution) checkFiles(ctx context.Context) error {
	var unproven [][]*Mutant
	for _, inFile := range ByFile(x.mutants) {
		reached := slices.ContainsFunc(inFile, func(m *Mutant) bool {
			return m.Status.Detected() || m.Status == schema.CompileError || len(m.CoveredBy) > 0
		})
		survivors := where(inFile, func(m *Mutant) bool { return m.Status == schema.Survived && !m.Cached })
		if !reached && len(survivors) > 0 {
			unproven = append(unproven, survivors)
		}
	}
	selection := x.method.Selection
	selection.FailFast = true
	var unreached []string
	err := share(ctx, x, unproven, func(ctx context.Context, job *job, survivors []*Mutant) error {
		return job.inSlot(ctx, func() error {
			if run, err := job.plain.run(ctx, []*Mutant{broken(survivors[0])}, selection, 0); err != nil || run.Failed() {
				return trial.Fatal(err)
			}
			for _, mutant := range survivors {
				mutant.Status, mutant.Reason = schema.NoCoverage, "the tests pass even when this file is broken"
				x.remember(mutant, nil)
			}
			x.mutex.Lock()
			defer x.mutex.Unlock()
			unreached = append(unreached, survivors[0].File)
			return nil
		})
	})
	if len(unreached) > 0 {
		slices.Sort(unreached)
		x.target.notes = append(x.target.notes, fmt.Sprintf("The tests pass even when these files are broken, so their mutants count as uncovered: %s. "+
			"If tests are meant to run them, check that the command builds them anew, and loads no installed copy.", clip.List(unreached, 8)))
	}
	return err
}

// garbage is code in no language.
const garbage = " )]}'\"@ "

// broken puts garbage in a mutant's place, and at the end of its file, since either place
// alone may be inside a string or a template.
func broken(mutant *Mutant) *Mutant {
	replacement := strings.Join([]string{garbage, mutant.source[mutant.End:], garbage}, "\n")
	return &Mutant{Mutant: schema.Mutant{File: mutant.File, Start: mutant.Start, End: len(mutant.source), Replacement: replacement}, source: mutant.source}
}
