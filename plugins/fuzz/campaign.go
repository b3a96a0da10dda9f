package fuzz

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A campaign is the fuzzing of one block's targets, or of one part's.
type campaign struct {
	*block
	budget budget
	hunts  []*hunt
	// idle has the workspaces between two targets, so that a world is set up once a job.
	idle  chan *world.Workspace
	ended atomic.Int32
}

func newCampaign(b *block) *campaign {
	mine := targetsOf(b.call.Part, b.targets)
	c := &campaign{
		block:  b,
		budget: newBudget(b.settings, len(mine), len(b.targets)),
		idle:   make(chan *world.Workspace, len(mine)),
	}
	for _, one := range mine {
		c.hunts = append(c.hunts, newHunt(one, newCorpus(b.call, one)))
	}
	return c
}

func (c *campaign) work() *engine.Work {
	work := &engine.Work{Finish: c.finish}
	for _, h := range c.hunts {
		work.Tasks = append(work.Tasks, engine.Task{Name: h.Name, Run: func(ctx context.Context) error {
			c.progress(0)
			defer c.progress(1)
			return c.fuzz(ctx, h, c.budget.first(len(c.hunts)))
		}})
	}
	return work
}

func (c *campaign) progress(ended int32) {
	c.call.Observer.Progress(c.call.Block.Address, int(c.ended.Add(ended)), len(c.hunts), "targets")
}

// fuzz gives one target one round, and says how it went.
func (c *campaign) fuzz(ctx context.Context, h *hunt, limit time.Duration) error {
	err := c.withFuzzer(ctx, h.target, func(fuzzer Fuzzer) error { return h.round(ctx, fuzzer, limit) })
	h.settle(ctx, err)
	if h.finding != nil {
		// The log has the input even if cupel is killed before its summary.
		c.call.Observer.Say(c.call.Block.Address, headline(*h.finding)+", on the input "+quoteInput(h.finding.Input))
	} else if err == nil {
		c.call.Observer.Say(c.call.Block.Address, h.Name+": "+statistics(h.result))
	}
	return err
}

func (c *campaign) withFuzzer(ctx context.Context, one target, use func(Fuzzer) error) error {
	release, err := c.call.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	var workspace *world.Workspace
	select {
	case workspace = <-c.idle:
		_, err = workspace.Reset()
	default:
		if workspace, err = c.call.Open(ctx, c.world); err != nil {
			return err
		}
	}
	defer func() { c.idle <- workspace }()
	if err != nil {
		return err
	}
	fuzzer, err := c.build(ctx, one, workspace)
	if err != nil {
		return err
	}
	return use(fuzzer)
}

// spendTheRest shares the time of the targets that ended early among the others.
func (c *campaign) spendTheRest(ctx context.Context) {
	for before := len(c.hunts); ctx.Err() == nil; {
		going := slices.DeleteFunc(slices.Clone(c.hunts), func(h *hunt) bool { return h.result.Status != schema.StepPassed })
		var spent, busiest time.Duration
		for _, h := range c.hunts {
			spent += h.spent
		}
		for _, h := range going {
			busiest = max(busiest, h.spent)
		}
		limit := c.budget.further(len(going), spent, busiest)
		if limit == 0 || len(going) == before {
			return
		}
		before = len(going)
		var rounds sync.WaitGroup
		for _, h := range going {
			rounds.Go(func() { _ = c.fuzz(ctx, h, limit) }) // The hunt keeps its error.
		}
		rounds.Wait()
	}
}

func (c *campaign) finish(ctx context.Context) (engine.Outcome, error) {
	c.spendTheRest(ctx)
	var result schema.Fuzz
	var cleanup error
	close(c.idle)
	for workspace := range c.idle {
		cleanup = errors.Join(cleanup, workspace.Close())
	}
	for _, h := range c.hunts {
		cleanup = errors.Join(cleanup, h.corpus.close())
		result.Targets = append(result.Targets, h.result)
		if h.finding != nil {
			result.Findings = append(result.Findings, *h.finding)
		}
	}
	if cleanup != nil {
		c.call.Observer.Say(c.call.Block.Address, "could not clean up: "+cleanup.Error())
	}
	return conclude(c.call, result)
}
