package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/clip"
	"github.com/cupel/cupel/schema"
)

// A mutant survives only if the tests ran it. A cache or a build can stand between
// a changed file and its tests, so each path checks that none does.

// laterReach has the mutants that a trace after the first has reached. A switch
// changes no file, so a cache that outlives a trial lets only the first run the code.
type laterReach struct {
	reached sync.Map
	whole   sync.Once
}

func (l *laterReach) add(run *engine.TestRun) {
	lists := [][]int{}
	for _, numbers := range run.Startup {
		lists = append(lists, numbers)
	}
	for _, test := range run.Tests {
		lists = append(lists, test.Reached)
	}
	for _, number := range slices.Concat(lists...) {
		if !l.has(number) {
			l.reached.Store(number, true)
		}
	}
}

func (l *laterReach) has(number int) bool {
	_, reached := l.reached.Load(number)
	return reached
}

var errCached = errors.New("the tests ran its code only once, so a cache may hide it from a switch")

// checkReach returns a *workerError unless the tests still run a survivor's code.
func (b *bench) checkReach(ctx context.Context, mutant *Mutant) error {
	if covering := b.atlas.covering(mutant.number); !b.later.has(mutant.number) && len(covering) > 0 {
		quickest := slices.MinFunc(covering, func(a, b *test) int { return int(cost(a.Duration) - cost(b.Duration)) })
		if _, err := b.observe(ctx, batch{quickest}); ignoreWorkerError(err) != nil {
			return err
		}
	}
	if !b.later.has(mutant.number) {
		b.later.whole.Do(func() {
			// Without an answer, the mutants that need it take the reference path.
			if run, err := b.trial(ctx, b.wholeTrace()); err == nil {
				b.later.add(run.TestRun)
			}
		})
	}
	if !b.later.has(mutant.number) {
		return errors.Join(context.Cause(ctx), &workerError{errCached})
	}
	return nil
}

// garbage is code in no language.
const garbage = " )]}'\"@ "

// checkFiles breaks each file whose mutants all survived the reference path. If the
// tests pass even so, they do not run that file, and its mutants are uncovered.
func (c *campaign) checkFiles(ctx context.Context, all []*Mutant) error {
	var unproven [][]*Mutant
	for _, inFile := range GroupBy(all, func(m *Mutant) string { return m.File }) {
		reached := slices.ContainsFunc(inFile, func(m *Mutant) bool {
			return m.Status.Detected() || m.Status == schema.CompileError || len(m.CoveredBy) > 0
		})
		survivors := slices.DeleteFunc(inFile, func(m *Mutant) bool { return m.Status != schema.Survived || m.Cached })
		if !reached && len(survivors) > 0 {
			unproven = append(unproven, survivors)
		}
	}
	var unreached []string
	err := share(ctx, c.benches, unproven, func(ctx context.Context, b *bench, survivors []*Mutant) error {
		return b.inSlot(ctx, func() error {
			if fails, err := b.failsBroken(ctx, survivors[0]); fails || err != nil {
				return ignoreWorkerError(err)
			}
			for _, mutant := range survivors {
				mutant.Status, mutant.Reason = schema.NoCoverage, "the tests pass even when this file is broken"
				c.cache.keep(mutant, nil)
			}
			c.mutex.Lock()
			defer c.mutex.Unlock()
			unreached = append(unreached, survivors[0].File)
			return nil
		})
	})
	if len(unreached) > 0 {
		slices.Sort(unreached)
		c.Notes = append(c.Notes, fmt.Sprintf("The tests pass even when these files are broken, so their mutants count as uncovered: %s. "+
			"If tests are meant to run them, check that the command builds them anew, and loads no installed copy.", clip.List(unreached, 8)))
	}
	return err
}

// failsBroken reports whether the tests fail with garbage in a mutant's place, and at
// the end of its file, since either place alone may be inside a string or a template.
func (b *bench) failsBroken(ctx context.Context, mutant *Mutant) (bool, error) {
	text := b.Sources[mutant.File].Text
	broken := &Mutant{Mutant: schema.Mutant{
		File: mutant.File, Start: mutant.Start, End: len(text), Replacement: strings.Join([]string{garbage, text[mutant.End:], garbage}, "\n"),
	}}
	selection := b.method.Selection
	selection.FailFast = true
	run, err := b.runPlain(ctx, broken, selection, 0)
	return err == nil && run.failed(), err
}

// markOf returns a mark that is reached whenever a mutant that has no switch can run, or zero.
func (c *campaign) markOf(mutant *Mutant) int {
	for _, body := range c.weaving.Bodies {
		if body.File == mutant.File && body.Start <= mutant.Start && mutant.End <= body.End {
			return body.Mark
		}
	}
	return 0
}

// fallBack sends a mutant that has no switch to the reference path, with what the trace says of the code around it.
func (c *campaign) fallBack(mutant *Mutant) {
	trial := slowTrial{mutant: mutant, otherwise: schema.Survived}
	if mark := c.markOf(mutant); mark != 0 {
		mutant.mark, mutant.CoveredBy = mark, c.atlas.coveredBy(mark)
		if len(mutant.CoveredBy) == 0 {
			trial.otherwise = schema.NoCoverage
		}
	}
	c.slow = append(c.slow, trial)
}
