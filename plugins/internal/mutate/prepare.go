package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// suiteLimit is the time limit of a run whose length is not known yet.
const suiteLimit = 10 * time.Minute

// prepare sets up the fast path, and returns the mutants that need trials on it.
func (c *campaign) prepare(ctx context.Context, mutants []*Mutant) ([]*Mutant, error) {
	c.say("building %s with %s", c.area.language.Name, count(len(mutants), "mutant"))
	unwoven, err := c.startFastPath(ctx, mutants)
	if err != nil || c.atlas == nil {
		c.postpone(engine.Selection{}, mutants...)
		return nil, err
	}
	if c.inputs = c.describeInputs(sortedBodies(c.weaving.Bodies)); c.inputs != nil {
		c.inputs.Opened = c.area.opened.Counts()
	}
	c.cache = c.openCache(ctx, mutants)
	alone := map[int]bool{}
	for _, number := range slices.Concat(c.weaving.Alone, c.fast.Alone) {
		alone[number] = true
	}
	var woven []*Mutant
	for _, mutant := range mutants {
		mutant.mark = mutant.number
		message, rejected := c.fast.NotViable[mutant.number]
		switch {
		case rejected:
			c.settle(mutant, schema.CompileError, message, nil)
		case alone[mutant.number] || slices.Contains(unwoven, mutant.File) || c.disputed[mutant.ID]:
			c.fallBack(mutant)
		case !c.settleEarly(mutant):
			woven = append(woven, mutant)
		}
	}
	c.slow = slices.DeleteFunc(c.slow, func(trial slowTrial) bool { return c.cache.recall(trial.mutant) })
	return woven, nil
}

// startFastPath returns the files that it had to leave unwoven. It leaves the atlas
// nil if there is no fast path at all.
func (c *campaign) startFastPath(ctx context.Context, mutants []*Mutant) (unwoven []string, err error) {
	failure := c.weaveAndTrace(ctx, mutants)
	if failure == nil || errors.As(failure, new(*RedBaseline)) || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), failure)
	}
	if _, err := c.benches[0].baseline(ctx); err != nil {
		return nil, err
	}
	unwoven, err = c.weaveAround(ctx, mutants, failure)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	note := unwovenNote(unwoven, failure)
	if err != nil {
		c.atlas, note = nil, "The fast path does not work here, so each mutant runs the whole suite: "+process.Tail(failure.Error(), 12)
	}
	c.say("%s", note)
	c.Notes = append(c.Notes, note)
	if c.atlas != nil {
		return unwoven, nil
	}
	// A worker that waits may hold a port that the reference path needs.
	return nil, c.closeBenches()
}

// settleEarly settles a woven mutant if the trace or an earlier run can, and reports whether it did.
func (c *campaign) settleEarly(mutant *Mutant) bool {
	if watch, watched := c.weaving.Watches[mutant.number]; watched {
		mutant.mark = watch.Mark
	}
	mutant.CoveredBy = c.atlas.coveredBy(mutant.number)
	switch {
	case len(mutant.CoveredBy) == 0:
		c.undetected(mutant, schema.NoCoverage, nil)
	case len(c.atlas.groupsOf(mutant.mark)) == 0:
		c.undetected(mutant, schema.Survived, nil)
	default:
		return c.cache.recall(mutant)
	}
	return true
}

func (c *campaign) weaveAndTrace(ctx context.Context, mutants []*Mutant) error {
	first := c.benches[0]
	if err := first.inSlot(ctx, func() error { return c.weave(ctx, first, mutants) }); err != nil {
		return err
	}
	return c.trace(ctx, c.benches)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (c *campaign) weave(ctx context.Context, first *bench, mutants []*Mutant) (err error) {
	var numbers []int
	for _, mutant := range mutants {
		numbers = append(numbers, mutant.number)
	}
	slices.Sort(numbers)
	if first.woven = c.area.takeSuite(); first.woven.Workspace == nil {
		if first.woven, err = c.openSuite(ctx, c.area); err != nil {
			return err
		}
	}
	if c.weaving, err = c.area.findings.Weave(ctx, numbers); err != nil {
		return err
	}
	c.mutated = nil
	for _, inFile := range GroupBy(mutants, func(m *Mutant) string { return m.File }) {
		c.mutated = append(c.mutated, inFile[0].File)
	}
	if err := first.writeWeaving(); err != nil {
		return err
	}
	c.fast, err = c.area.runner.Prepare(ctx, engine.Preparation{Suite: first.woven, Mutants: c.area.findings.Mutants, Weaving: c.weaving})
	return err
}

// trace runs the woven suite without a mutant, to learn what each test reaches.
// Meanwhile the other benches start.
func (c *campaign) trace(ctx context.Context, benches []*bench) error {
	first := benches[0]
	if err := first.inSlot(ctx, func() error { return first.start(ctx) }); err != nil {
		return err
	}
	var starting sync.WaitGroup
	failures := make([]error, len(benches))
	for i, bench := range benches {
		starting.Go(func() {
			if bench == first {
				failures[i] = guarded(func() error { return c.traceOn(ctx, first) })
			} else {
				failures[i] = guarded(func() error { return bench.inSlot(ctx, func() error { return bench.start(ctx) }) })
			}
		})
	}
	starting.Wait()
	return cmp.Or(failures...)
}

func (c *campaign) traceOn(ctx context.Context, bench *bench) error {
	traced := func() (run trialRun, err error) {
		return bench.uncontended(ctx, func() (trialRun, error) { return bench.trial(ctx, c.wholeTrace()) })
	}
	run, err := traced()
	if err != nil {
		return err
	}
	if run.failed() {
		// Either the tests are red, or some are flaky, or the weaving itself upsets them.
		if _, err := bench.baseline(ctx); err != nil {
			return err
		}
		first := run
		if run, err = traced(); err != nil {
			return err
		}
		if run.Failure != nil {
			return fmt.Errorf("the woven tests fail: %s\n%s", run.Failure.Message, process.Tail(run.Output, 10))
		}
		for _, test := range failedTests(first.TestRun) {
			if !slices.ContainsFunc(failedTests(run.TestRun), func(again engine.TestResult) bool { return again.ID == test.ID }) {
				c.doubts.markFlaky(test.ID, nameOf(&test))
			}
		}
	}
	if len(run.Tests) == 0 {
		return errors.New("the woven suite ran no test")
	}
	c.atlas = newAtlas(run, c.lastMark(), &c.tests)
	if len(c.atlas.upset) > 0 {
		c.doubts.noteOnce("upset", fmt.Sprintf("These tests fail when mutants are woven in, so they ran on the reference path for each mutant "+
			"that the others missed. If they read or time the code, list them in `mutation_unsafe`: %s.", strings.Join(c.atlas.upset, ", ")))
	}
	return nil
}

func (c *campaign) wholeTrace() engine.Trial {
	return engine.Trial{Trace: true, Timeout: cmp.Or(c.area.test.Timeout.Duration, suiteLimit)}
}

func (c *campaign) lastMark() int {
	last := len(c.area.findings.Mutants)
	for _, watch := range c.weaving.Watches {
		last = max(last, watch.Mark)
	}
	for _, body := range c.weaving.Bodies {
		last = max(last, body.Mark)
	}
	return last
}
