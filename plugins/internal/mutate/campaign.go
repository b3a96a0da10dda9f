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

	// pick narrows the mutants to judge, once the suite has been traced. It may be nil.
	pick func(context.Context, *campaign) (func(*Mutant) bool, error)
	// traceOnly says that pick will choose none, so that one job is enough.
	traceOnly bool
	// mayLackTests makes a suite without tests leave its mutants uncovered, which is otherwise an error.
	mayLackTests bool
}

func (m Method) atBase() Method {
	return Method{Reference: m.Reference, Remember: m.Remember, mayLackTests: true}
}

// Test gives each of the chosen mutants that is Pending its status. When the
// context ends, those not reached stay Pending. A suite that fails without any
// mutant gives a *RedBaseline.
func (s *Survey) Test(ctx context.Context, chosen []*Mutant, method Method) error {
	for _, area := range s.areas {
		if err := s.testArea(ctx, area, area.pending(chosen), method); err != nil {
			return err
		}
	}
	return nil
}

func (a *area) pending(mutants []*Mutant) []*Mutant {
	return slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return m.area != a || m.Status != schema.Pending })
}

func (s *Survey) testArea(ctx context.Context, area *area, mutants []*Mutant, method Method) error {
	if len(mutants) == 0 {
		return nil
	}
	c := &campaign{Survey: s, area: area, method: method, tally: &tally{survey: s, total: len(mutants)}}
	defer c.tally.finish()
	err := c.runOrRepeat(ctx, mutants)
	if method.mayLackTests && err != nil && ctx.Err() == nil && (errors.As(err, new(noTests)) || !s.hasTestFile(area)) {
		area.lacksTests, err = true, nil
		for _, mutant := range mutants {
			mutant.Status, mutant.Reason = schema.NoCoverage, "the suite has no test"
		}
	}
	return err
}

// A campaign tests the mutants of one area.
type campaign struct {
	*Survey
	area   *area
	method Method
	tally  *tally

	benches []*bench
	// These are set on the fast path.
	weaving *engine.Weaving
	// mutated has the files of the woven mutants.
	mutated []string
	fast    *engine.FastPath
	atlas   *atlas
	inputs  *inputs
	// setting, disputed and cache are set where results are remembered. disputed has the
	// IDs of the mutants that an audit found the fast path wrong about.
	setting  []byte
	disputed map[string]bool
	cache    *cache
	// readers has, by data file, the test files that open it. It is worked out when first needed.
	readers map[string][]string
	plain   plainBaseline
	doubts  doubts
	killers killerCheck
	later   laterReach

	mutex sync.Mutex
	// slow are the mutants that wait for the reference path.
	slow []slowTrial
}

// run judges the mutants, and judges them again one at a time if the jobs collide.
// It returns the campaign that came to an end.
func (c *campaign) run(ctx context.Context, mutants []*Mutant) (*campaign, error) {
	notes := len(c.Notes)
	err := c.runOnce(ctx, mutants)
	if found := (*collision)(nil); errors.As(err, &found) && c.area.collision == nil {
		c.area.collision = found
		c.say("%s", c.Secrets.Text(found.Error()))
		c.reopen(slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return m.Status == schema.Pending }))
		for _, mutant := range mutants {
			mutant.FellBack = false
		}
		c.cache.finish(err)
		c.Notes = append(c.Notes[:notes], found.Error())
		c = &campaign{Survey: c.Survey, area: c.area, method: c.method, tally: c.tally, setting: c.setting, disputed: c.disputed}
		err = c.runOnce(ctx, mutants)
	}
	return c, err
}

