package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A Method says how to test mutants. The zero value is the fast path.
type Method struct {
	// Reference writes each mutant into a world and runs the Selection.
	Reference bool
	Selection engine.Selection
	// Remember lets the fast path use what earlier runs found, and keep what this one finds.
	Remember bool
}

// Test gives each of the chosen mutants that is Pending its status. When the
// context ends, those not reached stay Pending. A suite that fails without any
// mutant gives a *RedBaseline.
func (s *Survey) Test(ctx context.Context, chosen []*Mutant, method Method) error {
	pending := slices.DeleteFunc(slices.Clone(chosen), func(m *Mutant) bool { return m.Status != schema.Pending })
	tally := &tally{survey: s, total: len(pending)}
	defer tally.finish()
	for _, area := range s.areas {
		mutants := slices.DeleteFunc(slices.Clone(pending), func(m *Mutant) bool { return m.area != area })
		if len(mutants) == 0 {
			continue
		}
		campaign := &campaign{Survey: s, area: area, method: method, tally: tally}
		if err := campaign.runOrRepeat(ctx, mutants); err != nil {
			return err
		}
	}
	return nil
}

// A campaign tests the mutants of one area.
type campaign struct {
	*Survey
	area   *area
	method Method
	tally  *tally

	// weaving, fast and atlas are set on the fast path.
	weaving *engine.Weaving
	fast    *engine.FastPath
	atlas   *atlas
	// setting and journal are set where results are remembered.
	setting []byte
	journal *journal
	plain   plainBaseline
	doubts  doubts

	mutex sync.Mutex
	// slow are the mutants that wait for the reference path.
	slow []slowTrial
}

func (c *campaign) run(ctx context.Context, mutants []*Mutant) (err error) {
	benches := make([]*bench, min(c.Jobs, len(mutants)))
	for i := range benches {
		benches[i] = &bench{campaign: c}
	}
	defer func() {
		c.journal.save()
		for _, bench := range benches {
			err = errors.Join(err, bench.close())
		}
	}()
	if c.hasFastPath() {
		err = c.runFast(ctx, benches, mutants)
	} else {
		benches[0].plain = c.area.takeSuite()
		c.postpone(c.method.Selection, mutants...)
	}
	if err == nil && len(c.slow) > 0 {
		err = c.runSlow(ctx, benches, c.hasFastPath())
	}
	c.Notes = append(c.Notes, c.doubts.notes()...)
	return err
}

func (c *campaign) hasFastPath() bool {
	return !c.method.Reference && c.area.runner.Prepare != nil && c.area.findings.Weave != nil
}

func (c *campaign) runFast(ctx context.Context, benches []*bench, mutants []*Mutant) error {
	woven, err := c.prepare(ctx, benches, mutants)
	if err != nil {
		return err
	}
	err = c.judgeAll(ctx, benches, woven)
	for doubted := c.reopenDoubted(); err == nil && len(doubted) > 0; doubted = c.reopenDoubted() {
		err = c.judgeAll(ctx, benches, doubted)
	}
	return err
}

// reopenDoubted takes back the kills that a test made before it turned out flaky.
func (c *campaign) reopenDoubted() []*Mutant {
	doubted := c.doubts.takeDoubted()
	for _, mutant := range doubted {
		mutant.Status, mutant.Reason, mutant.KilledBy = schema.Pending, "", nil
		c.tally.add(-1)
		c.journal.forget(mutant)
	}
	return doubted
}

// chunkSize bounds the mutants of one function that a bench takes at a time.
const chunkSize = 24

// judgeAll hands out mutants function by function. What a bench learns about
// killers stays within a chunk, so the tests that run for a mutant do not depend
// on the number of jobs or parts.
func (c *campaign) judgeAll(ctx context.Context, benches []*bench, mutants []*Mutant) error {
	var chunks [][]*Mutant
	for _, function := range ByFunction(mutants) {
		chunks = slices.AppendSeq(chunks, slices.Chunk(function, chunkSize))
	}
	// Small chunks last, so that the benches end together.
	slices.SortStableFunc(chunks, func(a, b []*Mutant) int { return len(b) - len(a) })
	return share(ctx, benches, chunks, func(ctx context.Context, bench *bench, chunk []*Mutant) error {
		var killers history
		for _, mutant := range chunk {
			if err := c.inSlot(ctx, func() error { return bench.judge(ctx, mutant, &killers) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// ByFunction groups mutants by file and function, in order of appearance.
func ByFunction(mutants []*Mutant) [][]*Mutant {
	return GroupBy(mutants, func(mutant *Mutant) [2]string { return [2]string{mutant.File, mutant.Function} })
}

// GroupBy groups mutants by a key, in order of appearance.
func GroupBy[K comparable](mutants []*Mutant, keyOf func(*Mutant) K) [][]*Mutant {
	var groups [][]*Mutant
	places := map[K]int{}
	for _, mutant := range mutants {
		key := keyOf(mutant)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], mutant)
	}
	return groups
}

// share lets each bench take the next item until there are none.
func share[T any](ctx context.Context, benches []*bench, items []T, work func(context.Context, *bench, T) error) error {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for _, bench := range benches {
		group.Go(func() error {
			for item := range queue {
				if err := work(ctx, bench, item); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (s *Survey) inSlot(ctx context.Context, work func() error) error {
	release, err := s.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

func (s *Survey) say(format string, args ...any) {
	s.Observer.Say(s.Address, fmt.Sprintf(format, args...))
}
