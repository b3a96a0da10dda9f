package mutate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// A testOrder learns which tests depend on others of their group, by tracing them apart from it.
type testOrder struct {
	coverage *coverage.Map
	mentions coverage.Mentions
	// facts are by a test's Place.
	facts []orderFacts
	// reached has what those traces reached.
	reached reachedAgain
}

type orderFacts struct {
	once sync.Once
	// fewest is the test after its prerequisites, or nil.
	fewest coverage.Batch
	// independent says that it has been seen to do apart from its group what it does within
	// it, and dependent that it has been seen not to.
	independent, dependent atomic.Bool
}

func newTestOrder(traced *coverage.Map, bodies []engine.Body, tree engine.Tree) *testOrder {
	return &testOrder{coverage: traced, mentions: traced.Mentions(bodies, tree), facts: make([]orderFacts, len(traced.Tests))}
}

// withPrerequisites returns the fewest tests with which a test passes and behaves as in the
// whole suite: itself, after those that set the variables and fill the caches it uses. It is nil
// for a test that only its whole group can speak for.
func (o *testOrder) withPrerequisites(ctx context.Context, worker *woven, subject *coverage.Test) (_ coverage.Batch, err error) {
	facts := &o.facts[subject.Place]
	facts.once.Do(func() { facts.fewest, err = o.findPrerequisites(ctx, worker, subject) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return facts.fewest, trial.Fatal(err)
}

func (o *testOrder) findPrerequisites(ctx context.Context, worker *woven, subject *coverage.Test) (coverage.Batch, error) {
	tests := o.withWriters(coverage.Batch{subject})
	if tests.Whole() {
		return tests, nil
	}
	run, err := o.trace(ctx, worker, tests)
	if err != nil || run.Failed() {
		return nil, err
	}
	if fillers := o.coverage.CacheFillers(subject, run); !lo.Every(tests, fillers) {
		tests = o.withWriters(append(fillers, subject))
		if run, err = o.trace(ctx, worker, tests); err != nil || run.Failed() {
			return nil, err
		}
	}
	// A path that it takes only apart from its group could show a mutant that the suite does not.
	return lo.Ternary(o.coverage.ActsAsInSuite(subject, run), tests, nil), nil
}

func (o *testOrder) withWriters(tests coverage.Batch) coverage.Batch {
	writers := lo.FlatMap(tests, func(test *coverage.Test, _ int) []*coverage.Test { return o.coverage.LastWriters(test, o.mentions) })
	return slices.SortedFunc(slices.Values(lo.Union(tests, writers)), coverage.InSuiteOrder)
}

// trace runs some tests without a mutant, and notes what they reach.
func (o *testOrder) trace(ctx context.Context, worker *woven, tests coverage.Batch) (trial.Result, error) {
	asked := o.coverage.Control(tests)
	asked.Trace, asked.FailFast = true, false
	run, err := worker.run(ctx, asked)
	if err != nil {
		return run, err
	}
	o.reached.add(run.TestRun)
	for _, result := range run.Tests {
		switch test := o.coverage.ByID[result.ID]; {
		case test == nil:
		case result.Status != engine.TestFailed && o.coverage.ReachesAll(test, result.Reached):
			o.facts[test.Place].independent.Store(true)
		default:
			o.facts[test.Place].dependent.Store(true)
		}
	}
	return run, nil
}

// areIndependent reports whether each test, apart from its group, still reaches all that it reaches within it.
func (o *testOrder) areIndependent(ctx context.Context, worker *woven, tests coverage.Batch) (bool, error) {
	isUnknown := func(test *coverage.Test) bool {
		return !o.facts[test.Place].independent.Load() && !o.facts[test.Place].dependent.Load()
	}
	if unknown := where(tests, isUnknown); len(unknown) > 0 {
		if _, err := o.trace(ctx, worker, unknown); trial.Fatal(err) != nil {
			return false, err
		}
	}
	return !slices.ContainsFunc(tests, func(test *coverage.Test) bool { return isUnknown(test) || o.facts[test.Place].dependent.Load() }), nil
}
