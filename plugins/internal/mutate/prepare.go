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

// prepare sets up the fast path, and returns the mutants that can take it.
func (c *campaign) prepare(ctx context.Context, benches []*bench, mutants []*Mutant) ([]*Mutant, error) {
	c.say("building %s with %s", c.area.language.Name, count(len(mutants), "mutant"))
	err := c.inSlot(ctx, func() error { return c.weave(ctx, benches[0], mutants) })
	if err == nil {
		err = c.trace(ctx, benches)
	}
	if errors.As(err, new(*RedBaseline)) || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		if _, err := benches[0].baseline(ctx); err != nil {
			return nil, err
		}
		note := fmt.Sprintf("The fast path does not work here, so each mutant runs the whole suite: %s", process.Tail(err.Error(), 12))
		c.say("%s", note)
		c.Notes = append(c.Notes, note)
		c.postpone(engine.Selection{}, mutants...)
		return nil, nil
	}

	alone := map[int]bool{}
	for _, number := range slices.Concat(c.weaving.Alone, c.fast.Alone) {
		alone[number] = true
	}
	var woven []*Mutant
	for _, mutant := range mutants {
		message, rejected := c.fast.NotViable[mutant.number]
		switch {
		case rejected:
			c.settle(mutant, schema.CompileError, message, nil)
		case alone[mutant.number]:
			c.postpone(engine.Selection{}, mutant)
		case len(c.atlas.groupsOf(mutant)) == 0:
			c.undetected(mutant, schema.NoCoverage)
		default:
			mutant.CoveredBy, woven = c.atlas.coveredBy(mutant), append(woven, mutant)
		}
	}
	c.say("%s reach %s", count(len(c.atlas.tests), "test"), count(len(woven), "mutant"))
	return woven, nil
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
	first.woven = c.area.search.Suite
	if c.weaving, err = c.area.findings.Weave(ctx, numbers); err != nil {
		return err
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
	if err := c.inSlot(ctx, func() error { return first.start(ctx) }); err != nil {
		return err
	}
	var starting sync.WaitGroup
	failures := make([]error, len(benches))
	for i, bench := range benches {
		starting.Go(func() {
			if bench == first {
				failures[i] = c.traceOn(ctx, first)
			} else {
				failures[i] = c.inSlot(ctx, func() error { return bench.start(ctx) })
			}
		})
	}
	starting.Wait()
	return cmp.Or(failures...)
}

func (c *campaign) traceOn(ctx context.Context, bench *bench) error {
	traced := func() (run trialRun, err error) {
		err = c.inSlot(ctx, func() error {
			run, err = bench.trial(ctx, engine.Trial{Trace: true, Timeout: cmp.Or(c.area.test.Timeout.Duration, suiteLimit)})
			return err
		})
		return run, err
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
	c.atlas = newAtlas(run, len(c.area.findings.Mutants), &c.tests)
	if len(c.atlas.upset) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("These tests fail when mutants are woven in, so they ran on the reference path for each mutant "+
			"that the others missed. If they read or time the code, list them in `mutation_unsafe`: %s.", strings.Join(c.atlas.upset, ", ")))
	}
	return nil
}

// undetected settles a mutant that no test of the fast path noticed, unless tests
// that can't run there still might.
func (c *campaign) undetected(mutant *Mutant, status schema.MutantStatus) {
	if len(c.atlas.upset) == 0 {
		c.settle(mutant, status, "", nil)
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.slow = append(c.slow, slowTrial{mutant, engine.Selection{IDs: c.atlas.upset}, status})
}
