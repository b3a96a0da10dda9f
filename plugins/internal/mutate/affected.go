package mutate

import (
	"context"
	"errors"
	"slices"

	"github.com/cupel/cupel/schema"
)

// Test judges the chosen mutants, and of the others those whose kill the change can have
// cost. It returns the latter. They are the logic mutants:
//
//   - of a function that was edited;
//   - that a test reached at the base, if that test or something it uses has changed;
//   - that a test reached at the base, and no longer does.
func (c *Change) Test(ctx context.Context, chosen, others []*Mutant, method Method) (affected []*Mutant, err error) {
	isChosen := map[*Mutant]bool{}
	for _, mutant := range chosen {
		isChosen[mutant] = true
	}
	others = slices.DeleteFunc(slices.Clone(others), func(mutant *Mutant) bool { return mutant.Class != schema.Logic })
	picked := map[*Mutant]bool{}
	method.mayLackTests = true
	for _, area := range c.head.areas {
		rest, method := area.pending(others), method
		if !slices.ContainsFunc(c.files, func(file string) bool { return c.head.concerns(area, file) }) {
			rest = nil
		}
		if len(rest) > 0 {
			method.pick = func(ctx context.Context, head *campaign) (func(*Mutant) bool, error) {
				isAffected, err := c.affectedIn(ctx, head)
				for _, mutant := range rest {
					picked[mutant] = err == nil && isAffected(mutant)
				}
				return func(mutant *Mutant) bool { return isChosen[mutant] || picked[mutant] }, err
			}
		}
		if err = c.head.testArea(ctx, area, slices.Concat(area.pending(chosen), rest), method); err != nil {
			break
		}
		for _, mutant := range rest {
			picked[mutant] = picked[mutant] || area.lacksTests
		}
	}
	return slices.DeleteFunc(others, func(mutant *Mutant) bool { return !picked[mutant] }), err
}

// affectedIn is called once the suite has been traced, or is known to have no trace.
func (c *Change) affectedIn(ctx context.Context, head *campaign) (func(*Mutant) bool, error) {
	lost, err := c.mayBeLost(ctx, head)
	return func(mutant *Mutant) bool {
		before := c.before[mutant]
		if before == nil {
			return c.has(mutant.File)
		}
		if before.Status != schema.Pending && before.Status != schema.RuntimeError && !before.Status.Detected() {
			return false
		}
		return c.edited[[2]string{mutant.File, mutant.Function}] || lost(before, mutant)
	}, err
}

// A lossRule says whether a mutant can have lost the kill of its counterpart at the base.
type lossRule func(before, now *Mutant) bool

func always(answer bool) lossRule { return func(_, _ *Mutant) bool { return answer } }

func (c *Change) mayBeLost(ctx context.Context, head *campaign) (lossRule, error) {
	base := c.baseOf(head.area)
	if base == nil {
		return always(false), nil
	}
	if head.inputs == nil {
		_, err := head.benches[0].baseline(ctx)
		return always(c.altersUntraced(head.area)), err
	}
	if !slices.ContainsFunc(c.files, head.inputs.mayUse) {
		return always(false), nil
	}
	rule := always(false)
	method := head.method.atBase()
	method.traceOnly = true
	method.pick = func(ctx context.Context, traced *campaign) (func(*Mutant) bool, error) {
		rule = c.compareTraces(ctx, traced, head)
		return func(*Mutant) bool { return false }, context.Cause(ctx)
	}
	trace := func() error { return c.base.testArea(ctx, base, base.pending(c.base.Mutants), method) }
	err := trace()
	if red := (*RedBaseline)(nil); errors.As(err, &red) && red.looksContended() {
		// A worker that waits can hold a port.
		if restartErr := head.withoutWorkers(ctx, func() { err = trace() }); restartErr != nil {
			return nil, restartErr
		}
	}
	c.failures[base] = err
	return rule, context.Cause(ctx)
}

func (c *Change) baseOf(head *area) *area {
	for _, base := range c.base.areas {
		if base.language == head.language && base.suite == head.suite {
			return base
		}
	}
	return nil
}

// compareTraces is called while the base's campaign is open. It has no atlas if it only recalled a whole run.
func (c *Change) compareTraces(ctx context.Context, base, head *campaign) lossRule {
	if base.inputs == nil {
		return always(c.altersUntraced(head.area))
	}
	changed := head.impactSince(ctx, base.inputs, c.testSide(head.area))
	if len(changed.shared) > 0 {
		return always(true)
	}
	// Tests are numbered apart in each survey. One that is altered, or gone, has no number here.
	numbers := map[int32]int32{}
	for _, test := range base.inputs.Tests {
		if now := head.atlas.byID[test.ID]; now != nil && !changed.tests[test.ID] {
			numbers[base.tests.indexOf(schema.TestName{File: test.File, Name: test.Name})] = now.number
		}
	}
	beyondTrace := base.reachedApart(ctx, changed.tests)
	return func(before, now *Mutant) bool {
		if len(changed.tests) > 0 && beyondTrace(before) {
			return true
		}
		covering := slices.Sorted(slices.Values(now.CoveredBy))
		return slices.ContainsFunc(before.CoveredBy, func(test int32) bool {
			number, unaltered := numbers[test]
			_, stillReaches := slices.BinarySearch(covering, number)
			return !unaltered || !stillReaches
		})
	}
}

// reachedApart tells which mutants some tests can kill without reaching them in the
// suite's trace: those behind a cache that another test fills, and those without a switch.
func (c *campaign) reachedApart(ctx context.Context, ids map[string]bool) func(*Mutant) bool {
	if c.atlas == nil {
		return func(mutant *Mutant) bool { return mutant.FellBack || mutant.suspect == "" || ids[mutant.suspect] }
	}
	reached, unsure, slow := &laterReach{}, map[*group]bool{}, map[*Mutant]bool{}
	bench := c.benches[0]
	for _, group := range c.atlas.groups {
		tests := slices.DeleteFunc(slices.Clone(group.tests), func(test *test) bool { return !ids[test.ID] })
		if len(tests) == 0 || tests.whole() {
			continue
		}
		err := bench.inSlot(ctx, func() error {
			run, err := bench.observe(ctx, tests)
			if err == nil {
				reached.add(run.TestRun)
				unsure[group] = run.failed()
			}
			return err
		})
		unsure[group] = unsure[group] || err != nil
	}
	for _, trial := range c.slow {
		slow[trial.mutant] = true
	}
	return func(mutant *Mutant) bool {
		return reached.has(mutant.number) || slow[mutant] || mutant.FellBack || c.atlas.needsWriting(mutant) ||
			slices.ContainsFunc(c.atlas.groupsOf(mutant.number), func(group *group) bool { return unsure[group] })
	}
}

// withoutWorkers does some work while the campaign has no process alive.
func (c *campaign) withoutWorkers(ctx context.Context, work func()) error {
	for _, bench := range c.benches {
		if err := bench.worker.Close(); err != nil {
			return err
		}
		bench.worker = nil
	}
	work()
	for _, bench := range c.benches {
		if err := bench.inSlot(ctx, func() error { return bench.start(ctx) }); err != nil {
			return err
		}
	}
	return nil
}
