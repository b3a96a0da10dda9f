package mutate

import (
	"context"
	"errors"
	"slices"

	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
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
	others = where(others, func(mutant *Mutant) bool { return mutant.Class == schema.Logic })
	method.mayLackTests = true
	err = c.head.eachTarget(ctx, method, func(ctx context.Context, target *target, method Method) error {
		rest := target.pending(others)
		if !slices.ContainsFunc(c.files, func(file string) bool { return c.head.concerns(target, file) }) {
			rest = nil
		}
		if len(rest) > 0 {
			ahead := c.traceAhead(ctx, target, &method)
			defer ahead.end()
			method.pick = func(ctx context.Context, head *execution) (func(*Mutant) bool, error) {
				isAffected, err := c.affectedIn(ctx, head, ahead)
				for _, mutant := range rest {
					mutant.affected = err == nil && isAffected(mutant)
				}
				return func(mutant *Mutant) bool { return isChosen[mutant] || mutant.affected }, err
			}
		}
		err := c.head.execute(ctx, target, slices.Concat(target.pending(chosen), rest), method)
		for _, mutant := range rest {
			mutant.affected = mutant.affected || target.lacksTests
		}
		return err
	})
	return where(others, func(mutant *Mutant) bool { return mutant.affected }), err
}

// affectedIn is called once the suite has been traced, or is known to have no trace.
func (c *Change) affectedIn(ctx context.Context, head *execution, ahead *baseTrace) (func(*Mutant) bool, error) {
	lost, err := c.mayBeLost(ctx, head, ahead)
	ahead.end()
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

func (c *Change) mayBeLost(ctx context.Context, head *execution, ahead *baseTrace) (lossRule, error) {
	base := c.baseOf(head.target)
	if base == nil {
		return always(false), nil
	}
	if head.impact == nil {
		_, err := head.checkBaseline(ctx, head.jobs[0])
		return always(c.altersUntraced(head.target)), err
	}
	if !slices.ContainsFunc(c.files, head.impact.Now.MayUse) {
		return always(false), nil
	}
	if head.sealed {
		if rule, err := ahead.compare(head); rule != nil && err == nil {
			return rule, context.Cause(ctx)
		}
	}
	ahead.end()
	var rule lossRule
	trace := func() (err error) {
		rule, err = c.traceBase(ctx, base, head.method).compare(head)
		return err
	}
	err := trace()
	if red := (*RedBaseline)(nil); errors.As(err, &red) && red.looksContended() {
		// A worker that waits can hold a port.
		if restartErr := head.withoutWorkers(ctx, func() { err = trace() }); restartErr != nil {
			return nil, restartErr
		}
	}
	base.failure = err
	if rule == nil {
		rule = always(false)
	}
	return rule, context.Cause(ctx)
}

func (c *Change) baseOf(head *target) *target {
	for _, base := range c.base.targets {
		if base.language == head.language && base.suite == head.suite {
			return base
		}
	}
	return nil
}

// compareTraces is called while the base's execution is open. It has no coverage if it only recalled a whole run.
func (c *Change) compareTraces(ctx context.Context, base, head *execution) lossRule {
	if base.impact == nil {
		return always(c.altersUntraced(head.target))
	}
	changed := head.impact.Since(ctx, base.impact.Now, c.testSide(head.target))
	if len(changed.Shared) > 0 {
		return always(true)
	}
	// Tests are numbered apart in each analysis. One that is altered, or gone, has no number here.
	numbers := map[int32]int32{}
	for _, test := range base.impact.Now.Tests {
		if now := head.coverage.ByID[test.ID]; now != nil && !changed.Tests[test.ID] {
			numbers[base.target.tests.number(schema.TestName{File: test.File, Name: test.Name})] = now.Number
		}
	}
	beyondTrace := base.reachedApart(ctx, changed.Tests)
	return func(before, now *Mutant) bool {
		if len(changed.Tests) > 0 && beyondTrace(before) {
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
func (x *execution) reachedApart(ctx context.Context, ids map[string]bool) func(*Mutant) bool {
	if x.coverage == nil {
		return func(mutant *Mutant) bool { return mutant.FellBack || mutant.killerID == "" || ids[mutant.killerID] }
	}
	reached, unsure, noSwitch := &reachedAgain{}, map[*coverage.Group]bool{}, map[*Mutant]bool{}
	job := x.jobs[0]
	for _, group := range x.coverage.Groups {
		tests := where(group.Tests, func(test *coverage.Test) bool { return ids[test.ID] })
		if len(tests) == 0 || tests.Whole() {
			continue
		}
		err := job.inSlot(ctx, func() error {
			run, err := x.order.trace(ctx, &job.woven, tests)
			if err == nil {
				reached.add(run.TestRun)
				unsure[group] = run.Failed()
			}
			return err
		})
		unsure[group] = unsure[group] || err != nil
	}
	for _, next := range x.fallbacks {
		noSwitch[next.mutant] = true
	}
	return func(mutant *Mutant) bool {
		return reached.has(mutant.number) || noSwitch[mutant] || mutant.FellBack || x.coverage.NeedsWriting(mutant.File) ||
			slices.ContainsFunc(x.coverage.GroupsOf(mutant.number), func(group *coverage.Group) bool { return unsure[group] })
	}
}

// withoutWorkers does some work while the execution has no process alive.
func (x *execution) withoutWorkers(ctx context.Context, work func()) error {
	for _, job := range x.jobs {
		if err := job.woven.stopWorker(); err != nil {
			return err
		}
	}
	work()
	return x.jobs[0].inSlot(ctx, func() error { return x.startWorker(x.jobs[0]) })
}