func (c *campaign) runOnce(ctx context.Context, mutants []*Mutant) (err error) {
	jobs := min(c.Jobs, len(mutants))
	if c.area.collision != nil || c.method.traceOnly {
		jobs = 1
	}
	for range jobs {
		c.benches = append(c.benches, &bench{campaign: c})
	}
	defer func() {
		c.cache.finish(err)
		err = errors.Join(err, c.closeBenches())
	}()
	var woven []*Mutant
	if c.hasFastPath() {
		woven, err = c.prepare(ctx, mutants)
	} else {
		c.benches[0].plain = c.area.takeSuite()
		c.postpone(c.method.Selection, mutants...)
	}
	if err == nil && c.method.pick != nil {
		woven, err = c.keepPicked(ctx, woven)
	}
	if err == nil && len(woven) > 0 {
		c.say("%s to judge with %s", count(len(woven), "mutant"), count(len(c.atlas.tests), "test"))
		err = c.runFast(ctx, woven)
	}
	if err == nil && len(c.slow) > 0 {
		err = c.runSlow(ctx, c.hasFastPath())
	}
	if err == nil {
		err = c.checkKillers(ctx, true)
	}
	if err == nil && len(c.slow) > 0 {
		err = c.checkFiles(ctx, mutants)
	}
	c.Notes = append(c.Notes, c.doubts.notes()...)
	return err
}

func (c *campaign) closeBenches() (err error) {
	for _, bench := range c.benches {
		err = errors.Join(err, bench.close())
	}
	return err
}

func (c *campaign) hasFastPath() bool {
	return !c.method.Reference && c.area.runner.Prepare != nil && c.area.findings.Weave != nil
}

// keepPicked drops the mutants that the method does not pick, which stay Pending.
func (c *campaign) keepPicked(ctx context.Context, woven []*Mutant) ([]*Mutant, error) {
	picked, err := c.method.pick(ctx, c)
	if err != nil {
		return nil, err
	}
	waiting := len(woven) + len(c.slow)
	woven = slices.DeleteFunc(woven, func(m *Mutant) bool { return !picked(m) })
	c.slow = slices.DeleteFunc(c.slow, func(trial slowTrial) bool { return !picked(trial.mutant) })
	c.tally.add(waiting - len(woven) - len(c.slow))
	return woven, nil
}

func (c *campaign) runFast(ctx context.Context, woven []*Mutant) (err error) {
	for err == nil && len(woven) > 0 {
		if err = c.judgeAll(ctx, woven); err == nil {
			err = c.checkKillers(ctx, true)
		}
		if err == nil {
			woven = c.reopen(c.doubts.takeDoubted())
		}
	}
	return err
}

// reopen takes back the results of some mutants, and returns them.
func (c *campaign) reopen(mutants []*Mutant) []*Mutant {
	for _, mutant := range mutants {
		mutant.Status, mutant.Reason, mutant.KilledBy, mutant.Cached, mutant.suspect = schema.Pending, "", nil, false, ""
		c.tally.add(-1)
		c.cache.forget(mutant)
	}
	return mutants
}

// chunkSize bounds the mutants of one function that a bench takes at a time.
const chunkSize = 24

// judgeAll hands out mutants function by function. What a bench learns about
// killers stays within a chunk, so the tests that run for a mutant do not depend
// on the number of jobs or parts.
func (c *campaign) judgeAll(ctx context.Context, mutants []*Mutant) error {
	var chunks [][]*Mutant
	for _, function := range ByFunction(mutants) {
		chunks = slices.AppendSeq(chunks, slices.Chunk(function, chunkSize))
	}
	// Small chunks last, so that the benches end together.
	slices.SortStableFunc(chunks, func(a, b []*Mutant) int { return len(b) - len(a) })
	return share(ctx, c.benches, chunks, func(ctx context.Context, bench *bench, chunk []*Mutant) error {
		var killers history
		for _, mutant := range chunk {
			if err := bench.inSlot(ctx, func() error { return bench.judge(ctx, mutant, &killers) }); err != nil {
				return err
			}
			if err := c.checkKillers(ctx, false); err != nil {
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
	return groupBy(mutants, keyOf)
}

func groupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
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
				if err := guarded(func() error { return work(ctx, bench, item) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// guarded turns a plugin's panic, in a goroutine of this package, into an error.
func guarded(work func() error) error {
	_, err := engine.Guarded(func() (struct{}, error) { return struct{}{}, work() })
	return err
}

func (s *Survey) say(format string, args ...any) {
	s.Observer.Say(s.Address, fmt.Sprintf(format, args...))
}
