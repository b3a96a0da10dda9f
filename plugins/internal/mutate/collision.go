package mutate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
)

// A collision is the finding that tests fail when two jobs run them at once, over a
// port, a database or a file outside the workspace. No result of such jobs counts.
type collision struct{ test, message string }

func (c *collision) Error() string {
	return fmt.Sprintf("The tests collide when two jobs run them at once, so mutants were tested one at a time, as with --jobs 1. "+
		"Give each run its own ports, databases and files to use more. The first was %s: %s", c.test, c.message)
}

// contended matches the usual words for a resource that another process holds.
var contended = regexp.MustCompile(`(?i)address (is )?already in use|EADDRINUSE|only one usage of each socket|database (table )?is locked|SQLITE_BUSY`)

func (r trialRun) looksContended() bool {
	if r.TestRun == nil {
		return false
	}
	_, failure := r.FirstFailure()
	return failure != nil && (contended.MatchString(failure.Message) || contended.MatchString(r.Output))
}

func (r *RedBaseline) looksContended() bool {
	return contended.MatchString(fmt.Sprint(r.Tests, r.Output))
}

// A control runs some tests without a mutant, on any bench.
type control func(context.Context, *bench) (trialRun, error)

const (
	collisionRounds = 8
	// enoughFailures in pairs, with none in twice as many runs alone, come from a flaky test once in eighty times.
	enoughFailures = 4
)

// collides returns a *collision if tests fail beside a copy of themselves, and never
// alone. Unless they are suspected, one clean round clears them. The other jobs must be paused.
func (c *campaign) collides(ctx context.Context, tests control, suspected bool) error {
	var failures []trialRun
	for round := 0; len(c.benches) > 1 && round < collisionRounds; round++ {
		failed, err := c.inPair(ctx, tests)
		if err != nil || failed == nil && !suspected && len(failures) == 0 {
			return ignoreWorkerError(err)
		}
		if failed == nil {
			continue
		}
		failures = append(failures, *failed)
		for range 4 {
			if alone, err := tests(ctx, c.benches[0]); err != nil || alone.failed() {
				return ignoreWorkerError(err)
			}
		}
		if len(failures) == enoughFailures || failed.looksContended() {
			return describeCollision(*failed)
		}
	}
	// What is too rare to tell from a flaky test is treated as one.
	for _, failed := range failures {
		if test, _ := failed.FirstFailure(); test != nil {
			c.doubts.markFlaky(test.ID, nameOf(test))
		}
	}
	return nil
}

func describeCollision(run trialRun) *collision {
	test, failure := run.FirstFailure()
	found := &collision{"the suite as a whole", brief(failure.Message)}
	if test != nil {
		found.test = nameOf(test)
	}
	return found
}

func ignoreWorkerError(err error) error {
	if errors.As(err, new(*workerError)) {
		return nil
	}
	return err
}

// inPair runs tests on two benches in step, which is when they are likeliest to
// collide. It returns a run that failed, if any.
func (c *campaign) inPair(ctx context.Context, tests control) (*trialRun, error) {
	var runs [2]trialRun
	var pair errgroup.Group
	for i := range runs {
		pair.Go(func() (err error) {
			runs[i], err = engine.Guarded(func() (trialRun, error) { return tests(ctx, c.benches[i]) })
			return err
		})
	}
	if err := pair.Wait(); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(runs[:], trialRun.failed); at >= 0 {
		return &runs[at], nil
	}
	return nil, nil
}

// killerCheck has the tests whose kills have yet to be checked for collisions. Most
// collisions show as a kill that does not repeat, but most kills are not repeated.
type killerCheck struct {
	mutex sync.Mutex
	// waiting has each group's killers, with the tests that they need.
	waiting map[*group]batch
	known   map[*test]bool
	// due is the number of killers at which the next check runs. It doubles, as each check pauses all jobs.
	due int
}

func (k *killerCheck) add(killer *test, with batch) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.known == nil {
		k.known, k.waiting = map[*test]bool{}, map[*group]batch{}
	}
	if !k.known[killer] {
		k.known[killer] = true
		k.waiting[killer.group] = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(k.waiting[killer.group], with)), byPlace))
	}
}

func (k *killerCheck) take(last bool) []batch {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if !last && len(k.known) <= k.due {
		return nil
	}
	batches := slices.SortedFunc(maps.Values(k.waiting), func(a, b batch) int { return byPlace(a[0], b[0]) })
	k.due = 2 * len(k.known)
	clear(k.waiting)
	return batches
}

// checkKillers runs the new killers in pairs, if enough have come together or these are the last.
func (c *campaign) checkKillers(ctx context.Context, last bool) error {
	batches := c.killers.take(last)
	if len(batches) == 0 || len(c.benches) < 2 {
		return nil
	}
	return c.alone(ctx, func() error {
		for _, tests := range batches {
			if err := c.collides(ctx, tests.control, false); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tests batch) control(ctx context.Context, b *bench) (trialRun, error) {
	trial := b.trialOf(nil, tests)
	trial.Timeout *= patience
	return b.trial(ctx, trial)
}

func plainControl(selection engine.Selection) control {
	selection.FailFast = true
	return func(ctx context.Context, b *bench) (trialRun, error) { return b.runPlain(ctx, nil, selection, 0) }
}

// alone does some work while no other job of the run does. The caller holds no slot.
func (s *Survey) alone(ctx context.Context, work func() error) error {
	release, err := s.AcquireAll(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// inSlot does some work in one of the run's job slots, or in all of them where the tests collide.
func (b *bench) inSlot(ctx context.Context, work func() error) (err error) {
	if b.area.collision != nil {
		return b.alone(ctx, work)
	}
	if b.release, err = b.Acquire(ctx); err != nil {
		return err
	}
	defer func() { b.release() }()
	return work()
}

// pausingOthers is alone, for work within inSlot.
func (b *bench) pausingOthers(ctx context.Context, work func() error) error {
	b.release()
	if err := b.alone(ctx, work); err != nil {
		return err
	}
	release, err := b.Acquire(ctx)
	if err == nil {
		b.release = release
	}
	return err
}

// isolate returns what an experiment needs to settle a doubt with the other jobs paused.
func (b *bench) isolate(tests control) isolation {
	if len(b.benches) == 0 || b.Jobs < 2 || b.area.collision != nil {
		return nil
	}
	return func(ctx context.Context, settle func() error) error {
		return b.pausingOthers(ctx, func() error {
			if err := b.collides(ctx, tests, true); err != nil {
				return err
			}
			return settle()
		})
	}
}

// uncontended runs tests in a slot, and again alone if another step of the run may have been in their way.
func (b *bench) uncontended(ctx context.Context, tests func() (trialRun, error)) (run trialRun, err error) {
	work := func() (err error) {
		run, err = tests()
		return err
	}
	if err = b.inSlot(ctx, work); err == nil && b.Jobs > 1 && run.looksContended() {
		err = b.alone(ctx, work)
	}
	return run, err
}
